//! Seeded mutation fuzzing of the parsers. `FUZZ_SECONDS` makes each test go on for that long.

use std::fs;
use std::time::{Duration, Instant};

use face_data::{FaceSet, Result, decode_image, sets};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::sets::{celeba_folder, feret_folder};

const SPLICES: [&str; 14] = [
    "\n",
    "\r\n",
    " ",
    "-",
    "+",
    ".",
    "_",
    "é",
    "İ",
    "\u{feff}",
    "0",
    "4294967296",
    "..",
    "\"",
];

/// Calls `test` with a sample's index and a mutation of it.
fn fuzz(samples: &[impl AsRef<[u8]>], mut test: impl FnMut(usize, &[u8])) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let rounds = (0_usize..).take_while(|&round| round < 500 || Instant::now() < end);
    let tried = rounds.map(|round| {
        let sample = round % samples.len();
        let mut bytes = samples[sample].as_ref().to_vec();
        for _ in 0..random.random_range(1..5) {
            let start = random.random_range(0..=bytes.len());
            let end = bytes
                .len()
                .min(start + *[0, 0, 1, 1, 4, 30].choose(&mut random).unwrap());
            let replacement = match random.random_range(0..6) {
                0 => vec![random.random()],
                1 => Vec::new(),
                2 => bytes[start..end].repeat(2),
                _ => SPLICES.choose(&mut random).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(start..end, replacement);
        }
        test(sample, &bytes);
    });
    println!("{} inputs", tried.count());
}

fn check(loaded: Result<FaceSet>) {
    match loaded {
        Ok(set) => {
            let mut labels = set.labels();
            labels.dedup();
            assert!(!labels.is_empty() && labels.into_iter().eq(0..set.people.len()));
        }
        Err(error) => assert!(error.to_string().len() < 2000),
    }
}

#[test]
fn lists_load_or_are_refused() {
    let (feret, celeba) = (feret_folder(), celeba_folder());
    let lists = [
        feret.path().join("fa.txt"),
        celeba.path().join("identity_CelebA.txt"),
        celeba.path().join("Anno/list_attr_celeba.txt"),
    ];
    let samples = lists.each_ref().map(|list| fs::read(list).unwrap());
    fuzz(&samples, |sample, bytes| {
        fs::write(&lists[sample], bytes).unwrap();
        check(if sample == 0 {
            sets::feret(feret.path())
        } else {
            sets::celeba(celeba.path(), 2)
        });
        fs::write(&lists[sample], &samples[sample]).unwrap();
    });
}

#[test]
fn names_load_or_are_refused() {
    let samples = [
        "s1/1.pgm",
        "M-001-01.bmp",
        "subject01.happy.gif",
        "yaleB01_P00A+000E-20.pgm",
        "ab/ab.1.jpg",
        "A_B/A_B_0001.jpg",
        "female/1/a.jpg",
    ];
    fuzz(&samples, |_, bytes| {
        let name = String::from_utf8_lossy(bytes);
        let folder = tempfile::tempdir().unwrap();
        // The prefix on each part keeps every mutation inside the folder.
        let inside = |part: &str| {
            if part.starts_with('.') {
                format!("x{part}")
            } else {
                part.to_owned()
            }
        };
        let path = name
            .split(['/', '\\', ':'])
            .fold(folder.path().to_owned(), |path, part| {
                path.join(inside(part))
            });
        if fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(&path, b"P5 1 1 255 a"))
            .is_ok()
        {
            let loaders = [
                sets::orl,
                sets::ar,
                sets::yale,
                sets::yale_b,
                sets::faces95,
                sets::ifd,
            ];
            loaders.iter().for_each(|load| check(load(folder.path())));
            check(sets::lfw(folder.path(), 1));
            check(FaceSet::read_folder(folder.path()));
        }
    });
}

#[test]
fn pgms_load_or_are_refused() {
    fuzz(
        &[
            "P5\n# c\n3 2\n255\nabcdef",
            "P2 2 1 9 1 2",
            "P6 1 1 999 aabbcc",
        ],
        |_, bytes| {
            assert!(decode_image(bytes).map_or(true, |image| !image.is_empty()));
        },
    );
}
