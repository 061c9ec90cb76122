//! What can go wrong when getting or running the detector.

use std::{io, path::PathBuf};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the detector could not be had or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The detector's file could not be read, or written to the cache.
    #[error("cannot use the face detector's file {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is not the pinned one.
    #[error("{origin} is not the face detector: its SHA-256 is {found}, and must be {expected}")]
    Checksum {
        /// The path or address that the bytes came from.
        origin: String,
        /// Their SHA-256.
        found: String,
        /// The pinned SHA-256.
        expected: String,
    },
    /// The download failed.
    #[error("cannot download the face detector from {url}: {cause}")]
    Download {
        /// The address.
        url: String,
        /// Why it failed.
        cause: String,
    },
    /// The system names no cache folder for this user.
    #[error("this user has no cache folder to keep the face detector in")]
    NoCache,
    /// The network could not be loaded or run.
    #[error("the face detector failed: {0}")]
    Network(String),
}
