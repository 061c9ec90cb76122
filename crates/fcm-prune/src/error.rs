//! What can go wrong.

use std::ops::RangeInclusive;

/// Why samples cannot be clustered or pruned.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} is {value}, but must be from {} to {}", allowed.start(), allowed.end())]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The values allowed.
        allowed: RangeInclusive<f64>,
    },
    /// A count (of what, as found, as needed) does not fit.
    #[error("there are {1} {0}, but {2} are needed")]
    Count(&'static str, usize, usize),
    /// There is nothing to work on.
    #[error("there are {0} samples of {1} features, but at least one of each is needed")]
    Empty(usize, usize),
    /// A value is NaN, infinite or too large to square.
    #[error(
        "the samples hold NaN, infinity or numbers too large to square; only finite results are allowed"
    )]
    NotFinite,
    /// A matrix product failed.
    #[error(transparent)]
    Algebra(#[from] array_algebra::Error),
    /// An error of linfa's own.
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
    if allowed.contains(&value) {
        Ok(())
    } else {
        Err(Error::Setting {
            name,
            value,
            allowed,
        })
    }
}

pub(crate) fn expect_count(what: &'static str, found: usize, needed: usize) -> Result<()> {
    if found == needed {
        Ok(())
    } else {
        Err(Error::Count(what, found, needed))
    }
}
