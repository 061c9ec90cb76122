use crate::params::{MAX_CODE_MAPS, MAX_FILTERS, MAX_SIDE, MAX_STAGES};

/// The result of this crate's fallible functions.
pub type Result<T> = std::result::Result<T, Error>;

/// What was wrong with the settings or the input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn from.
    #[error("0 training images: filter learning needs at least 1")]
    NoImages,
    /// The network is empty or too deep.
    #[error("{0} stages: a network has 1 to {MAX_STAGES}")]
    StageCount(usize),
    /// A filter's (rows, columns) are out of range.
    #[error("{0}×{1} filters: each side must be 1 to {MAX_SIDE}, with at least 2 taps in all")]
    FilterSize(usize, usize),
    /// A stage has no filters or too many.
    #[error("{0} filters in a stage: 1 to {MAX_FILTERS} are allowed")]
    FilterCount(usize),
    /// More filters were asked for than there are directions to learn.
    #[error("{filters} filters, but a centred patch has only {dimensions} dimensions")]
    MoreFiltersThanDimensions {
        /// The number asked for.
        filters: usize,
        /// The taps of a filter, less one for the patch's mean.
        dimensions: usize,
    },
    /// The signs of a stage's responses do not fit one code.
    #[error("{bits} filters need a {bits}-bit code, but at most {allowed} bits are allowed")]
    TooManyBits {
        /// The stage's number of filters.
        bits: usize,
        /// The width of the code.
        allowed: usize,
    },
    /// The stages multiply into too many maps.
    #[error("these stages give {0} code maps an image: at most {MAX_CODE_MAPS} are allowed")]
    TooManyCodeMaps(usize),
    /// A filter holds NaN or an infinity.
    #[error("a filter holds {0}: weights must be finite")]
    NotFinite(f32),
    /// No whole patch lies inside the image.
    #[error("an image of {image:?} (rows, columns) must be at least the filters' {filter:?}")]
    ImageTooSmall {
        /// The image's rows and columns.
        image: (usize, usize),
        /// The filters' rows and columns.
        filter: (usize, usize),
    },
    /// A buffer does not have the length that its shape implies.
    #[error("a buffer holds {found} values where {expected} are needed")]
    Length {
        /// The buffer's length.
        found: usize,
        /// The length that is needed.
        expected: usize,
    },
    /// The eigendecomposition failed.
    #[error(transparent)]
    Algebra(#[from] array_algebra::Error),
    /// An error from linfa.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}
