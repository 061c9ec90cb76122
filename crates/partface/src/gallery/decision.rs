//! Naming a face, or declining to.

use ndarray::{ArrayView1, ArrayView2};

use super::calibration::Calibration;
use super::finder::check_faces;
use super::{Gallery, GalleryError, Options, Result, training_set};
use crate::Explanation;

/// What a gallery makes of one face.
#[derive(Clone, Debug, PartialEq)]
pub struct Identification<'gallery> {
    /// Who it is, or `None` for a stranger.
    pub person: Option<&'gallery str>,
    /// Everyone enrolled, best first, whether or not the face was named.
    pub candidates: Vec<Candidate<'gallery>>,
}

/// How much a face resembles one enrolled person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<'gallery> {
    /// The person.
    pub name: &'gallery str,
    /// Higher is better. It is on the method's own scale, and is not a probability.
    pub score: f32,
}

impl Gallery {
    /// Identifies each face. It is named only if one person alone scores best, above [`Gallery::threshold`].
    pub fn identify(&self, faces: &[ArrayView2<u8>]) -> Result<Vec<Identification<'_>>> {
        check_faces(faces)?;
        let model = &self.fitted()?.model;
        if faces.is_empty() {
            return Ok(Vec::new());
        }
        let threshold = self.threshold().unwrap_or(f32::INFINITY);
        Ok(model
            .score(faces)?
            .rows()
            .into_iter()
            .map(|scores| self.decide(scores, threshold))
            .collect())
    }

    /// Whether a face would be named as this person.
    pub fn verify(&self, name: &str, face: ArrayView2<u8>) -> Result<bool> {
        let claimed = &self.people[self.find(name)?].name;
        Ok(self
            .identify(&[face])?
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
            .threshold(rate)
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

    fn decide(&self, scores: ArrayView1<f32>, threshold: f32) -> Identification<'_> {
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
        Identification { person, candidates }
    }
}
