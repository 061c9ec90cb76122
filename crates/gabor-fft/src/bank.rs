//! Filtering images with a planned bank.

use std::fmt;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use linfa::traits::Transformer;
use ndarray::{Array2, Array3, ArrayView2};
use rayon::prelude::*;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};
use serde::{Deserialize, Serialize};

use crate::error::expect_count;
use crate::filter::Filter;
use crate::{Error, GaborParams, Reading, Result, Selection};

/// Gabor filters and Fourier transforms, planned for one image size by [`GaborParams::plan`].
///
/// An image's features are one map a filter, ordered by scale, orientation, row and column.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct GaborBank {
    params: GaborParams,
    size: (usize, usize),
    filters: Vec<Filter>,
    along_rows: Transforms,
    along_columns: Transforms,
    level: Level,
}

impl GaborBank {
    /// The features of each image, one row an image.
    pub fn features(&self, images: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        self.rows_of(images, self.feature_count(), |image, row| {
            self.write_features(image, row)
        })
    }

    /// The same as `selection.apply(bank.features(images))`, without holding all the features.
    pub fn selected_features(
        &self,
        images: &[ArrayView2<u8>],
        selection: &Selection,
    ) -> Result<Array2<f32>> {
        expect_count("features", self.feature_count(), selection.feature_count())?;
        self.rows_of(images, selection.indices().len(), |image, row| {
            let mut all = vec![0.0; self.feature_count()];
            self.write_features(image, &mut all);
            selection.gather(all.as_slice().into(), row);
        })
    }

    /// How many features an image has: pixels × scales × orientations.
    pub fn feature_count(&self) -> usize {
        self.pixels() * self.filters.len()
    }

    /// The rows and columns of the images that the bank takes.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The real part of each wavelet, centred in an array of the images' size, for pictures.
    pub fn wavelets(&self) -> Vec<Array2<f32>> {
        let (rows, columns) = self.size;
        let mut impulse = Array2::zeros(self.size);
        impulse[(rows / 2, columns / 2)] = 1;
        let spectrum = self.spectrum(impulse.view());
        let mut scratch = Scratch::new(self);
        let wavelet = |filter| {
            let mut values = Vec::new();
            self.respond(&spectrum, filter, &mut scratch, |_, strip| {
                values.extend(strip.iter().map(|response| response.re));
            });
            Array2::from_shape_fn(self.size, |(row, column)| values[row * columns + column])
        };
        self.filters.iter().map(wavelet).collect()
    }

    pub(crate) fn new(params: GaborParams, size: (usize, usize)) -> Self {
        let mut planner = FftPlanner::new();
        let mut plan = |length| Transforms {
            forward: planner.plan_fft_forward(length),
            inverse: planner.plan_fft_inverse(length),
        };
        let filters = 0..params.scales * params.orientations;
        Self {
            params,
            size,
            filters: filters
                .map(|index| Filter::new(&params, index, size))
                .collect(),
            along_rows: plan(size.1),
            along_columns: plan(size.0),
            level: Level::new(),
        }
    }

    fn pixels(&self) -> usize {
        self.size.0 * self.size.1
    }

    fn rows_of(
        &self,
        images: &[ArrayView2<u8>],
        width: usize,
        write: impl Fn(ArrayView2<u8>, &mut [f32]) + Sync,
    ) -> Result<Array2<f32>> {
        if let Some(index) = images.iter().position(|image| image.dim() != self.size) {
            let (found, planned) = (images[index].dim(), self.size);
            return Err(Error::ImageSize {
                index,
                found,
                planned,
            });
        }
        let mut features = Array2::zeros((images.len(), width));
        let values = features.as_slice_mut().expect("a new array is contiguous");
        let rows = values.par_chunks_mut(width).zip(images);
        rows.for_each(|(row, image)| write(image.view(), row));
        Ok(features)
    }

    /// Fills `features`, which starts as zeros.
    fn write_features(&self, image: ArrayView2<u8>, features: &mut [f32]) {
        let spectrum = self.spectrum(image);
        let square_root = self.params.square_root;
        let write_map = |scratch: &mut Scratch, (map, filter): (&mut [f32], &Filter)| {
            match self.params.reading {
            Reading::Spatial => self.respond(&spectrum, filter, scratch, |start, strip| {
                dispatch!(self.level, simd => magnitudes(simd, strip, square_root, &mut map[start..]));
            }),
            Reading::Frequency => {
                for &across in &filter.horizontal {
                    for &down in &filter.vertical {
                        let value = spectrum[across.index * self.size.0 + down.index];
                        map[down.index * self.size.1 + across.index] =
                            magnitude(value * down.gain(across), square_root);
                    }
                }
            }
        }
        };
        features
            .par_chunks_mut(self.pixels())
            .zip(&self.filters)
            .with_min_len(PIXELS_A_TASK / self.pixels())
            .for_each_init(|| Scratch::new(self), write_map);
    }

    /// The transform of the image less its mean, column by column, scaled for the inverse.
    fn spectrum(&self, image: ArrayView2<u8>) -> Vec<Complex32> {
        let (rows, columns) = self.size;
        let total: u64 = image.iter().map(|&pixel| u64::from(pixel)).sum();
        let mean = (total as f64 / self.pixels() as f64) as f32;
        let scale = (self.pixels() as f32).recip();
        let centred = |&pixel| Complex32::from((f32::from(pixel) - mean) * scale);
        let mut by_rows: Vec<_> = image.iter().map(centred).collect();
        self.along_rows.forward.process(&mut by_rows);
        let mut spectrum = Vec::with_capacity(rows * columns);
        for column in 0..columns {
            spectrum.extend(by_rows[column..].iter().step_by(columns));
        }
        self.along_columns.forward.process(&mut spectrum);
        spectrum
    }

    /// Hands `sink` the filter's response in strips of rows, each with its first pixel's index.
    ///
    /// Only the columns inside the filter's band are transformed, since the others are zero.
    fn respond(
        &self,
        spectrum: &[Complex32],
        filter: &Filter,
        scratch: &mut Scratch,
        mut sink: impl FnMut(usize, &[Complex32]),
    ) {
        let (rows, columns) = self.size;
        let Scratch {
            band,
            strip,
            response,
            work,
        } = scratch;
        band.clear();
        band.resize(filter.horizontal.len() * rows, Complex32::ZERO);
        for (column, &across) in band.chunks_exact_mut(rows).zip(&filter.horizontal) {
            let source = &spectrum[across.index * rows..][..rows];
            for &down in &filter.vertical {
                column[down.index] = source[down.index] * down.gain(across);
            }
        }
        if !band.is_empty() {
            self.along_columns.inverse.process_with_scratch(band, work);
        }
        strip.fill(Complex32::ZERO);
        let height = strip.len() / columns;
        for top in (0..rows).step_by(height) {
            let length = height.min(rows - top) * columns;
            let (strip, response) = (&mut strip[..length], &mut response[..length]);
            for (column, across) in band.chunks_exact(rows).zip(&filter.horizontal) {
                for (row, &value) in strip.chunks_exact_mut(columns).zip(&column[top..]) {
                    row[across.index] = value;
                }
            }
            self.along_rows
                .inverse
                .process_immutable_with_scratch(strip, response, work);
            sink(top * columns, response);
        }
    }
}

/// Takes a stack of images, indexed by image, row and column.
impl Transformer<&Array3<u8>, Result<Array2<f32>>> for GaborBank {
    fn transform(&self, images: &Array3<u8>) -> Result<Array2<f32>> {
        self.features(&images.outer_iter().collect::<Vec<_>>())
    }
}

impl fmt::Debug for GaborBank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("GaborBank");
        fields
            .field("params", &self.params)
            .field("size", &self.size)
            .finish()
    }
}

/// Maps with fewer pixels than this between them stay on one thread.
const PIXELS_A_TASK: usize = 1 << 16;
/// A strip of this many complex numbers, and its transform, fit the first-level cache.
const PIXELS_A_STRIP: usize = 1600;

#[derive(Clone)]
struct Transforms {
    forward: Arc<dyn Fft<f32>>,
    inverse: Arc<dyn Fft<f32>>,
}

struct Scratch {
    band: Vec<Complex32>,
    strip: Vec<Complex32>,
    response: Vec<Complex32>,
    work: Vec<Complex32>,
}

impl Scratch {
    fn new(bank: &GaborBank) -> Self {
        let (rows, columns) = bank.size;
        let strip = (PIXELS_A_STRIP / columns).max(8).min(rows) * columns;
        let for_columns = bank.along_columns.inverse.get_inplace_scratch_len();
        let for_rows = bank.along_rows.inverse.get_immutable_scratch_len();
        Self {
            band: Vec::new(),
            strip: vec![Complex32::ZERO; strip],
            response: vec![Complex32::ZERO; strip],
            work: vec![Complex32::ZERO; for_columns.max(for_rows)],
        }
    }
}

#[inline(always)]
fn magnitude(value: Complex32, square_root: bool) -> f32 {
    let magnitude = value.norm_sqr().sqrt();
    if square_root {
        magnitude.sqrt()
    } else {
        magnitude
    }
}

#[simd]
fn magnitudes<S: Simd>(_: S, values: &[Complex32], square_root: bool, output: &mut [f32]) {
    for (output, &value) in output.iter_mut().zip(values) {
        *output = magnitude(value, square_root);
    }
}

/// A bank is stored as its settings and size, and planned again when it is read.
#[derive(Serialize, Deserialize)]
struct Stored(GaborParams, (usize, usize));

impl From<GaborBank> for Stored {
    fn from(bank: GaborBank) -> Self {
        Self(bank.params, bank.size)
    }
}

impl TryFrom<Stored> for GaborBank {
    type Error = Error;

    fn try_from(Stored(params, size): Stored) -> Result<Self> {
        params.plan(size)
    }
}
