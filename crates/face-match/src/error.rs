/// The result of this crate's fallible calls.
pub type Result<T> = std::result::Result<T, Error>;

/// Why faces cannot be enrolled or matched, or a model loaded or calibrated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("there are {labels} labels for {faces} faces, where 1 or more faces need one each")]
    Labels { faces: usize, labels: usize },
    #[error("a label is {0}, where it must be below {max}", max = array_algebra::MAX_CLASSES)]
    Label(usize),
    #[error(
        "local-krls allows a reach up to 16, weights from 0 to 100 and a shortlist of 1 or more"
    )]
    Settings,
    #[error("there are no {0} to fit to")]
    NothingToFit(&'static str),
    #[error("the calibration is damaged: {0}")]
    Calibration(String),
    #[error("the model is damaged: {0}")]
    Damaged(#[from] postcard::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Image(#[from] face_data::Error),
    #[error(transparent)]
    Algebra(#[from] array_algebra::Error),
    #[error(transparent)]
    Convolution(#[from] pca_conv::Error),
    #[error(transparent)]
    Blocks(#[from] block_vote::Error),
}
