#![doc = include_str!("../README.md")]

mod cohort;
mod direction;
mod elastic;
mod error;
mod grid;
mod projection;
#[cfg(test)]
mod test_support;

pub use cohort::{Cohort, Prior};
pub use direction::{Direction, DirectionProbe, RANK, mean_direction};
pub use elastic::{CellMatch, ElasticProbe, Shift};
pub use error::{Error, Result};
pub use grid::CellGrid;
pub use projection::{Projected, Projection};
