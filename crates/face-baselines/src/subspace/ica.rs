//! FastICA on the whitened principal components.

use array_algebra::{Samples, matmul};
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use super::{PcaParams, Subspace};
use crate::error::expect_count;
use crate::{Result, dense};

/// The settings of independent component analysis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct IcaParams {
    /// How many components to find, if the samples span that many.
    pub components: usize,
    /// The most fixed-point steps.
    pub iterations: usize,
}

impl Default for IcaParams {
    fn default() -> Self {
        Self {
            components: 100,
            iterations: 30,
        }
    }
}

/// The search ends when no direction turns by more than this, as 1 − |cosine|.
const TOLERANCE: f32 = 1e-4;

impl IcaParams {
    pub(crate) fn fit(&self, samples: Samples) -> Result<Subspace> {
        expect_count("`iterations`", self.iterations, 100_000)?;
        let principal = PcaParams {
            components: self.components,
        }
        .fit(samples)?;
        let count = principal.gallery.nrows() as f32;
        let scales = dense::mean_row(principal.gallery.pow2().view())
            .sqrt()
            .mapv(dense::reciprocal);
        let white = &principal.gallery * &scales;
        let mut unmixing = Array2::eye(white.ncols());
        for _ in 0..self.iterations {
            // The contrast is √(1 + s²), which has log cosh's shape and needs no exponential.
            let sources = matmul(white.view(), unmixing.t())?;
            let damping = sources.mapv(|source| (1.0 + source * source).sqrt().recip());
            let slopes = dense::mean_row(damping.mapv(|factor| factor * factor * factor).view());
            let pull = matmul((sources * damping).t(), white.view())? / count;
            let step = pull - &unmixing * slopes.insert_axis(Axis(1));
            let (orthonormaliser, rotation) = dense::orthonormaliser(step.view())?;
            if rotation.nrows() < step.nrows() {
                break;
            }
            let next = matmul(
                matmul(rotation.t(), orthonormaliser.view())?.view(),
                step.view(),
            )?;
            let cosines = (&next * &unmixing).sum_axis(Axis(1));
            unmixing = next;
            if cosines.iter().all(|cosine| cosine.abs() > 1.0 - TOLERANCE) {
                break;
            }
        }
        principal.mixed(&(unmixing * scales))
    }
}
