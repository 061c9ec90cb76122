//! The settings of a Gabor bank.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use serde::{Deserialize, Serialize};

use crate::error::expect_within;
use crate::{GaborBank, Result};

/// The filters of a bank, and what is kept of their responses.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GaborParams {
    /// Directions, spread evenly over half a turn: 1 to 32. The paper has 8.
    pub orientations: usize,
    /// Wavelengths: 1 to 32. The paper has 10.
    pub scales: usize,
    /// `|k|` at the finest scale, in radians a pixel: 0.01 to π. The default is π/2.
    pub highest_frequency: f64,
    /// The ratio of neighbouring wavelengths: 1 to 4. The default is 2^(2/9).
    pub spacing: f64,
    /// The envelope's width, in radians of the wave: 0.5 to 50. The default is 2π.
    pub sigma: f64,
    /// Where magnitudes are taken.
    pub reading: Reading,
    /// Whether features are the magnitudes' square roots, which evens out contrast.
    pub square_root: bool,
}

/// The two readings of the paper, which names no inverse transform.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    /// The ordinary Gabor magnitude at each pixel, after the inverse transform.
    #[default]
    Spatial,
    /// The magnitude of each filtered frequency, as the paper is written.
    Frequency,
}

impl Default for GaborParams {
    fn default() -> Self {
        Self {
            orientations: 8,
            scales: 10,
            highest_frequency: FRAC_PI_2,
            spacing: 2f64.powf(2.0 / 9.0),
            sigma: TAU,
            reading: Reading::Spatial,
            square_root: true,
        }
    }
}

impl GaborParams {
    /// Checks the settings and plans the bank for images of `(rows, columns)`, each 1 to 4,096.
    pub fn plan(&self, (rows, columns): (usize, usize)) -> Result<GaborBank> {
        expect_within("orientations", self.orientations as f64, 1.0, 32.0)?;
        expect_within("scales", self.scales as f64, 1.0, 32.0)?;
        expect_within("highest_frequency", self.highest_frequency, 0.01, PI)?;
        expect_within("spacing", self.spacing, 1.0, 4.0)?;
        expect_within("sigma", self.sigma, 0.5, 50.0)?;
        expect_within("the number of rows", rows as f64, 1.0, 4096.0)?;
        expect_within("the number of columns", columns as f64, 1.0, 4096.0)?;
        let features = (rows * columns) as f64 * (self.scales * self.orientations) as f64;
        expect_within("pixels × filters", features, 1.0, f64::from(1u32 << 30))?;
        Ok(GaborBank::new(*self, (rows, columns)))
    }
}
