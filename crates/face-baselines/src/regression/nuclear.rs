//! Nuclear-norm regression, which takes the error for an image of low rank.

use array_algebra::{gram, matmul};
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use serde::{Deserialize, Serialize};

use super::dictionary::{Dictionary, Problem};
use crate::error::{expect_count, expect_within};
use crate::{Error, Result, SamplesError, dense};

/// The problem min |y − xA|* + (λ/2)|x|², over images of length one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NnaodlParams {
    /// The rows and columns of the image that a sample lists row by row.
    pub shape: (usize, usize),
    /// λ.
    pub penalty: f32,
    /// The steps of ADMM.
    pub iterations: usize,
}

/// How far each step lowers the residual's singular values.
const SINGULAR_STEP: f32 = 0.03;

impl NnaodlParams {
    /// The usual settings for images of `shape`.
    pub fn new(shape: (usize, usize)) -> Self {
        Self {
            shape,
            penalty: 1.0,
            iterations: 15,
        }
    }

    pub(super) fn check(&self, features: usize) -> Result<()> {
        let expected = self.shape.0.saturating_mul(self.shape.1);
        if expected != features {
            return Err(SamplesError::Width {
                found: features,
                expected,
            }
            .into());
        }
        expect_within("`penalty`", self.penalty.into(), 0.000001..=1e6)?;
        expect_count("`iterations`", self.iterations, 10_000)
    }

    pub(super) fn regress(
        &self,
        dictionary: &Dictionary,
        targets: ArrayView2<f32>,
    ) -> Result<Array2<f32>> {
        let lower_rank = |mut images: ArrayViewMut2<f32>| {
            images.rows_mut().into_iter().try_for_each(|image| {
                let image = image
                    .into_shape_with_order(self.shape)
                    .map_err(|_| Error::Damaged)?;
                shrink_singular_values(if self.shape.0 <= self.shape.1 {
                    image
                } else {
                    image.reversed_axes()
                })
            })
        };
        // With a penalty of λ on the coefficients' copy, their proximal map is a halving.
        let halve = |mut values: ArrayViewMut2<f32>| {
            values *= 0.5;
            Ok(())
        };
        dictionary.solve(
            targets,
            &Problem {
                residual: Some(&lower_rank),
                coefficients: &halve,
                stiffness: self.penalty * SINGULAR_STEP,
                iterations: self.iterations,
            },
        )
    }
}

/// Singular-value thresholding of a wide image, through its small Gram matrix.
fn shrink_singular_values(mut image: ArrayViewMut2<f32>) -> Result<()> {
    let (squares, vectors) =
        dense::leading_eigen(dense::widen(gram(image.view()).view()).view(), 0.0)?;
    let shares = squares.mapv(|square| 1.0 - SINGULAR_STEP / square.sqrt() as f32);
    let kept = shares.iter().take_while(|&&share| share > 0.0).count();
    let vectors = dense::narrow(vectors.slice(s![..kept, ..]));
    let parts =
        matmul(vectors.view(), image.view())? * shares.slice(s![..kept]).insert_axis(Axis(1));
    image.assign(&matmul(vectors.t(), parts.view())?);
    Ok(())
}
