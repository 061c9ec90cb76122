//! Principal components.

use array_algebra::{Samples, gram, matmul};
use ndarray::{Array2, ArrayView2, s};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Subspace;
use crate::error::expect_count;
use crate::{Result, dense};

/// The settings of Eigenfaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PcaParams {
    /// How many components to keep, if the samples span that many.
    pub components: usize,
}

impl Default for PcaParams {
    fn default() -> Self {
        Self { components: 150 }
    }
}

/// Rounds of subspace iteration, for a matrix much larger than the components wanted.
const ROUNDS: usize = 3;

impl PcaParams {
    pub(crate) fn fit(&self, samples: Samples) -> Result<Subspace> {
        expect_count("`components`", self.components, dense::MAX_SIDE)?;
        let mut centred = dense::all_rows(samples)?;
        let mean = dense::mean_row(centred.view());
        centred -= &mean;
        let sketched = self.components + self.components / 8 + 16;
        let basis = if centred.nrows().min(centred.ncols()) > 4 * sketched {
            let sketch = sketch(centred.view(), sketched)?;
            let within =
                principal_axes(matmul(centred.view(), sketch.t())?.view(), self.components)?;
            matmul(within.view(), sketch.view())?
        } else {
            principal_axes(centred.view(), self.components)?
        };
        let gallery = matmul(centred.view(), basis.t())?;
        Ok(Subspace {
            mean,
            basis,
            gallery,
            by_angle: false,
        })
    }
}

/// The leading right singular vectors as rows, from the Gram matrix of the shorter side.
pub(super) fn principal_axes(matrix: ArrayView2<f32>, most: usize) -> Result<Array2<f32>> {
    let is_wide = matrix.nrows() < matrix.ncols();
    let scatter = gram(if is_wide { matrix } else { matrix.reversed_axes() });
    let (values, vectors) = dense::leading_eigen(dense::widen(scatter.view()).view(), 1e-6)?;
    let vectors = dense::narrow(vectors.slice(s![..most.min(values.len()), ..]));
    let mut axes = if is_wide {
        matmul(vectors.view(), matrix)?
    } else {
        vectors
    };
    dense::normalise_rows(&mut axes);
    Ok(axes)
}

/// Orthonormal rows that nearly span the leading right singular vectors.
fn sketch(matrix: ArrayView2<f32>, count: usize) -> Result<Array2<f32>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut weights =
        Array2::from_shape_simple_fn((count, matrix.nrows()), || random.random::<f32>() - 0.5);
    let mut rows = matmul(weights.view(), matrix)?;
    for _ in 1..ROUNDS {
        dense::normalise_rows(&mut rows);
        weights = orthonormal(matmul(rows.view(), matrix.t())?)?;
        rows = matmul(weights.view(), matrix)?;
    }
    orthonormal(rows)
}

fn orthonormal(rows: Array2<f32>) -> Result<Array2<f32>> {
    Ok(matmul(
        dense::orthonormaliser(rows.view())?.0.view(),
        rows.view(),
    )?)
}
