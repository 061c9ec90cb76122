//! The Gabor wavelet: the one place that holds its formula.
//!
//! `ψ(z) = (|k|²/σ²) exp(−|k|²|z|²/2σ²) (exp(i k·z) − exp(−σ²/2))` has the transform
//! `2π (G(ω − k) − exp(−σ²/2) G(ω))`, where `G(ω) = exp(−σ²|ω|²/2|k|²)`. Both terms are products of
//! a factor for each axis, and are negligible outside a narrow band.

use std::f64::consts::{PI, TAU};

use crate::GaborParams;

/// A gain below this share of the peak is lost in the rounding of `f32`.
const NEGLIGIBLE: f64 = 1e-6;

/// The frequencies that one wavelet passes.
#[derive(Clone)]
pub(crate) struct Filter {
    pub(crate) vertical: Band,
    pub(crate) horizontal: Band,
}

/// The frequencies that pass along one axis.
#[derive(Clone)]
pub(crate) struct Band {
    pub(crate) bins: Vec<Bin>,
    /// The largest size of a bin's shift.
    pub(crate) reach: usize,
}

/// One axis's factors of the two terms, at one frequency.
#[derive(Clone, Copy)]
pub(crate) struct Bin {
    pub(crate) index: usize,
    /// The index less that of the band's centre, the short way round.
    pub(crate) shift: isize,
    wave: f32,
    offset: f32,
}

impl Filter {
    /// Filter number `index`, counting orientations within scales.
    pub(crate) fn new(params: &GaborParams, index: usize, (rows, columns): (usize, usize)) -> Self {
        let (scale, orientation) = (index / params.orientations, index % params.orientations);
        let frequency = params.highest_frequency / params.spacing.powi(scale as i32);
        let angle = PI * orientation as f64 / params.orientations as f64;
        let spread = frequency / params.sigma;
        let offset_weight = (-params.sigma.powi(2) / 2.0).exp();
        let band = |length: usize, centre: f64| {
            // Sampling the wavelet at whole pixels repeats its transform every turn.
            let turns = (spread + 1.5) as i32;
            let gaussian = |distance: f64| -> f64 {
                let copy =
                    |turn| (-((distance + TAU * f64::from(turn)) / spread).powi(2) / 2.0).exp();
                (-turns..=turns).map(copy).sum()
            };
            let kept = |factor: f64, weight: f64| {
                if factor * weight < NEGLIGIBLE {
                    0.0
                } else {
                    (factor * (TAU * weight).sqrt()) as f32
                }
            };
            let (period, middle) = (
                length as isize,
                (centre / TAU * length as f64).round() as isize,
            );
            let bin = |index: usize| {
                let omega = TAU * index as f64 / length as f64;
                Bin {
                    index,
                    shift: (index as isize - middle + period / 2).rem_euclid(period) - period / 2,
                    wave: kept(gaussian(omega - centre), 1.0),
                    offset: kept(gaussian(omega), offset_weight),
                }
            };
            let passes = |bin: &Bin| bin.wave > 0.0 || bin.offset > 0.0;
            let bins: Vec<_> = (0..length).map(bin).filter(passes).collect();
            let reach = bins
                .iter()
                .map(|bin| bin.shift.unsigned_abs())
                .max()
                .unwrap_or(0);
            Band { bins, reach }
        };
        Self {
            vertical: band(rows, frequency * angle.sin()),
            horizontal: band(columns, frequency * angle.cos()),
        }
    }
}

impl Bin {
    /// The filter's gain where this frequency crosses one of the other axis.
    pub(crate) fn gain(self, other: Self) -> f32 {
        self.wave * other.wave - self.offset * other.offset
    }
}
