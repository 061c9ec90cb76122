//! What can go wrong.

use array_algebra::SamplesError;

/// Why a forest cannot be fitted, used or read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting is out of range.
    #[error("`{name}` is {value}, where {least} to {most} is allowed")]
    Setting {
        /// The field.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The least value allowed.
        least: f64,
        /// The greatest value allowed.
        most: f64,
    },
    /// The samples or labels are unusable.
    #[error(transparent)]
    Samples(#[from] SamplesError),
    /// A stored forest contradicts itself.
    #[error("the stored forest is damaged")]
    Damaged,
    /// An oblique split has no solution.
    #[error("an oblique split failed: {0}")]
    Algebra(#[from] array_algebra::Error),
    /// The linfa-trees back end failed.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}

/// The result of this crate's fallible calls.
pub type Result<T> = std::result::Result<T, Error>;
