//! Random galleries that are uneven and flawed on purpose, and their probes.

use std::collections::BTreeSet;

use face_data::{Region, Shot, Side, Size, resize};
use face_match::Result;
use face_match::fitting::{Example, Stranger, TrialGallery, Truth, Weights};
use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::damage::{altered, before_a_wall, damage, jitter};
use super::population::Population;
use super::shapes::{lend_photos, scene, thin_out};
use crate::experiments::scenes::Scene;
use crate::experiments::{Change, Cover, Photo, Stock};

/// What trials are for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Half of the probes are members'.
    Weights,
    /// All are strangers'.
    Thresholds,
}

/// One gallery with its probes.
pub(super) struct Trial<'a> {
    population: &'a Population,
    scene: Scene,
    /// The working size, if it is a small one.
    size: Option<Size>,
    /// The margin around each face, as a share of its size, if the crops are loose.
    margin: Option<f64>,
    /// How far a drawn flaw's place differs between photos, as it does once faces are aligned or cropped.
    wobble: f64,
    train: Vec<Photo>,
    probes: Vec<Probe>,
}

struct Probe {
    photo: Photo,
    /// The placement that stands for it where one is wanted.
    placement: usize,
    /// Whether it has the flaw of the first person's photos.
    is_flawed: bool,
}

impl<'a> Trial<'a> {
    /// Trials with about so many `probes` in all.
    pub(super) fn many(
        populations: &'a [Population],
        purpose: Purpose,
        probes: usize,
        random: &mut Random,
    ) -> Vec<Self> {
        let mut trials = Vec::new();
        for population in populations {
            let mut left = (population.kind.share * probes as f64) as usize;
            while left > 0 {
                let trial = Self::new(population, purpose, random);
                left = left.saturating_sub(trial.probes.len().max(1));
                trials.push(trial);
            }
        }
        trials
    }

    /// The name of the galleries that are like it.
    pub(super) fn group(&self) -> String {
        let (
            set,
            Scene {
                people,
                each,
                most,
                shared,
                ..
            },
        ) = (self.population.kind.set, self.scene);
        let shape = match shared {
            Some(_) => "a shared flaw",
            None if people > 300 => "over 300 people",
            None if most > each => "uneven",
            None if people < 5 => "up to 4 people",
            None => "even",
        };
        format!("{}, {shape}", set.title())
    }

    pub(super) fn examples(&self) -> Result<Vec<Example>> {
        let (gallery, faces) = (self.gallery()?, &self.population.placements[0]);
        let members = BTreeSet::from_iter(self.train.iter().map(|photo| photo.person(faces)));
        let example = |probe: &Probe| {
            let (image, mask) = self.image(&probe.photo, probe.placement)?;
            let shot = faces.faces[probe.photo.face].shot;
            // Nobody has marked where a real scarf lies, and a wall is neither face nor cover.
            let is_bare =
                (self.population.kind.set.is_plain)(shot) || matches!(shot, Shot::Lit { .. });
            let mask = (is_bare && self.margin.is_none())
                .then(|| mask.unwrap_or_else(|| Array2::default((1, 1))));
            let truth = Truth {
                person: members.get(&probe.photo.person(faces)).copied(),
                shares_flaw_with: probe.is_flawed.then(|| self.train[0].person(faces)),
                covered: mask.as_ref().map(Array2::view),
            };
            gallery.example(image.view(), truth)
        };
        self.probes
            .par_iter()
            .filter_map(|probe| example(probe).transpose())
            .collect()
    }

    pub(super) fn strangers(&self, weights: &Weights) -> Result<Vec<Stranger>> {
        let gallery = self.gallery()?;
        let stranger = |probe: &Probe| {
            let images = (0..self.population.placements.len())
                .map(|placement| Ok(self.image(&probe.photo, placement)?.0));
            let images = images.collect::<Result<Vec<_>>>()?;
            gallery.stranger(
                &Vec::from_iter(images.iter().map(Array2::view)),
                probe.is_flawed,
                weights,
            )
        };
        self.probes.par_iter().map(stranger).collect()
    }

    fn new(population: &'a Population, purpose: Purpose, random: &mut Random) -> Self {
        let scene = scene(population, random);
        let faces = &population.placements[0];
        let mut draw = scene.draw(population.kind.set, faces, &population.albums, random);
        if random.random_bool(0.3) {
            thin_out(&mut draw.train, faces, random);
        }
        lend_photos(&mut draw, scene.most, population);
        // Some galleries have covers and flaws of their own, which no probe shares.
        let spoilt = *[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 1.0]
            .choose(random)
            .unwrap_or(&0.0);
        for photo in draw
            .train
            .iter_mut()
            .filter(|photo| matches!(photo.change, Change::None))
        {
            if random.random_bool(spoilt) {
                photo.change = damage(0.5, random);
            }
        }

        // A large gallery is slow to enrol, and gets more probes for it.
        let count = (6 + draw.train.len() / 4).min(100);
        let counts = if purpose == Purpose::Weights {
            [count; 2]
        } else {
            [0, 3 * count]
        };
        let (mut probes, mut sharing) = (Vec::new(), Vec::new());
        for ((plain, flawed), count) in draw.probes.iter().zip(&draw.flawed).zip(counts) {
            let flawed = &flawed[..flawed.len().min(count * 3 / 4)];
            let plain = plain.iter().take(count - flawed.len());
            sharing.extend_from_slice(flawed);
            probes.extend(plain.map(|photo| altered(photo, 0.85, random)));
        }
        if purpose == Purpose::Weights {
            // People try their gallery on the very photos that they enrolled.
            let copy = draw
                .train
                .choose(random)
                .filter(|photo| matches!(photo.change, Change::None));
            probes.extend(copy.map(|photo| altered(photo, 0.4, random)));
            // And a cover may be a picture of somebody else.
            let pairs = draw.probes[0]
                .windows(2)
                .filter(|pair| pair[0].person(faces) != pair[1].person(faces));
            for pair in pairs.take(count.div_ceil(16)) {
                let (region, share) = (Region::Band(Side::Bottom), random.random_range(0.2..0.45));
                let change = Change::Cover {
                    region,
                    share,
                    with: Cover::Face(pair[1].face),
                    seed: 0,
                };
                probes.push(Photo { change, ..pair[0] });
            }
        }
        let placements = population.placements.len();
        let placement = |random: &mut Random| {
            (random.random_range(0..2 * placements as u32) as usize).saturating_sub(placements)
        };
        let side = random.random_range(24..64_u32) as usize;
        Self {
            population,
            scene,
            size: random
                .random_bool(0.07)
                .then_some(Size::new(side, side * 5 / 4)),
            margin: (placements == 1 && random.random_bool(0.14))
                .then(|| random.random_range(0.1..0.7)),
            wobble: random.random_range(-0.03..0.04_f64).max(0.0),
            train: draw.train,
            probes: (sharing.into_iter().map(|photo| (photo, true)))
                .chain(probes.into_iter().map(|photo| (photo, false)))
                .map(|(photo, is_flawed)| Probe {
                    photo,
                    placement: placement(random),
                    is_flawed,
                })
                .collect(),
        }
    }

    fn gallery(&self) -> Result<TrialGallery> {
        let images = self
            .train
            .par_iter()
            .map(|photo| Ok(self.image(photo, 0)?.0));
        let images: Vec<_> = images.collect::<Result<_>>()?;
        let people = self
            .train
            .iter()
            .map(|photo| photo.person(&self.population.placements[0]));
        TrialGallery::new(
            &Vec::from_iter(images.iter().map(Array2::view)),
            &Vec::from_iter(people),
        )
    }

    /// A photo's pixels, and where it was covered, if it was.
    fn image(&self, photo: &Photo, placement: usize) -> Result<(Array2<u8>, Option<Array2<bool>>)> {
        let stock = Stock {
            set: &self.population.placements[placement],
            face_box: None,
            occluder: None,
        };
        let (mut image, mask) = stock.image_and_mask(photo)?;
        if self.wobble > 0.0 && matches!(photo.change, Change::Flaw { .. }) {
            image = jitter(self.wobble, &mut Random::seed_from_u64(photo.face as u64))
                .apply(image.view())?;
        }
        if let Some(margin) = self.margin {
            image = before_a_wall(
                &image,
                margin,
                stock.set.faces[photo.face].person,
                photo.face,
            );
        }
        Ok((
            resize(image.view(), self.size.unwrap_or(face_match::SIZE))?,
            mask,
        ))
    }
}
