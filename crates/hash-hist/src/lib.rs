#![doc = include_str!("../README.md")]

mod blocks;
mod error;
mod hash;
mod histograms;
mod pyramid;
mod sparse;
#[cfg(test)]
mod tests;

pub use blocks::Blocks;
pub use error::{Error, Result};
pub use hash::hash;
pub use histograms::{Code, Count, Histograms};
pub use pyramid::Pyramid;
pub use sparse::SparseCounts;

const MAX_BITS: usize = u16::BITS as usize;
