#![doc = include_str!("../README.md")]

mod classifier;
mod error;
mod features;
pub mod gallery;
mod memory;
mod method;
mod model;
mod pictures;
mod settings;
mod training;

pub use classifier::Classifier;
pub use error::{Error, Result};
pub use face_data::Size;
pub use face_match::{Explanation, LocalSettings};
pub use features::{CodeFeatures, Features, GaborFeatures};
pub use gallery::Gallery;
pub use method::{Method, Origin};
pub use model::Model;
pub use pictures::Pictures;
pub use settings::Settings;
pub use training::{Probes, Training};
