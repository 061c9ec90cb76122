//! One method over all folds, through galleries like those that `enroll` makes.

use std::time::Instant;

use face_data::Split;
use face_eval::{Decisions, Ranking, Spread};
use ndarray::Array2;
use partface::Gallery;
use partface::gallery::{FoundFace, GalleryError, Options};

use super::sample::Sample;
use crate::ending::Result;
use crate::terminal::progress;

/// How a method did.
pub(super) struct Trial {
    /// Rank-1, fold by fold.
    pub(super) accuracy: Spread,
    /// Of the test photos, fold after fold.
    pub(super) ranking: Ranking,
    pub(super) decisions: Decisions,
    /// Why it names nobody, if so.
    pub(super) silence: Option<GalleryError>,
    pub(super) train_seconds: f64,
    pub(super) test_milliseconds: f64,
}

impl Trial {
    /// Each fold's gallery meets its test photos and its share of the `strangers`. Without any, that share of the
    /// people is left out of one more gallery, and stands in for them.
    pub(super) fn run(
        sample: &Sample,
        splits: &[Split],
        strangers: Option<&[FoundFace]>,
        options: Options,
    ) -> Result<Self> {
        let (mut ranking, mut accuracies, mut decisions) =
            (Ranking::default(), Vec::new(), Vec::new());
        let (mut training, mut testing, mut silence) = (0.0, 0.0, None);
        for (fold, split) in
            progress(options.method.name(), splits.len()).wrap_iter(splits.iter().enumerate())
        {
            let start = Instant::now();
            let gallery = enrol(sample, split.train.iter().copied(), options)?;
            training += start.elapsed().as_secs_f64();
            silence = gallery.threshold().err();

            let start = Instant::now();
            let answers = gallery.identify(split.test.iter().map(|&photo| sample.faces[photo]))?;
            testing += start.elapsed().as_secs_f64();
            let truth = Vec::from_iter(split.test.iter().map(|&photo| sample.people[photo]));
            let mut scores = Array2::from_elem((truth.len(), sample.names.len()), f32::MIN);
            for ((answer, &person), mut scores) in answers.iter().zip(&truth).zip(scores.rows_mut())
            {
                answer
                    .candidates
                    .iter()
                    .for_each(|candidate| scores[number(candidate.name)] = candidate.score);
                decisions.push(Decisions::of_member(
                    number(answer.candidates[0].name) == person,
                    answer.person.is_some(),
                ));
            }
            let ranks = Ranking::new(scores.view(), &truth)?;
            accuracies.push(ranks.rate(1).percent());
            ranking.append(&ranks);

            let is_left_out = |&photo: &usize| sample.people[photo] % splits.len().max(2) == fold;
            let (gallery, probes): (_, Vec<_>) = match strangers {
                Some(strangers) => (
                    gallery,
                    strangers.iter().skip(fold).step_by(splits.len()).collect(),
                ),
                // A gallery that names nobody needs no second fit to show that it names no stranger.
                None if silence.is_some() => continue,
                None => (
                    enrol(
                        sample,
                        split
                            .train
                            .iter()
                            .copied()
                            .filter(|photo| !is_left_out(photo)),
                        options,
                    )?,
                    (0..sample.faces.len())
                        .filter(is_left_out)
                        .map(|photo| sample.faces[photo])
                        .collect(),
                ),
            };
            if gallery.threshold().is_ok() {
                decisions.extend(
                    gallery
                        .identify(probes)?
                        .iter()
                        .map(|answer| Decisions::of_stranger(answer.person.is_some())),
                );
            }
        }
        Ok(Self {
            accuracy: Spread::of(&accuracies).expect("there is at least one split"),
            decisions: decisions.into_iter().sum(),
            silence,
            train_seconds: training / splits.len() as f64,
            test_milliseconds: 1000.0 * testing / ranking.rate(1).total as f64,
            ranking,
        })
    }

    /// Named and false alarms in percent, each blank if it was not measured.
    pub(super) fn decided(&self) -> [String; 2] {
        [self.decisions.named(), self.decisions.false_alarms()].map(|rate| {
            if rate.total > 0 {
                format!("{:.2}", rate.percent())
            } else {
                String::new()
            }
        })
    }
}

/// A gallery of these photos, in which each person's name is their number.
fn enrol(
    sample: &Sample,
    photos: impl Iterator<Item = usize>,
    options: Options,
) -> Result<Gallery> {
    let named = Vec::from_iter(photos.map(|photo| (sample.people[photo].to_string(), photo)));
    let mut gallery = Gallery::new(options)?;
    gallery.enroll(&Vec::from_iter(named.iter().map(|(name, photo)| {
        (name.as_str(), sample.faces[*photo].image.view())
    })))?;
    Ok(gallery)
}

fn number(name: &str) -> usize {
    name.parse().expect("`enrol` names people by number")
}
