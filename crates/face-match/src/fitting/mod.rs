//! Fitting a [`Calibration`](crate::Calibration) to trial galleries, in two steps.
//!
//! 1. [`Example`]s of members' and strangers' probes give the [`Weights`] of the fusion.
//! 2. Other [`Stranger`]s, scored with those weights, give the tail and the thresholds.
//!
//! The same trials give the same numbers at any thread count.

mod descent;
mod examples;
mod strangers;
mod weights;

use ndarray::ArrayView2;
use pca_conv::Scratch;

pub use self::examples::{Example, Truth};
pub use self::strangers::{Group, Stranger};
pub use self::weights::Weights;
use crate::enrolled::Enrolled;
use crate::evidence::Evidence;
use crate::{LocalSettings, Result};

/// Faces that are enrolled with the default settings, to be probed without any calibration.
#[derive(Debug)]
pub struct TrialGallery(Enrolled);

impl TrialGallery {
    /// Enrols `faces`, where face `i` shows person `people[i]`.
    pub fn new(faces: &[ArrayView2<u8>], people: &[usize]) -> Result<Self> {
        Enrolled::fit(LocalSettings::default(), faces, people).map(Self)
    }

    fn evidence(&self, face: ArrayView2<u8>) -> Result<Evidence> {
        Evidence::gather(
            &self.0,
            LocalSettings::default(),
            face,
            &mut Scratch::default(),
        )
    }
}
