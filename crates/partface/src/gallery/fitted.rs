//! A gallery's model, with what holds it to the rate of false alarms.

use face_match::Tries;
use ndarray::{Array2, ArrayView2};

use super::Result;
use super::calibration::Calibration;
use crate::{LocalSettings, Model, Settings};

pub(super) struct Fitted {
    pub(super) model: Model,
    /// For a method with no threshold of its own. It stays empty while there are too few people.
    pub(super) calibration: Calibration,
    /// With that, a model of `local-krls` that must agree to each name. Left-out people vouch only for strangers
    /// whose photos are like theirs, and not for one who shares a flaw with a single enrolled photo.
    pub(super) guard: Option<Model>,
}

impl Fitted {
    pub(super) fn new(model: Model) -> Self {
        Self {
            model,
            calibration: Calibration::default(),
            guard: None,
        }
    }

    pub(super) fn has_own_threshold(&self) -> bool {
        self.model.threshold(1.0).is_some()
    }

    /// Measures what a threshold for `rate` needs, unless that is known or there are too few people.
    pub(super) fn calibrate(
        &mut self,
        faces: &[ArrayView2<u8>],
        people: &[usize],
        rate: f64,
    ) -> Result<()> {
        if self.has_own_threshold()
            || self.guard.is_some()
            || self.model.people() < Calibration::people_needed(rate)
        {
            return Ok(());
        }
        let guard = Settings {
            size: self.model.settings().size,
            ..LocalSettings::default().into()
        };
        let guard = guard.fit(faces, people)?;
        self.calibration = Calibration::measure(&self.model, faces, people)?;
        self.guard = Some(guard);
        Ok(())
    }

    /// The score that at most `rate` of strangers pass, if there is one.
    pub(super) fn threshold(&self, rate: f64, tries: Tries) -> Option<f32> {
        let calibrated = || self.calibration.threshold(rate, self.model.people());
        self.model.threshold_for(rate, tries).or_else(calibrated)
    }

    /// Whether the guard, if there is one, lets `face` have this person's name.
    pub(super) fn allows(&self, face: ArrayView2<u8>, person: usize, rate: f64) -> Result<bool> {
        let Some(guard) = &self.guard else {
            return Ok(true);
        };
        let scores: Array2<f32> = guard.score(&[face])?;
        Ok(guard
            .threshold(rate)
            .is_some_and(|threshold| scores[[0, person]] > threshold))
    }
}
