//! What can go wrong.

/// Why a model cannot be fitted or used, or a search cannot run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} is {value:?}, but must be from {least:?} to {most:?}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The least value allowed.
        least: f64,
        /// The largest value allowed.
        most: f64,
    },
    /// Two counts that must agree do not.
    #[error("there are {found} {what}, but {expected} are needed")]
    Count {
        /// What was counted.
        what: &'static str,
        /// The count given.
        found: usize,
        /// The count that fits.
        expected: usize,
    },
    /// There is nothing to work on.
    #[error("there are no {0}, but at least one is needed")]
    Empty(&'static str),
    /// Some numbers are NaN, infinite or too large to multiply.
    #[error(
        "the {0} hold NaN, infinity or numbers too large to multiply; only finite results are allowed"
    )]
    NotFinite(&'static str),
    /// The regularised kernel matrix has no Cholesky factor.
    #[error(
        "the kernel matrix is singular or indefinite at lambda = {0:?}; it needs a larger lambda"
    )]
    Singular(f64),
    /// A product or decomposition failed.
    #[error(transparent)]
    Algebra(#[from] array_algebra::Error),
    /// An error of linfa's own.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}

/// The result of this crate's fallible calls.
pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn expect_within(name: &'static str, value: f64, least: f64, most: f64) -> Result<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err(Error::Setting {
        name,
        value,
        least,
        most,
    })
}

pub(crate) fn expect_count(what: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(Error::Count {
        what,
        found,
        expected,
    })
}

pub(crate) fn expect_some(what: &'static str, count: usize) -> Result<()> {
    if count == 0 {
        Err(Error::Empty(what))
    } else {
        Ok(())
    }
}

pub(crate) fn expect_finite<'a, T: Copy + Into<f64> + 'a>(
    what: &'static str,
    values: impl IntoIterator<Item = &'a T>,
) -> Result<()> {
    let is_finite = values
        .into_iter()
        .fold(true, |all, &value| all & value.into().is_finite());
    if is_finite {
        Ok(())
    } else {
        Err(Error::NotFinite(what))
    }
}
