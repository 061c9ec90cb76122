#![doc = include_str!("../README.md")]

mod detector;
mod download;
mod error;
mod face;
mod network;
mod similarity;
mod warp;

pub use detector::Detector;
pub use error::{Error, Result};
pub use face::{Bounds, Face, main_face};
