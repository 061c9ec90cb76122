//! Lists what a folder with a subfolder a person holds: `cargo run -p face-data --example survey -- [FOLDER]`.

use std::path::PathBuf;

use face_data::{FaceSet, sets};

fn main() -> face_data::Result<()> {
    let folder = std::env::args_os()
        .nth(1)
        .map_or_else(sets::bundled_orl_folder, PathBuf::from);
    let set = FaceSet::read_folder(folder)?;
    println!("{} photos of {} people", set.faces.len(), set.people.len());
    for skipped in &set.skipped {
        println!("{}: {}", skipped.path.display(), skipped.cause);
    }
    for (index, original) in set.originals().into_iter().enumerate() {
        if original != index {
            let path = |index: usize| set.faces[index].path.display();
            println!("{} is a copy of {}", path(index), path(original));
        }
    }
    Ok(())
}
