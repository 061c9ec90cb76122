use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A regular grid of blocks, from a map's top left. Pixels past the last whole block are left out.
///
/// Every pair is (rows, columns).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Blocks {
    size: (usize, usize),
    stride: (usize, usize),
}

impl Blocks {
    /// Blocks of `size` whose corners lie `stride` apart.
    pub fn new(size: (usize, usize), stride: (usize, usize)) -> Result<Self> {
        if !(1..=u16::MAX.into()).contains(&size.0.saturating_mul(size.1)) {
            return Err(Error::BlockSize(size));
        }
        if stride.0 == 0 || stride.1 == 0 {
            return Err(Error::Stride(stride));
        }
        Ok(Self { size, stride })
    }

    /// Blocks that share `overlap` of a side with their neighbour: the stride is
    /// round((1 − overlap) × side), and at least 1.
    pub fn overlapping(size: (usize, usize), overlap: f64) -> Result<Self> {
        if !(0.0..1.0).contains(&overlap) {
            return Err(Error::Overlap(overlap));
        }
        let stride = |side: usize| (((1.0 - overlap) * side as f64).round() as usize).max(1);
        Self::new(size, (stride(size.0), stride(size.1)))
    }

    /// The size of a block.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The distance between neighbouring blocks.
    pub fn stride(&self) -> (usize, usize) {
        self.stride
    }

    /// The pixels in a block, which is what its histogram sums to.
    pub fn area(&self) -> usize {
        self.size.0 * self.size.1
    }

    /// The rows and columns of blocks in a map of size `map`.
    pub fn grid(&self, map: (usize, usize)) -> Result<(usize, usize)> {
        match (
            map.0.checked_sub(self.size.0),
            map.1.checked_sub(self.size.1),
        ) {
            (Some(down), Some(across)) => {
                Ok((down / self.stride.0 + 1, across / self.stride.1 + 1))
            }
            _ => Err(Error::MapTooSmall {
                map,
                block: self.size,
            }),
        }
    }
}

#[derive(Deserialize)]
struct Stored {
    size: (usize, usize),
    stride: (usize, usize),
}

impl TryFrom<Stored> for Blocks {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        Self::new(stored.size, stored.stride)
    }
}
