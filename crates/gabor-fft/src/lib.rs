#![doc = include_str!("../README.md")]

mod bank;
mod error;
mod filter;
mod fourier;
mod narrow;
mod params;
mod selection;
mod snr;

pub use bank::GaborBank;
pub use error::{Error, Result};
pub use params::{GaborParams, Reading};
pub use selection::{Selection, SelectionParams};
pub use snr::signal_to_noise;
