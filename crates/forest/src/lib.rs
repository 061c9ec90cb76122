#![doc = include_str!("../README.md")]

mod axis;
mod error;
mod model;
mod oblique;
mod params;
mod tree;

pub use array_algebra::{Samples, SamplesError, SparseCounts, SparseRow};
pub use error::{Error, Result};
pub use model::Forest;
pub use params::{ForestParams, ObliqueParams, Splits};
