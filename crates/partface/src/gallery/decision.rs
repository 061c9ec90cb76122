//! Naming a face, or declining to.

use std::iter;

use ndarray::{Array2, ArrayView1, ArrayView2};

use super::calibration::Calibration;
use super::finder::{PLACEMENTS, check_faces};
use super::{Fitted, FoundFace, Framing, Gallery, GalleryError, Options, Result, training_set};
use crate::Explanation;

/// What a gallery makes of one face.
#[derive(Clone, Debug, PartialEq)]
pub struct Identification<'a> {
    /// Who it is, or `None` for a stranger.
    pub person: Option<&'a str>,
    /// Everyone enrolled, best first, whether or not the face was named.
    pub candidates: Vec<Candidate<'a>>,
    /// The face as it was scored: of the ways to cut it from a whole photo, the one that matched best.
    pub face: ArrayView2<'a, u8>,
}

/// How much a face resembles one enrolled person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<'a> {
    /// The person.
    pub name: &'a str,
    /// Higher is better. It is on the method's own scale, and is not a probability.
    pub score: f32,
}

impl Gallery {
    /// Identifies each face. It is named only if one person alone scores best, above [`Gallery::threshold`].
    pub fn identify<'a>(
        &'a self,
        faces: impl IntoIterator<Item = &'a FoundFace>,
    ) -> Result<Vec<Identification<'a>>> {
        let model = &self.fitted()?.model;
        let placements_of = |face: &'a FoundFace| {
            let all = iter::once(&face.image).chain(&face.alternatives);
            all.take(self.placements())
                .map(Array2::view)
                .collect::<Vec<_>>()
        };
        let faces: Vec<_> = faces.into_iter().map(placements_of).collect();
        check_faces(
            &faces
                .iter()
                .map(|placements| placements[0])
                .collect::<Vec<_>>(),
        )?;
        let threshold = self.threshold().unwrap_or(f32::INFINITY);
        let scores = model.score(&faces.concat())?;
        let mut rows = scores.outer_iter();

        let best_placements = faces.into_iter().filter_map(|placements| {
            placements
                .into_iter()
                .zip(&mut rows)
                .max_by(|a, b| top_score(a.1).total_cmp(&top_score(b.1)))
        });
        Ok(best_placements
            .map(|(face, scores)| self.decide(face, scores, threshold))
            .collect())
    }

    /// Whether a face would be named as this person.
    pub fn verify(&self, name: &str, face: &FoundFace) -> Result<bool> {
        let claimed = &self.people[self.find(name)?].name;
        Ok(self
            .identify([face])?
            .iter()
            .any(|found| found.person == Some(claimed)))
    }

    /// The regions of a face that voted, and those taken as covered.
    pub fn explain(&self, face: ArrayView2<u8>) -> Result<Explanation> {
        check_faces(&[face])?;
        self.fitted()?
            .model
            .explain(face)?
            .ok_or(GalleryError::NoRegions(self.options.method.name()))
    }

    /// The score above which a face is named, or the reason why this gallery names nobody.
    pub fn threshold(&self) -> Result<f32> {
        let (fitted, rate, people) = (self.fitted()?, self.options.false_alarms, self.people.len());
        let threshold = fitted
            .model
            .threshold(rate / self.placements() as f64)
            .or_else(|| fitted.calibration.threshold(rate, people));
        threshold.ok_or_else(|| GalleryError::TooFewToCalibrate {
            method: self.options.method.name(),
            rate,
            people,
            needed: Calibration::people_needed(rate),
        })
    }

    /// Changes the largest share of strangers that may get a name.
    ///
    /// This is quick, unless the new rate is the first that the gallery has enough people to calibrate.
    pub fn set_false_alarms(&mut self, rate: f64) -> Result<()> {
        let options = Options {
            false_alarms: rate,
            ..self.options
        };
        options.check()?;
        if let (Some(fitted), Some(size)) = (&mut self.fitted, options.size)
            && fitted
                .calibration
                .threshold(rate, self.people.len())
                .is_none()
        {
            let (faces, people) = training_set(&self.photos, size);
            fitted.calibration = Calibration::measure(&fitted.model, &faces, &people, rate)?;
        }
        self.options = options;
        Ok(())
    }

    /// How many placements of a face are tried. Each is a chance of a false alarm, so they share the rate,
    /// which only a method with a threshold of its own can afford.
    fn placements(&self) -> usize {
        let has_threshold =
            |fitted: &Fitted| fitted.model.threshold(self.options.false_alarms).is_some();
        match self.options.framing {
            Framing::Photos if self.fitted.as_ref().is_some_and(has_threshold) => PLACEMENTS,
            _ => 1,
        }
    }

    fn decide<'a>(
        &'a self,
        face: ArrayView2<'a, u8>,
        scores: ArrayView1<f32>,
        threshold: f32,
    ) -> Identification<'a> {
        let candidates = self
            .people
            .iter()
            .zip(scores)
            .map(|(person, &score)| Candidate {
                name: &person.name,
                score,
            });
        let mut candidates: Vec<_> = candidates.collect();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let to_beat = candidates
            .get(1)
            .map_or(threshold, |second| second.score.max(threshold));
        let person = candidates
            .first()
            .filter(|best| best.score > to_beat)
            .map(|best| best.name);
        Identification {
            person,
            candidates,
            face,
        }
    }
}

pub(super) fn top_score(scores: ArrayView1<f32>) -> f32 {
    scores.fold(f32::MIN, |top, &score| top.max(score))
}
