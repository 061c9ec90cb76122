//! The choices in `local-krls`.

use serde::{Deserialize, Serialize};

use crate::{Classifier, Error, Features, Result, Settings, Size};

/// The working size that the settings were chosen at.
pub(crate) const SIZE: Size = Size::new(96, 128);

/// The settings of `local-krls`. Its threshold for strangers is made for the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalSettings {
    /// How far a cell of codes may move, in pixels, up to 16.
    pub reach: u8,
    /// The weight of the codes' votes, from 0 to 100.
    pub code_weight: f32,
    /// The weight of the texture's votes, from 0 to 100.
    pub texture_weight: f32,
    /// Whether regions that look covered count for less.
    pub discount_covered: bool,
    /// The least-squares penalty, as a share of the features' mean scatter.
    pub ridge: f32,
    /// The most photos whose codes a face is compared with at first, at least 1. If nobody stands
    /// out, it is compared with five times as many.
    pub shortlist: usize,
}

impl Default for LocalSettings {
    fn default() -> Self {
        Self {
            reach: 4,
            code_weight: 1.0,
            texture_weight: 1.0,
            discount_covered: true,
            ridge: 0.08,
            shortlist: 46,
        }
    }
}

impl LocalSettings {
    /// The defaults, and then the defaults with each ingredient left out.
    pub fn ablations() -> Vec<(&'static str, Self)> {
        let all = Self::default();
        vec![
            ("everything", all),
            (
                "no codes",
                Self {
                    code_weight: 0.0,
                    ..all
                },
            ),
            (
                "no texture",
                Self {
                    texture_weight: 0.0,
                    ..all
                },
            ),
            ("no shifts", Self { reach: 0, ..all }),
            (
                "no discount for covers",
                Self {
                    discount_covered: false,
                    ..all
                },
            ),
            ("no least squares", Self { ridge: 1e4, ..all }),
            (
                "no shortlist",
                Self {
                    shortlist: usize::MAX,
                    ..all
                },
            ),
        ]
    }

    /// Roughly the bytes that a fit needs beside the faces.
    pub(crate) fn memory_needed(faces: f64, people: f64, pixels: usize) -> f64 {
        let learning = 60e3 * faces.min(super::enrolment::MAX_TEACHING_PHOTOS as f64) + 40e6;
        learning + faces * (pixels as f64 + 7e3) + people * 3e3
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_weight = |weight| (0.0..=100.0).contains(weight);
        if self.reach <= 16
            && self.shortlist > 0
            && is_weight(&self.code_weight)
            && is_weight(&self.texture_weight)
        {
            return Ok(());
        }
        Err(Error::Unsuitable(
            "local-krls allows a reach up to 16, weights from 0 to 100 and a shortlist of 1 or more",
        ))
    }
}

impl From<LocalSettings> for Settings {
    fn from(local: LocalSettings) -> Self {
        Self {
            size: SIZE,
            seed: 0,
            features: Features::Pixels,
            classifier: Classifier::Local(local),
        }
    }
}
