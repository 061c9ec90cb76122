//! `cargo xtask strangers`: whom a gallery names with its own threshold, from 1 person to 1,000.

use std::io::{self, Write};
use std::path::PathBuf;

use face_data::{Face, FaceSet, Fill, Region, cover};
use face_eval::Table;
use ndarray::Array2;
use partface::Gallery;
use partface::gallery::{FoundFace, Framing, GalleryError, Options};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::Result;
use crate::experiments::Set;
use crate::experiments::sets::{AR, LFW_PAIRS, ORL, YALE_B};
use crate::plan::absence;
use crate::results::markdown;

/// Each set, with the most photos of a person that are enrolled and the numbers of people to enrol.
static PLANS: [(&Set, usize, &[usize]); 4] = [
    (&ORL, 5, &[1, 2, 5, 10, 20, 30]),
    (&AR, 7, &[1, 2, 5, 10, 20, 50, 80]),
    (&YALE_B, 1, &[1, 2, 10, 25]),
    (&LFW_PAIRS, 5, &[1, 2, 10, 50, 200, 1000]),
];
/// The most probes of strangers, and of enrolled people, over all galleries of one size.
const PROBES: [usize; 2] = [1000, 300];
/// The share of a covered probe that a square of texture hides.
const COVERED: f64 = 0.3;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder with one folder a data set: ar, yaleb, lfw
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The seed of who is enrolled and probed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// How many probes were named, and how many there were.
type Count = (usize, usize);

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut rows = Vec::new();
    for &(set, photos, sizes) in &PLANS {
        let Some(folder) = set.find(arguments.data.as_deref()) else {
            eprintln!("{}", absence(set));
            continue;
        };
        let faces = (set.read)(&folder)?;
        for &people in sizes.iter().filter(|&&people| people < faces.people.len()) {
            let percent =
                |(named, all): Count| format!("{:.1}", 100.0 * named as f64 / all.max(1) as f64);
            let counts = measure(&faces, people, photos, arguments.seed)?
                .into_iter()
                .flatten();
            let cells = [set.folder.into(), people.to_string()]
                .into_iter()
                .chain(counts.map(percent));
            rows.push(cells.map(Into::into).collect());
        }
    }
    let header = [
        "set",
        "people",
        "strangers named",
        "covered",
        "enrolled named rightly",
        "covered",
    ];
    let table = Table {
        caption: "Percent of probes, at the default rate of 1%.".into(),
        header: header.map(Into::into).into(),
        rows,
    };
    Ok(io::stdout().write_all(markdown(&table, false).as_bytes())?)
}

/// The counts for strangers and then for enrolled people, clear and then covered, over random
/// galleries of so many `people`. A person's first `photos` are enrolled, but never their last.
fn measure(set: &FaceSet, people: usize, photos: usize, seed: u64) -> Result<[[Count; 2]; 2]> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed ^ (people as u64) << 32);
    let mut albums = vec![Vec::new(); set.people.len()];
    set.faces
        .iter()
        .for_each(|face| albums[face.person].push(face));
    // In LFW a few people have hundreds of photos, and would stand for everybody.
    albums.iter_mut().for_each(|album| album.truncate(64));
    let galleries = (200 / people).clamp(1, 20);
    let mut counts = [[(0, 0); 2]; 2];
    for _ in 0..galleries {
        albums.shuffle(&mut random);
        let (known, strangers) = albums.split_at(people);
        let split = |album| <[_]>::split_at(album, photos.min(<[_]>::len(album) - 1));
        let enrolled = known.iter().flat_map(|album| split(album).0);
        let enrolled: Vec<_> = enrolled
            .map(|face| (set.people[face.person].as_str(), face.image.view()))
            .collect();
        let mut gallery = Gallery::new(Options::new(Framing::Crops))?;
        gallery.enroll(&enrolled)?;

        let groups: [Vec<_>; 2] = [
            strangers.concat(),
            known
                .iter()
                .flat_map(|album| split(album).1)
                .copied()
                .collect(),
        ];
        for (is_known, mut probes) in [false, true].into_iter().zip(groups) {
            probes.shuffle(&mut random);
            probes.truncate(PROBES[usize::from(is_known)] / galleries);
            for (share, count) in [0.0, COVERED]
                .into_iter()
                .zip(&mut counts[usize::from(is_known)])
            {
                let is_named = |(place, face): (usize, &&Face)| {
                    let covered = cover(
                        face.image.view(),
                        Region::Square,
                        share,
                        Fill::Texture,
                        seed ^ place as u64,
                    );
                    let name = name_of(&gallery, covered.map_err(partface::Error::from)?.image)?;
                    Ok(usize::from(name.is_some_and(|name| {
                        !is_known || name == set.people[face.person]
                    })))
                };
                count.0 += probes
                    .par_iter()
                    .enumerate()
                    .map(is_named)
                    .sum::<Result<usize, GalleryError>>()?;
                count.1 += probes.len();
            }
        }
    }
    Ok(counts)
}

/// The name that a face gets. An unusable one, as in the darkest of Yale B, gets none.
fn name_of(gallery: &Gallery, image: Array2<u8>) -> Result<Option<String>, GalleryError> {
    match gallery.identify([&FoundFace::of_crop(image)]) {
        Ok(answers) => Ok(answers[0].person.map(String::from)),
        Err(GalleryError::UnusableFace { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}
