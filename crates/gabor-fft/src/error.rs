//! What can go wrong.

/// Why features cannot be made or selected.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} is {value}, but must be from {least} to {most}")]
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
    /// An image has another size than the bank was planned for.
    #[error(
        "image {index} has {found:?} rows and columns, but the bank was planned for {planned:?}"
    )]
    ImageSize {
        /// The image's place in the batch.
        index: usize,
        /// Its rows and columns.
        found: (usize, usize),
        /// The bank's rows and columns.
        planned: (usize, usize),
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
    /// There is nothing to learn from.
    #[error("there are {0} samples of {1} features, but at least one of each is needed")]
    Empty(usize, usize),
    /// A feature is NaN or infinite in some sample.
    #[error("feature {0} holds NaN or infinity, but only finite numbers are allowed")]
    NotFinite(usize),
    /// A stored selection is damaged.
    #[error("a selection must list at least one of its {0} features, in ascending order")]
    DamagedSelection(usize),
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
