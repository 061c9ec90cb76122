//! Filtering images with a planned bank.

use std::fmt;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use linfa::traits::Transformer;
use ndarray::{Array2, Array3, ArrayView2};
use rayon::prelude::*;
use rustfft::num_complex::Complex32;
use serde::{Deserialize, Serialize};

use crate::error::expect_count;
use crate::filter::Filter;
use crate::fourier::Fourier;
use crate::narrow::{self, Waves};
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
    fourier: Fourier,
    waves: Waves,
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
        let spectrum = self.fourier.spectrum(impulse.view());
        let wavelet = |filter| {
            let (mut real, mut imaginary) = (vec![0.0; self.pixels()], vec![0.0; self.pixels()]);
            self.fourier.respond(
                &spectrum,
                filter,
                &mut Vec::new(),
                [&mut real, &mut imaginary],
            );
            Array2::from_shape_fn(self.size, |(row, column)| real[row * columns + column])
        };
        self.filters.iter().map(wavelet).collect()
    }

    pub(crate) fn new(params: GaborParams, size: (usize, usize)) -> Self {
        let filters = 0..params.scales * params.orientations;
        Self {
            params,
            size,
            filters: filters
                .map(|index| Filter::new(&params, index, size))
                .collect(),
            fourier: Fourier::new(size),
            waves: Waves::new(size),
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

    fn write_features(&self, image: ArrayView2<u8>, features: &mut [f32]) {
        let spectrum = self.fourier.spectrum(image);
        features
            .par_chunks_mut(self.pixels())
            .zip(&self.filters)
            .with_min_len(PIXELS_A_TASK / self.pixels())
            .for_each_init(Scratch::default, |scratch, (map, filter)| {
                self.write_map(&spectrum, filter, scratch, map)
            });
    }

    fn write_map(
        &self,
        spectrum: &[Complex32],
        filter: &Filter,
        scratch: &mut Scratch,
        map: &mut [f32],
    ) {
        let Scratch {
            imaginary,
            band,
            narrow,
        } = scratch;
        imaginary.resize(map.len(), 0.0);
        let parts = [&mut *map, imaginary];
        match self.params.reading {
            Reading::Spatial if Waves::suit(filter) => self
                .waves
                .respond(self.level, spectrum, filter, narrow, parts),
            Reading::Spatial => self.fourier.respond(spectrum, filter, band, parts),
            Reading::Frequency => self.pass_band(spectrum, filter, parts),
        }
        dispatch!(self.level, simd => magnitudes(simd, map, imaginary, self.params.square_root));
    }

    /// Writes the real and imaginary parts of the filtered spectrum.
    fn pass_band(
        &self,
        spectrum: &[Complex32],
        filter: &Filter,
        [real, imaginary]: [&mut [f32]; 2],
    ) {
        let (rows, columns) = self.size;
        real.fill(0.0);
        imaginary.fill(0.0);
        for &across in &filter.horizontal.bins {
            for &down in &filter.vertical.bins {
                let value = spectrum[across.index * rows + down.index] * down.gain(across);
                let at = down.index * columns + across.index;
                (real[at], imaginary[at]) = (value.re, value.im);
            }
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

#[derive(Default)]
struct Scratch {
    imaginary: Vec<f32>,
    band: Vec<Complex32>,
    narrow: narrow::Scratch,
}

/// Replaces each real part by the magnitude, or its square root.
#[simd]
fn magnitudes<S: Simd>(_: S, real: &mut [f32], imaginary: &[f32], square_root: bool) {
    for (value, imaginary) in real.iter_mut().zip(imaginary) {
        let magnitude = (*value * *value + imaginary * imaginary).sqrt();
        *value = if square_root {
            magnitude.sqrt()
        } else {
            magnitude
        };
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The integration tests compare the best instruction set with direct convolution.
    #[test]
    fn every_instruction_set_gives_the_same_features() {
        let best = Level::new();
        let levels = [
            Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            best.as_sse4_2().map(Simd::level),
            #[cfg(target_arch = "x86_64")]
            best.as_avx2().map(Simd::level),
        ];
        for size in [(1, 1), (3, 17), (29, 8)] {
            let image =
                Array2::from_shape_fn(size, |(y, x)| (y * y * 31 + x * x * 17 + x * y) as u8);
            let params = GaborParams {
                square_root: false,
                ..GaborParams::default()
            };
            let features = |level| {
                GaborBank {
                    level,
                    ..GaborBank::new(params, size)
                }
                .features(&[image.view()])
                .unwrap()
            };
            for &level in levels.iter().flatten() {
                assert!(
                    (features(level) - features(best))
                        .iter()
                        .all(|gap| gap.abs() < 1e-3)
                );
            }
        }
    }
}
