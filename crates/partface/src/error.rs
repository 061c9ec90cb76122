use crate::{Method, Size, settings::MAX_SIDE};

/// The result of a method's fallible calls.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a method cannot be fitted, used or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("there is no method {0:?}; the methods are {names}", names = Method::names())]
    UnknownMethod(String),
    #[error("there are 0 training faces, where at least 1 is needed")]
    NoFaces,
    #[error("there are {people} labels for {faces} faces, where each face needs one")]
    Labels { faces: usize, people: usize },
    #[error("the working size is {0}, where each side must be 1 to {MAX_SIDE}")]
    WorkingSize(Size),
    #[error("at {size} one face's features take {needed} MB, where {allowed} MB are allowed")]
    FeatureSize {
        size: Size,
        needed: u64,
        allowed: u64,
    },
    #[error("{0}")]
    Unsuitable(&'static str),
    #[error(
        "{faces} faces at {size} need about {needed} MB with this method, but {available} MB are \
         free; use fewer photos, a smaller size or another method"
    )]
    Memory {
        faces: usize,
        size: Size,
        needed: u64,
        available: u64,
    },
    #[error("the model is damaged: {0}")]
    Damaged(#[from] postcard::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Image(#[from] face_data::Error),
    #[error(transparent)]
    Samples(#[from] array_algebra::SamplesError),
    #[error(transparent)]
    Algebra(#[from] array_algebra::Error),
    #[error(transparent)]
    Convolution(#[from] pca_conv::Error),
    #[error(transparent)]
    Histograms(#[from] hash_hist::Error),
    #[error(transparent)]
    Matching(#[from] face_match::Error),
    #[error(transparent)]
    Baseline(#[from] face_baselines::Error),
    #[error(transparent)]
    Forest(#[from] forest::Error),
    #[error(transparent)]
    Gabor(#[from] gabor_fft::Error),
    #[error(transparent)]
    Pruning(#[from] fcm_prune::Error),
    #[error(transparent)]
    LeastSquares(#[from] krls_wdpo::Error),
}
