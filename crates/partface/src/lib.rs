#![doc = include_str!("../README.md")]

mod classifier;
mod error;
mod features;
pub mod gallery;
mod local;
mod memory;
mod method;
mod model;
mod pictures;
mod settings;
mod training;

pub use classifier::Classifier;
pub use error::{Error, Result};
pub use face_data::Size;
pub use features::{CodeFeatures, Features, GaborFeatures};
pub use gallery::Gallery;
pub use local::LocalSettings;
pub use method::{Method, Origin};
pub use model::{Explanation, Model};
pub use pictures::Pictures;
pub use settings::Settings;
pub use training::{Probes, Training};
