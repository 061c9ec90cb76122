/// The result of this crate's fallible calls.
pub type Result<T> = std::result::Result<T, Error>;

/// Why blocks cannot be fitted or compared.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A size or a setting is outside its range.
    #[error("{what} is {found}, where {allowed} is allowed")]
    Range {
        /// The quantity.
        what: &'static str,
        /// Its value.
        found: f64,
        /// The range that it must lie in.
        allowed: &'static str,
    },
    /// Two lengths that must agree do not.
    #[error("there are {found} {what}, where {expected} are needed")]
    Length {
        /// What was counted.
        what: &'static str,
        /// The count given.
        found: usize,
        /// The count that fits.
        expected: usize,
    },
    /// The least-squares system has no solution, as when a sample holds NaN.
    #[error(transparent)]
    Algebra(#[from] array_algebra::Error),
}

pub(crate) fn expect_length(what: &'static str, found: usize, expected: usize) -> Result<()> {
    (found == expected).then_some(()).ok_or(Error::Length {
        what,
        found,
        expected,
    })
}

pub(crate) fn expect_range(
    holds: bool,
    what: &'static str,
    found: f64,
    allowed: &'static str,
) -> Result<()> {
    holds.then_some(()).ok_or(Error::Range {
        what,
        found,
        allowed,
    })
}
