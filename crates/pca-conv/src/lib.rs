#![doc = include_str!("../README.md")]

mod bank;
mod error;
mod kernel;
mod learn;
mod network;
mod params;
mod plane;
mod scatter;
mod separable;
mod stage;
#[cfg(test)]
mod test_support;
mod walk;

pub use error::{Error, Result};
pub use network::Network;
pub use params::{Border, Learner, NetworkParams, StageShape, Wiring};
pub use stage::{Stage, Tile};
pub use walk::Scratch;
