#![doc = include_str!("../README.md")]

mod chi_square;
mod dense;
mod error;
mod labels;
mod model;
mod regression;
mod sparse_pairs;
mod subspace;
mod svm;

pub use array_algebra::{Samples, SamplesError, SparseCounts, SparseRow};
pub use error::{Error, Result};
pub use model::{Baseline, Model};
pub use regression::{Lasso, NnaodlParams};
pub use subspace::{IcaParams, LdaParams, PcaParams};
pub use svm::SvmParams;
