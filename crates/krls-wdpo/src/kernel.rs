//! The kernels: the one place that holds their formulas.

use ndarray::{Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::expect_within;

/// A positive semi-definite kernel whose parameters do not depend on the data's units.
///
/// Below, `d` is the squared Euclidean distance of two samples over its mean among the training
/// samples, and `p` is their inner product over the training samples' mean squared length.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kernel {
    /// `p`.
    Linear,
    /// `exp(−d / width)`.
    Rbf {
        /// From 10⁻⁶ to 10⁶.
        width: f64,
    },
    /// `exp(−√d / width)`.
    Laplacian {
        /// From 10⁻⁶ to 10⁶.
        width: f64,
    },
    /// `(1 + d / (shape · width))^−shape`.
    RationalQuadratic {
        /// From 10⁻⁶ to 10⁶.
        width: f64,
        /// From 10⁻⁶ to 10⁶; the larger, the closer to [`Kernel::Rbf`].
        shape: f64,
    },
    /// `((p + offset) / (1 + offset))^degree`.
    Polynomial {
        /// From 1 to 16.
        degree: u8,
        /// From 0 to 10⁶.
        offset: f64,
    },
}

/// The matrix of a kernel of your own: `kernel` of each row of `left` with each row of `right`.
///
/// [`KrlsParams::train_precomputed`](crate::KrlsParams::train_precomputed) takes such a matrix.
pub fn kernel_matrix(
    left: ArrayView2<f32>,
    right: ArrayView2<f32>,
    kernel: impl Fn(ArrayView1<f32>, ArrayView1<f32>) -> f64,
) -> Array2<f64> {
    Array2::from_shape_fn((left.nrows(), right.nrows()), |(i, j)| {
        kernel(left.row(i), right.row(j))
    })
}

impl Kernel {
    /// The kernel's value, given `d` for a kernel of distance and `p` for the others.
    pub fn at(self, argument: f64) -> f64 {
        match self {
            Self::Linear => argument,
            Self::Rbf { width } => decay(argument / width),
            Self::Laplacian { width } => decay(argument.sqrt() / width),
            Self::RationalQuadratic { width, shape } => {
                decay(shape * (argument / (shape * width)).ln_1p())
            }
            Self::Polynomial { degree, offset } => {
                ((argument + offset) / (1.0 + offset)).powi(degree.into())
            }
        }
    }

    pub(crate) fn is_of_distance(self) -> bool {
        !matches!(self, Self::Linear | Self::Polynomial { .. })
    }

    pub(crate) fn check(self) -> Result<()> {
        let positive = |name, value| expect_within(name, value, 1e-6, 1e6);
        match self {
            Self::Linear => Ok(()),
            Self::Rbf { width } | Self::Laplacian { width } => positive("width", width),
            Self::RationalQuadratic { width, shape } => {
                positive("width", width).and(positive("shape", shape))
            }
            Self::Polynomial { degree, offset } => {
                expect_within("degree", degree.into(), 1.0, 16.0)?;
                expect_within("offset", offset, 0.0, 1e6)
            }
        }
    }

    /// The parameters that can be tuned, each with the range to search.
    pub(crate) fn tunable(&mut self) -> Vec<(&mut f64, (f64, f64))> {
        const WIDTHS: (f64, f64) = (0.01, 100.0);
        match self {
            Self::Linear => vec![],
            Self::Rbf { width } | Self::Laplacian { width } => vec![(width, WIDTHS)],
            Self::RationalQuadratic { width, shape } => vec![(width, WIDTHS), (shape, (0.1, 10.0))],
            Self::Polynomial { offset, .. } => vec![(offset, (0.01, 100.0))],
        }
    }
}

/// `exp(−exponent)`, cut to zero long before products of it become slow subnormal numbers.
fn decay(exponent: f64) -> f64 {
    if exponent > 80.0 {
        0.0
    } else {
        (-exponent).exp()
    }
}
