//! Two-dimensional FFTs: forward for an image, and inverse for a band of any width.

use std::sync::Arc;

use ndarray::ArrayView2;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::filter::Filter;

/// A strip of this many complex numbers, and its transform, fit the first-level cache.
const PIXELS_A_STRIP: usize = 1600;

/// The plans for one image size.
#[derive(Clone)]
pub(crate) struct Fourier {
    along_rows: Plans,
    along_columns: Plans,
}

#[derive(Clone)]
struct Plans {
    forward: Arc<dyn Fft<f32>>,
    inverse: Arc<dyn Fft<f32>>,
}

impl Fourier {
    pub(crate) fn new((rows, columns): (usize, usize)) -> Self {
        let mut planner = FftPlanner::new();
        let mut plan = |length| Plans {
            forward: planner.plan_fft_forward(length),
            inverse: planner.plan_fft_inverse(length),
        };
        Self {
            along_rows: plan(columns),
            along_columns: plan(rows),
        }
    }

    /// The transform of the image less its mean, column by column, scaled for the inverse.
    pub(crate) fn spectrum(&self, image: ArrayView2<u8>) -> Vec<Complex32> {
        let total: u64 = image.iter().map(|&pixel| u64::from(pixel)).sum();
        let mean = (total as f64 / image.len() as f64) as f32;
        let scale = (image.len() as f32).recip();
        let centred = |&pixel| Complex32::from((f32::from(pixel) - mean) * scale);
        let mut by_rows: Vec<_> = image.iter().map(centred).collect();
        self.along_rows.forward.process(&mut by_rows);
        let mut spectrum = Vec::with_capacity(image.len());
        for column in 0..image.ncols() {
            spectrum.extend(by_rows[column..].iter().step_by(image.ncols()));
        }
        self.along_columns.forward.process(&mut spectrum);
        spectrum
    }

    /// Writes the real and imaginary parts of the filter's response.
    ///
    /// Only the columns inside the filter's band are transformed, since the others are zero. `band`
    /// is scratch space.
    pub(crate) fn respond(
        &self,
        spectrum: &[Complex32],
        filter: &Filter,
        band: &mut Vec<Complex32>,
        [real, imaginary]: [&mut [f32]; 2],
    ) {
        let (rows, columns) = (
            self.along_columns.inverse.len(),
            self.along_rows.inverse.len(),
        );
        let bins = &filter.horizontal.bins;
        band.clear();
        band.resize(bins.len().max(1) * rows, Complex32::ZERO);
        for (column, &across) in band.chunks_exact_mut(rows).zip(bins) {
            let source = &spectrum[across.index * rows..][..rows];
            for &down in &filter.vertical.bins {
                column[down.index] = source[down.index] * down.gain(across);
            }
        }
        self.along_columns.inverse.process(band);

        let inverse = &self.along_rows.inverse;
        let height = (PIXELS_A_STRIP / columns).max(8).min(rows);
        let [mut strip, mut response, mut work] = [
            height * columns,
            height * columns,
            inverse.get_immutable_scratch_len(),
        ]
        .map(|length| vec![Complex32::ZERO; length]);
        let outputs = real
            .chunks_mut(strip.len())
            .zip(imaginary.chunks_mut(strip.len()));
        for (top, (real, imaginary)) in (0..rows).step_by(height).zip(outputs) {
            let (strip, response) = (&mut strip[..real.len()], &mut response[..real.len()]);
            for (column, across) in band.chunks_exact(rows).zip(bins) {
                for (row, &value) in strip.chunks_exact_mut(columns).zip(&column[top..]) {
                    row[across.index] = value;
                }
            }
            inverse.process_immutable_with_scratch(strip, response, &mut work);
            for ((real, imaginary), value) in real.iter_mut().zip(imaginary).zip(response) {
                (*real, *imaginary) = (value.re, value.im);
            }
        }
    }
}
