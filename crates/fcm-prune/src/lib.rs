#![doc = include_str!("../README.md")]

mod cluster;
mod error;
mod iteration;
mod prune;
mod report;
mod space;

pub use cluster::{FuzzyCMeans, FuzzyCMeansParams};
pub use error::{Error, Result};
pub use iteration::Convergence;
pub use prune::{Clusters, PruneParams};
pub use report::{Action, Change, Pruning};
