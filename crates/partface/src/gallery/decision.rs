//! Naming a face, or declining to.

use face_match::{TooLittle, Tries, check_detail};
use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

use super::calibration::Calibration;
use super::finder::check_faces;
use super::{Fitted, FoundFace, Framing, Gallery, GalleryError, Options, Result, training_set};
use crate::Explanation;

/// What a gallery makes of one face.
#[derive(Clone, Debug, PartialEq)]
pub struct Identification<'a> {
    /// Who it is, or `None` for a stranger.
    pub person: Option<&'a str>,
    /// Why it could be anybody, if too little of it is left to judge.
    pub unusable: Option<TooLittle>,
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
    ///
    /// With another method than `local-krls`, that one must find the face like the person too.
    pub fn identify<'a>(
        &'a self,
        faces: impl IntoIterator<Item = &'a FoundFace>,
    ) -> Result<Vec<Identification<'a>>> {
        let fitted = self.fitted()?;
        let tried = if self.tries() == Tries::One {
            1
        } else {
            usize::MAX
        };
        let faces = faces
            .into_iter()
            .map(|face| Vec::from_iter(face.placements().take(tried)));
        let faces: Vec<_> = faces.collect();
        check_faces(&Vec::from_iter(
            faces.iter().map(|placements| placements[0]),
        ))?;
        let threshold = self.threshold().unwrap_or(f32::INFINITY);
        let scores = fitted.model.score(&faces.concat())?;
        let mut rows = scores.outer_iter();

        let best_placements = faces.into_iter().filter_map(|placements| {
            placements
                .into_iter()
                .zip(&mut rows)
                .max_by(|a, b| top_score(a.1).total_cmp(&top_score(b.1)))
        });
        Vec::from_iter(best_placements)
            .into_par_iter()
            .map(|(face, scores)| self.decide(face, scores, threshold))
            .collect()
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
        let threshold = fitted.threshold(rate, self.tries());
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
        if let (Some(fitted), Some(size)) = (&mut self.fitted, options.size) {
            let (faces, people) = training_set(&self.photos, size);
            fitted.calibrate(&faces, &people, rate)?;
        }
        self.options = options;
        Ok(())
    }

    /// Each placement of a face is a chance of a false alarm, which only a method's own threshold allows for.
    fn tries(&self) -> Tries {
        match self.options.framing {
            Framing::Photos if self.fitted.as_ref().is_some_and(Fitted::has_own_threshold) => {
                Tries::Placements
            }
            _ => Tries::One,
        }
    }

    fn decide<'a>(
        &'a self,
        face: ArrayView2<'a, u8>,
        scores: ArrayView1<f32>,
        threshold: f32,
    ) -> Result<Identification<'a>> {
        let mut order = Vec::from_iter(0..self.people.len());
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let to_beat = order
            .get(1)
            .map_or(threshold, |&second| scores[second].max(threshold));
        let is_named = scores[order[0]] > to_beat
            && self
                .fitted()?
                .allows(face, order[0], self.options.false_alarms)?;
        let candidate = |&person: &usize| Candidate {
            name: &self.people[person].name,
            score: scores[person],
        };
        Ok(Identification {
            person: is_named.then(|| candidate(&order[0]).name),
            // A face with too little to judge passes no threshold.
            unusable: if is_named {
                None
            } else {
                check_detail(face).map_err(crate::Error::from)?
            },
            candidates: order.iter().map(candidate).collect(),
            face,
        })
    }
}

pub(super) fn top_score(scores: ArrayView1<f32>) -> f32 {
    scores.fold(f32::MIN, |top, &score| top.max(score))
}
