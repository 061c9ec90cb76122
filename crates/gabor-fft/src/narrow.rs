//! The inverse transform of a narrow band, as two small matrix products.
//!
//! Moving a band to frequency zero changes the response's phase but not its magnitude. There,
//! frequencies `±m` pair up into a cosine and a sine, so the response is `Vᵀ C H` for real tables
//! of waves `V` and `H` that all filters share. For few frequencies this beats an FFT, and it does
//! not mind sizes with large prime factors.

use std::array;
use std::f64::consts::TAU;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;
use rustfft::num_complex::Complex32;

use crate::filter::{Bin, Filter};

/// The farthest from its centre that a narrow band reaches. Beyond it an FFT is faster.
const REACH: usize = 48;

/// Matrices are held in strips of this many columns, each strip contiguous.
const LANES: usize = 8;
type Strip = [[f32; LANES]];

/// Rows of `1, sin θ, cos θ, sin 2θ, cos 2θ, …` along each axis of the image.
#[derive(Clone)]
pub(crate) struct Waves {
    size: (usize, usize),
    vertical: Vec<Box<Strip>>,
    horizontal: Vec<Box<Strip>>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    coefficients: [Vec<[f32; LANES]>; 2],
    halfway: Vec<[f32; LANES]>,
}

impl Waves {
    pub(crate) fn new(size: (usize, usize)) -> Self {
        let table = |length: usize| {
            let value = |wave: usize, pixel: usize| {
                let phase = TAU * (wave.div_ceil(2) * pixel) as f64 / length as f64;
                (if wave.is_multiple_of(2) {
                    phase.cos()
                } else {
                    phase.sin()
                }) as f32
            };
            let strip = |first| {
                let waves = 0..=2 * REACH.min(length / 2);
                waves
                    .map(|wave| array::from_fn(|lane| value(wave, first + lane)))
                    .collect()
            };
            (0..length).step_by(LANES).map(strip).collect()
        };
        Self {
            size,
            vertical: table(size.0),
            horizontal: table(size.1),
        }
    }

    pub(crate) fn suit(filter: &Filter) -> bool {
        filter.vertical.reach.max(filter.horizontal.reach) <= REACH
    }

    /// Writes the real and imaginary parts of the filter's response, up to a phase at each pixel.
    pub(crate) fn respond(
        &self,
        level: Level,
        spectrum: &[Complex32],
        filter: &Filter,
        scratch: &mut Scratch,
        parts: [&mut [f32]; 2],
    ) {
        let (height, width) = (
            2 * filter.vertical.reach + 1,
            2 * filter.horizontal.reach + 1,
        );
        let Scratch {
            coefficients,
            halfway,
        } = scratch;
        for part in coefficients.iter_mut() {
            part.clear();
            part.resize(width.div_ceil(LANES) * height, [0.0; LANES]);
        }
        let [real, imaginary] = coefficients.each_mut().map(|part| part.as_flattened_mut());
        for &across in &filter.horizontal.bins {
            let source = &spectrum[across.index * self.size.0..][..self.size.0];
            for &down in &filter.vertical.bins {
                let value = source[down.index] * down.gain(across);
                for (column, value) in split(across, value) {
                    for (row, value) in split(down, value) {
                        let at = (column / LANES * height + row) * LANES + column % LANES;
                        real[at] += value.re;
                        imaginary[at] += value.im;
                    }
                }
            }
        }
        halfway.resize(width.next_multiple_of(LANES), [0.0; LANES]);
        for (coefficients, part) in coefficients.iter().zip(parts) {
            dispatch!(level, simd => expand(simd, self, coefficients, (height, width), halfway, part));
        }
    }
}

/// Writes `Vᵀ C H`, eight rows at a time. `halfway` takes those rows of `Vᵀ C`, transposed.
#[simd]
fn expand<S: Simd>(
    simd: S,
    waves: &Waves,
    coefficients: &Strip,
    (height, width): (usize, usize),
    halfway: &mut Strip,
    output: &mut [f32],
) {
    let columns = waves.size.1;
    for (rows, vertical) in output.chunks_mut(LANES * columns).zip(&waves.vertical) {
        for (block, strip) in halfway
            .as_chunks_mut::<LANES>()
            .0
            .iter_mut()
            .zip(coefficients.chunks(height))
        {
            *block = tile(simd, strip, vertical);
        }
        for (index, horizontal) in waves.horizontal.iter().enumerate() {
            let left = index * LANES;
            for (row, values) in tile(simd, &halfway[..width], horizontal).iter().enumerate() {
                match rows.get_mut(row * columns + left..(row + 1) * columns) {
                    Some(rest) if rest.len() >= LANES => rest[..LANES].copy_from_slice(values),
                    Some(rest) => rest.copy_from_slice(&values[..rest.len()]),
                    None => break,
                }
            }
        }
    }
}

/// `leftᵀ · right`, over as many rows as the shorter strip has.
#[inline(always)]
fn tile<S: Simd>(simd: S, left: &Strip, right: &Strip) -> [[f32; LANES]; LANES] {
    let mut sums = [f32x8::splat(simd, 0.0); LANES];
    for (left, right) in left.iter().zip(right) {
        let right = f32x8::load_array_ref(simd, right);
        for (sum, &factor) in sums.iter_mut().zip(left) {
            *sum = right.mul_add(factor, *sum);
        }
    }
    let mut product = [[0.0; LANES]; LANES];
    for (row, sum) in product.iter_mut().zip(sums) {
        sum.store_array(row);
    }
    product
}

/// `value · exp(i m θ)` as multiples of `cos |m|θ` and `sin |m|θ`, each with its row in a table.
#[inline(always)]
fn split(bin: Bin, value: Complex32) -> [(usize, Complex32); 2] {
    let cosine = 2 * bin.shift.unsigned_abs();
    let turned = Complex32::new(-value.im, value.re) * bin.shift.signum() as f32;
    [(cosine, value), (cosine.saturating_sub(1), turned)]
}
