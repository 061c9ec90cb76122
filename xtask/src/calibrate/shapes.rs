//! The shapes of trial galleries: tiny and large, even and uneven, with and without a shared flaw.

use face_data::{FaceSet, Flaw};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::damage::known_flaws;
use super::population::Population;
use crate::experiments::Photo;
use crate::experiments::scenes::{Draw, Extent, Scene, Shared};

/// Flaws that are drawn twice as often, since they vary most and are hardest to see through.
const PASTED: [Flaw; 5] = [
    Flaw::Watermark,
    Flaw::Sticker,
    Flaw::Fence,
    Flaw::Stripes,
    Flaw::Grain,
];
/// The numbers of people, and of photos each, that a gallery draws from.
const PEOPLE: [usize; 21] = [
    1, 1, 1, 2, 2, 3, 4, 5, 7, 10, 12, 15, 20, 25, 35, 50, 80, 120, 160, 400, 1100,
];
const EACH: [usize; 8] = [1, 1, 1, 2, 3, 3, 5, 8];

pub(super) fn scene(population: &Population, random: &mut Random) -> Scene {
    let (albums, real_flaws) = (&population.albums, population.kind.real_flaws);
    let shares_a_flaw = random.random_bool(0.55);
    // A quarter of the people stay outside. A flaw is hardest to see through where there are few to compare with.
    let most_people = if shares_a_flaw && random.random() {
        3
    } else {
        albums.len() * 3 / 4
    };
    let sizes = Vec::from_iter(
        PEOPLE
            .into_iter()
            .filter(|&people| people <= most_people.min(albums.len() - 1)),
    );
    let people = *sizes.choose(random).unwrap_or(&1);
    let mut scene = Scene::even(people, *EACH.choose(random).unwrap_or(&1));
    scene.any_photo = random.random_bool(0.25);
    if random.random_bool(if shares_a_flaw { 0.05 } else { 0.25 }) {
        // Among a few people, a person cannot borrow many photos.
        let most = albums
            .iter()
            .map(Vec::len)
            .max()
            .unwrap_or(1)
            .max(albums.len() / 5) as f64;
        scene.most = scene
            .each
            .max(most.powf(random.random_range(0.4..=1.0)) as usize);
    }
    if shares_a_flaw {
        let drawn = Vec::from_iter(known_flaws().chain(PASTED).map(Shared::Drawn));
        let flaws = if !real_flaws.is_empty() && random.random_bool(0.3) {
            real_flaws
        } else {
            &drawn
        };
        let extent = if random.random() {
            Extent::OnePhoto
        } else {
            Extent::OnePerson
        };
        scene.shared = flaws.choose(random).map(|&flaw| (flaw, extent));
    }
    scene
}

/// Leaves a random share of the people, but not the first, with one photo.
pub(super) fn thin_out(train: &mut Vec<Photo>, faces: &FaceSet, random: &mut Random) {
    let share = random.random();
    let albums = train
        .chunk_by(|a, b| a.person(faces) == b.person(faces))
        .enumerate();
    let kept = albums.flat_map(|(place, photos)| {
        if place > 0 && random.random_bool(share) {
            &photos[..1]
        } else {
            photos
        }
    });
    *train = kept.copied().collect();
}

/// Gives the first person `most` photos, by filing strangers under their name.
///
/// No development person of LFW has ten photos. Without this, no trial would have a large and varied album.
pub(super) fn lend_photos(draw: &mut Draw, most: usize, population: &Population) {
    let faces = &population.placements[0];
    let Some(person) = draw.train.first().map(|photo| photo.person(faces)) else {
        return;
    };
    let mut lacking = most.saturating_sub(
        draw.train
            .iter()
            .filter(|photo| photo.person(faces) == person)
            .count(),
    );
    let mut strangers = draw.probes[1].clone();
    strangers.sort_by_key(|photo| photo.face);
    let mut lenders = Vec::from_iter(strangers.chunk_by(|a, b| a.person(faces) == b.person(faces)));
    let mut random = Random::seed_from_u64(person as u64);
    lenders.shuffle(&mut random);
    for photos in &lenders[..lenders.len() / 2] {
        if lacking < 2 * photos.len() {
            break;
        }
        lacking -= photos.len();
        draw.train.extend(photos.iter().map(|photo| Photo {
            mislabelled_as: Some(person),
            ..*photo
        }));
        for strangers in [&mut draw.probes[1], &mut draw.flawed[1]] {
            strangers.retain(|photo| photo.person(faces) != photos[0].person(faces));
        }
    }
}
