//! The `partface` command as a whole process, from its start to its exit, with the gallery in the file cache.
//!
//! The whole-photo case runs if `PARTFACE_DETECTOR` names the detector's file.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use face_data::{Size, encode_png, resize, sets};
use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use ndarray::{Array2, ArrayView2};
use partface_benches::{Bench, blend, noise};

const PHOTOS_EACH: usize = 5;

fn main() {
    let mut bench = Bench::new("command");
    let folder = Folder::new();
    let orl = sets::orl(&sets::bundled_orl_folder()).unwrap();
    let orl = orl.images();
    let threads = [rayon::current_num_threads()];

    folder.add("probe.png", &blend(&orl, 7, PHOTOS_EACH));
    let add_person = |to: &str, person| {
        for photo in 0..PHOTOS_EACH {
            folder.add(
                &format!("{to}/{person}/{photo}.png"),
                &blend(&orl, person, photo),
            );
        }
    };
    add_person("newcomer", 2000);
    for (photos, limit) in [(800, 50), (10_000, 250)] {
        (0..photos / PHOTOS_EACH).for_each(|person| add_person("people", person));
        folder.run("enroll gallery people --crops");
        let case = bench
            .case(
                "identify-one",
                format!("{photos} photos (limit {limit} ms)"),
            )
            .threads(&threads)
            .in_child_process();
        case.run(|| folder.run("identify gallery probe.png"));
        bench
            .case("add-a-person", format!("{photos} photos (limit 2 s)"))
            .threads(&threads)
            .in_child_process()
            .run(|| {
                // A change replaces the link, and leaves the gallery as it was for the next call.
                fs::hard_link(folder.path.join("gallery"), folder.path.join("copy")).unwrap();
                folder.run("enroll copy newcomer");
                fs::remove_file(folder.path.join("copy")).unwrap();
            });
    }

    if std::env::var_os("PARTFACE_DETECTOR").is_some() {
        for (index, face) in orl.iter().enumerate() {
            folder.add(&format!("orl/{}/{index}.png", index / 10), &face.to_owned());
        }
        folder.run("enroll whole orl");
        write_portrait(orl[0], &folder.path.join("portrait.jpg"));
        let case = bench
            .case("identify-whole-photo", "12-megapixel JPEG (limit 300 ms)")
            .threads(&threads)
            .in_child_process();
        case.run(|| folder.run("identify whole portrait.jpg"));
    }
    fs::remove_dir_all(&folder.path).unwrap();
}

/// Where the command runs.
struct Folder {
    path: PathBuf,
    partface: PathBuf,
}

impl Folder {
    fn new() -> Self {
        let build = Command::new(env!("CARGO"))
            .args(["build", "--release", "--package", "partface-cli"])
            .status();
        assert!(build.unwrap().success());
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let path = scratch.join("command");
        let _ = fs::remove_dir_all(&path);
        Self {
            path,
            partface: scratch.with_file_name("release").join("partface"),
        }
    }

    fn add(&self, name: &str, image: &Array2<u8>) {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, encode_png(image.view()).unwrap()).unwrap();
    }

    fn run(&self, line: &str) {
        let mut command = Command::new(&self.partface);
        let status = command
            .args(line.split(' '))
            .current_dir(&self.path)
            .stdout(Stdio::null())
            .status();
        assert!(status.unwrap().success(), "{line}");
    }
}

/// A 4000×3000 colour JPEG, with as much grain as makes it the size of a phone's.
fn write_portrait(face: ArrayView2<u8>, path: &Path) {
    let face = resize(face, Size::new(1380, 1680)).unwrap();
    let grain = noise((3000, 4000), 1);
    let photo = RgbImage::from_fn(4000, 3000, |x, y| {
        let (row, column) = (y as usize, x as usize);
        let grey = face
            .get((row.wrapping_sub(600), column.wrapping_sub(1300)))
            .map_or(50, |&grey| grey);
        let grey = grey.saturating_add(grain[(row, column)] / 12);
        Rgb([grey.saturating_add(15), grey, grey.saturating_sub(15)])
    });
    JpegEncoder::new_with_quality(BufWriter::new(File::create(path).unwrap()), 92)
        .encode_image(&photo)
        .unwrap();
}
