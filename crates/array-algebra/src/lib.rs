#![doc = include_str!("../README.md")]

mod decomposition;
mod product;
mod samples;
mod view;

pub use decomposition::{Cholesky, Eigen, Svd, symmetric_eigen, thin_svd};
pub use product::{Real, gram, matmul, matmul_into};
pub use samples::{
    MAX_CLASSES, OwnedSamples, Samples, SamplesError, SparseCounts, SparseRow, best_columns,
};

/// Why a product or a decomposition has no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Two sizes that must agree do not.
    #[error("a matrix has {found} {axis}, where {expected} are needed")]
    Shape {
        /// `rows` or `columns`.
        axis: &'static str,
        /// The size given.
        found: usize,
        /// The size that fits.
        expected: usize,
    },
    /// An entry is NaN or infinite.
    #[error("a matrix holds NaN or infinity, where only finite numbers are allowed")]
    NotFinite,
    /// A Cholesky factor does not exist.
    #[error("a matrix is not positive definite")]
    NotPositiveDefinite,
    /// An iteration ran out of steps.
    #[error("a matrix decomposition did not converge")]
    NoConvergence,
}

/// The result of this crate's fallible calls.
pub type Result<T> = std::result::Result<T, Error>;

fn expect_size(axis: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(Error::Shape {
        axis,
        found,
        expected,
    })
}
