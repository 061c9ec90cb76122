//! How a run ends, and the exit code of each ending.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use partface::gallery::GalleryError;

use crate::terminal::say;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// A run that did its work. Code 2 is clap's, for wrong arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    Done = 0,
    SomeUnusable = 3,
    NotVerified = 4,
}

/// A run that could not do its work.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Gallery(#[from] GalleryError),
    #[error(transparent)]
    Method(#[from] partface::Error),
    #[error(transparent)]
    Data(#[from] face_data::Error),
    #[error(transparent)]
    Report(#[from] face_eval::Error),
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Refused(String),
}

impl Failure {
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write {
            path: path.into(),
            cause,
        }
    }

    pub(crate) fn report(self) -> ExitCode {
        /// What a shell gives for a process that SIGPIPE ends.
        const CLOSED_PIPE: u8 = 141;
        if matches!(&self, Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::from(CLOSED_PIPE);
        }
        say(format_args!("error: {self}"));
        if let Self::Gallery(GalleryError::NoDetector(_)) = self {
            say("Name a copy of yunet_n_dynamic.onnx with --detector FILE or PARTFACE_DETECTOR.");
            say(
                "Images that are already cut to the face need no detector: make the gallery with --crops.",
            );
        }
        ExitCode::FAILURE
    }
}
