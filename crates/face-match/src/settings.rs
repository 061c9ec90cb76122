//! The choices in `local-krls`.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The settings of `local-krls`. The shipped [`Calibration`](crate::Calibration) is fitted for the defaults.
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
    /// The most photos whose codes a face is compared with to choose the finalists, at least 1.
    /// A face that seems covered is compared with four times as many.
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
            shortlist: 48,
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

    pub(crate) fn check(&self) -> Result<()> {
        let is_weight = |weight| (0.0..=100.0).contains(weight);
        let is_valid = self.reach <= 16
            && self.shortlist > 0
            && is_weight(&self.code_weight)
            && is_weight(&self.texture_weight);
        is_valid.then_some(()).ok_or(Error::Settings)
    }
}
