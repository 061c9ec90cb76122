use crate::{MAX_BITS, pyramid::MAX_LEVELS};

/// The result of this crate's fallible functions.
pub type Result<T> = std::result::Result<T, Error>;

/// What was wrong with the settings or the input. Sizes are (rows, columns).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A code is empty or too wide.
    #[error("{0} bits in a code: 1 to {MAX_BITS} are allowed")]
    Bits(usize),
    /// A response has no sign.
    #[error("response map {0} holds NaN: responses must be numbers")]
    NotANumber(usize),
    /// A block is empty or too large to count.
    #[error("blocks of {0:?}: a block holds 1 to 65535 pixels")]
    BlockSize((usize, usize)),
    /// The blocks do not advance.
    #[error("a stride of {0:?}: each must be at least 1")]
    Stride((usize, usize)),
    /// The overlap is not a share.
    #[error("an overlap of {0}: it must be at least 0 and below 1")]
    Overlap(f64),
    /// The pyramid is empty or too fine.
    #[error("{0} pyramid levels: 1 to {MAX_LEVELS} are allowed")]
    Levels(usize),
    /// No whole block lies inside the map.
    #[error("a map of {map:?} must be at least the blocks' {block:?}")]
    MapTooSmall {
        /// The map's size.
        map: (usize, usize),
        /// A block's size.
        block: (usize, usize),
    },
    /// A code has no bin.
    #[error("code {code}: with {bins} bins, codes must be below {bins}")]
    CodeOutOfRange {
        /// The largest code in the map.
        code: usize,
        /// The number of bins.
        bins: usize,
    },
    /// The type of the counts is too narrow.
    #[error("blocks of {area} pixels: this type counts only to {allowed}")]
    CountOverflow {
        /// The pixels in a block.
        area: usize,
        /// The largest count that the type holds.
        allowed: usize,
    },
    /// The output buffer has the wrong length.
    #[error("a buffer holds {found} counts where {expected} are needed")]
    Length {
        /// The buffer's length.
        found: usize,
        /// The length that is needed.
        expected: usize,
    },
    /// A sparse vector would outgrow its indices.
    #[error("{0} bins in a sparse vector: at most 4294967295 are allowed")]
    TooManyBins(usize),
}
