//! What can go wrong.

use std::ops::RangeInclusive;

use array_algebra::SamplesError;

/// Why a classifier cannot be fitted, used or read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting, or the size of the training set, is out of range.
    #[error("{name} is {value}, where {} to {} is allowed", allowed.start(), allowed.end())]
    Range {
        /// What is out of range.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The values allowed.
        allowed: RangeInclusive<f64>,
    },
    /// The samples or labels are unusable.
    #[error(transparent)]
    Samples(#[from] SamplesError),
    /// The chi-square distance was given real values.
    #[error(
        "the samples are real values, where the chi-square distance takes bytes or sparse counts"
    )]
    NotCounts,
    /// A score overflowed.
    #[error(
        "a score is not finite: the probe is far out of the training samples' scale, or the model is damaged"
    )]
    Overflow,
    /// A stored model contradicts itself.
    #[error("the stored classifier is damaged")]
    Damaged,
    /// A product or decomposition failed.
    #[error(transparent)]
    Algebra(#[from] array_algebra::Error),
    /// An error of linfa's, which its `Fit` trait must be able to carry.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}

/// The result of this crate's fallible calls.
pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn expect_within(
    name: &'static str,
    value: f64,
    allowed: RangeInclusive<f64>,
) -> Result<()> {
    let is_allowed = allowed.contains(&value);
    is_allowed.then_some(()).ok_or(Error::Range {
        name,
        value,
        allowed,
    })
}

pub(crate) fn expect_count(name: &'static str, count: usize, most: usize) -> Result<()> {
    expect_within(name, count as f64, 1.0..=most as f64)
}
