//! Runs a trial as a user would: through a finder and a gallery, with the gallery's own threshold.

use std::time::Instant;

use face_eval::Decisions;
use partface::Gallery;
use partface::gallery::{Finder, GalleryError, Options};
use rayon::prelude::*;

use super::outcome::Outcome;
use super::tally::Measurement;
use crate::Result;
use crate::detector::{central_face, finder};
use crate::experiments::{Entrant, Photo, Set, Stock};
use crate::plan::Planned;

/// Enrols a trial's photos with the entrant's method, and tallies the decisions under each condition.
pub(super) fn run(
    set: &Set,
    stock: Stock,
    planned: &Planned,
    entrant: &Entrant,
    outcome: &mut Outcome,
) -> Result<()> {
    let (trial, start) = (&planned.trial, Instant::now());
    let options = Options {
        method: entrant.method,
        size: trial.size,
        seed: planned.run.seed(),
        ..Options::new(set.framing())
    };
    let finder = finder(&options)?;
    let name = |photo: &Photo| stock.set.people[photo.person(stock.set)].as_str();
    // A photo that `enroll` would refuse is left out, and its person's probes still count.
    let face = |photo: &Photo| -> face_data::Result<_> {
        let found = finder.main_face_in(stock.image_and_mask(photo)?.0.view());
        Ok(found.ok().map(|face| (name(photo), face)))
    };
    // Through a bridge, a thread that waits for the detector takes up no further photo, which bounds its stack.
    let faces: Vec<_> = trial
        .train
        .iter()
        .par_bridge()
        .map(face)
        .collect::<Result<_, _>>()?;
    let mut gallery = Gallery::new(options)?;
    gallery.enroll(&Vec::from_iter(
        faces
            .iter()
            .flatten()
            .map(|(name, face)| (*name, face.image.view())),
    ))?;
    let (train_s, enrolled) = (start.elapsed().as_secs_f64(), trial.enrolled(stock.set));

    for (condition, blank) in trial.conditions.iter().zip(&planned.blanks) {
        gallery.set_false_alarms(condition.false_alarms.unwrap_or(options.false_alarms))?;
        let start = Instant::now();
        let decide = |probe: &Photo| -> Result<_, GalleryError> {
            let (best, is_named) = answer(&gallery, &finder, stock, probe)?;
            Ok(match enrolled.binary_search(&probe.person(stock.set)) {
                Ok(_) => Decisions::of_member(best.as_deref() == Some(name(probe)), is_named),
                Err(_) => Decisions::of_stranger(is_named),
            })
        };
        let decisions: Decisions = condition
            .probes
            .iter()
            .par_bridge()
            .map(decide)
            .sum::<Result<_, _>>()?;
        outcome
            .tally(blank, entrant)
            .measurements
            .push(Measurement {
                accuracy: decisions.rank1(),
                decisions: Some(decisions),
                train_s,
                test_ms: 1000.0 * start.elapsed().as_secs_f64() / condition.probes.len() as f64,
                ..Measurement::default()
            });
    }
    Ok(())
}

/// A probe's best candidate, and whether it gets that name. One in which no face is found has none.
fn answer(
    gallery: &Gallery,
    finder: &Finder,
    stock: Stock,
    probe: &Photo,
) -> Result<(Option<String>, bool), GalleryError> {
    let face = central_face(finder, stock.image_and_mask(probe)?.0.view());
    if face.is_none() || gallery.people().is_empty() {
        return Ok((None, false));
    }
    let found = gallery.identify(&face)?.remove(0);
    Ok((
        Some(found.candidates[0].name.into()),
        found.person.is_some(),
    ))
}
