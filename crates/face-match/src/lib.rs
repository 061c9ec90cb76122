#![doc = include_str!("../README.md")]

mod calibration;
mod describe;
mod enrolled;
mod error;
mod evidence;
pub mod fitting;
mod fusion;
mod matcher;
mod perceptron;
mod regions;
mod settings;

pub use calibration::{Calibration, Tries};
pub use describe::{SIZE, TooLittle, check_detail};
pub use error::{Error, Result};

pub use matcher::{Explanation, Matcher};
pub use settings::LocalSettings;
