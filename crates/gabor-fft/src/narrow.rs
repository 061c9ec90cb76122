//! The inverse transform of a narrow band, as two small matrix products.
//!
//! Moving a band to frequency zero changes the response's phase but not its magnitude. There,
//! frequencies `±m` pair up into a cosine and a sine, so the response is `Vᵀ C H` for real tables
//! of waves `V` and `H` that all filters share. For few frequencies this beats an FFT, and it does
//! not mind sizes with large prime factors.

use std::f64::consts::TAU;

use array_algebra::matmul_into;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};
use rustfft::num_complex::Complex32;

use crate::filter::{Bin, Filter};

/// The farthest from its centre that a narrow band reaches. Beyond it an FFT is faster.
const REACH: usize = 48;

/// Rows of `1, sin θ, cos θ, sin 2θ, cos 2θ, …` along each axis of the image.
#[derive(Clone)]
pub(crate) struct Waves {
    vertical: Array2<f32>,
    horizontal: Array2<f32>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    coefficients: Vec<f32>,
    halfway: Vec<f32>,
}

impl Waves {
    pub(crate) fn new((rows, columns): (usize, usize)) -> Self {
        let table = |length: usize| {
            Array2::from_shape_fn((2 * REACH.min(length / 2) + 1, length), |(wave, pixel)| {
                let phase = TAU * (wave.div_ceil(2) * pixel) as f64 / length as f64;
                (if wave % 2 == 0 {
                    phase.cos()
                } else {
                    phase.sin()
                }) as f32
            })
        };
        Self {
            vertical: table(rows),
            horizontal: table(columns),
        }
    }

    pub(crate) fn suit(filter: &Filter) -> bool {
        filter.vertical.reach.max(filter.horizontal.reach) <= REACH
    }

    /// Writes the real and imaginary parts of the filter's response, up to a phase at each pixel.
    pub(crate) fn respond(
        &self,
        spectrum: &[Complex32],
        filter: &Filter,
        scratch: &mut Scratch,
        parts: [&mut [f32]; 2],
    ) {
        let (rows, columns) = (self.vertical.ncols(), self.horizontal.ncols());
        let (height, width) = (
            2 * filter.vertical.reach + 1,
            2 * filter.horizontal.reach + 1,
        );
        let Scratch {
            coefficients,
            halfway,
        } = scratch;
        coefficients.clear();
        coefficients.resize(2 * height * width, 0.0);
        let (real, imaginary) = coefficients.split_at_mut(height * width);
        for &across in &filter.horizontal.bins {
            let source = &spectrum[across.index * rows..][..rows];
            for &down in &filter.vertical.bins {
                let value = source[down.index] * down.gain(across);
                for (row, value) in split(down, value) {
                    for (column, value) in split(across, value) {
                        real[row * width + column] += value.re;
                        imaginary[row * width + column] += value.im;
                    }
                }
            }
        }

        let vertical = self.vertical.slice_axis(Axis(0), (..height).into());
        let horizontal = self.horizontal.slice_axis(Axis(0), (..width).into());
        halfway.resize(rows * width, 0.0);
        const FITS: &str = "the buffers were sized for these shapes";
        for (coefficients, part) in [real, imaginary].into_iter().zip(parts) {
            let coefficients = ArrayView2::from_shape((height, width), coefficients).expect(FITS);
            let mut halfway = ArrayViewMut2::from_shape((rows, width), halfway).expect(FITS);
            let part = ArrayViewMut2::from_shape((rows, columns), part).expect(FITS);
            matmul_into(halfway.view_mut(), vertical.t(), coefficients).expect(FITS);
            matmul_into(part, halfway.view(), horizontal).expect(FITS);
        }
    }
}

/// `value · exp(i m θ)` as multiples of `cos |m|θ` and `sin |m|θ`, each with its row in a table.
#[inline(always)]
fn split(bin: Bin, value: Complex32) -> [(usize, Complex32); 2] {
    let cosine = 2 * bin.shift.unsigned_abs();
    let turned = Complex32::new(-value.im, value.re) * bin.shift.signum() as f32;
    [(cosine, value), (cosine.saturating_sub(1), turned)]
}
