//! Enrols the bundled faces, and identifies a new photo of one of them with its lower half blacked out.

use face_data::sets;
use ndarray::s;
use partface::Gallery;
use partface::gallery::{FoundFace, Framing, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut orl = sets::orl(&sets::bundled_orl_folder())?;
    let mut probe = orl.faces.swap_remove(9);
    let enrolled = orl
        .faces
        .iter()
        .map(|face| (orl.people[face.person].as_str(), face.image.view()));
    let mut gallery = Gallery::new(Options::new(Framing::Crops))?;
    gallery.enroll(&enrolled.collect::<Vec<_>>())?;

    probe.image.slice_mut(s![56.., ..]).fill(0);
    let face = FoundFace::of_crop(probe.image);
    for answer in gallery.identify([&face])? {
        println!(
            "half of {} was named {:?}",
            orl.people[probe.person], answer.person
        );
    }
    Ok(())
}
