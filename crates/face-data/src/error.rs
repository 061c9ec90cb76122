//! What can go wrong with one image, and with everything else.

use std::io;
use std::path::PathBuf;

use crate::{MAX_PIXELS, Size};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why one file gave no image. The message leaves the path to the caller, who lists it beside the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The file could not be opened or read.
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The content is in no format that this crate reads.
    #[error("not a JPEG, PNG, GIF, BMP, TIFF, WebP or PNM image; convert it to one of those")]
    UnknownFormat,
    /// The content breaks its format's rules.
    #[error("damaged image: {0}")]
    Damaged(String),
    /// The image uses a part of its format that the decoder lacks.
    #[error("{0}; save it again as a JPEG or PNG")]
    Unsupported(String),
    /// The header claims more than [`MAX_PIXELS`].
    #[error("{0} pixels is past the limit of {limit} megapixels", limit = MAX_PIXELS / 1_000_000)]
    TooManyPixels(Size),
    /// Decoding needs more memory than can be had.
    #[error("decoding it needs more memory than is allowed; save a smaller copy")]
    OutOfMemory,
}

/// A folder, list or argument that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A folder or list could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// What was being read.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A folder does not hold what was asked for.
    #[error("{} does not hold {expected}", folder.display())]
    WrongFolder {
        /// The folder that was searched.
        folder: PathBuf,
        /// The layout that was expected there.
        expected: String,
    },
    /// A line of a data set's list cannot be understood.
    #[error("{}, line {line}: found {found:?}, expected {expected}", path.display())]
    BadList {
        /// The list.
        path: PathBuf,
        /// The line's number, from 1.
        line: usize,
        /// The start of the line.
        found: String,
        /// What such a line looks like.
        expected: &'static str,
    },
    /// An argument is outside its range.
    #[error("{name} is {value}, but must be {allowed}")]
    BadValue {
        /// The argument.
        name: &'static str,
        /// What it was.
        value: String,
        /// What it may be.
        allowed: &'static str,
    },
}

/// Passes if `holds`, and otherwise names the value and what is allowed.
pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: impl ToString,
    allowed: &'static str,
) -> Result<()> {
    if holds {
        return Ok(());
    }
    let value = value.to_string();
    Err(Error::BadValue {
        name,
        value,
        allowed,
    })
}
