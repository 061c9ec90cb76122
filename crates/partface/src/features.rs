//! From faces to rows of numbers.

mod codes;
mod gabor;

use array_algebra::OwnedSamples;
use face_data::resize;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use codes::CodeExtractor;
pub use codes::CodeFeatures;
use gabor::GaborExtractor;
pub use gabor::GaborFeatures;

use crate::{Error, Result, Settings, Size};

/// The most memory that one face's features may take.
const MAX_ROW_BYTES: f64 = 256e6;

/// How a face becomes a row of numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Features {
    /// The grey levels themselves, row by row.
    Pixels,
    /// Histograms of the codes of learned filters: PCANet and its relatives.
    Codes(CodeFeatures),
    /// Gabor magnitudes.
    Gabor(GaborFeatures),
}

/// The size of one face's features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// The number of features.
    pub(crate) length: usize,
    /// At most how many are not zero.
    pub(crate) stored: usize,
    /// The memory that they take on the way to the classifier.
    pub(crate) bytes: f64,
}

impl Features {
    pub(crate) fn row(&self, size: Size) -> Result<Row> {
        let row = match self {
            Self::Pixels => Row::dense(size.pixels(), 1),
            Self::Codes(codes) => codes.row(size)?,
            Self::Gabor(gabor) => gabor.row(size),
        };
        if row.bytes > MAX_ROW_BYTES {
            let (needed, allowed) = (
                row.bytes as u64 / 1_000_000,
                MAX_ROW_BYTES as u64 / 1_000_000,
            );
            return Err(Error::FeatureSize {
                size,
                needed,
                allowed,
            });
        }
        Ok(row)
    }
}

impl Row {
    fn dense(length: usize, bytes_each: usize) -> Self {
        Self {
            length,
            stored: length,
            bytes: length as f64 * bytes_each as f64,
        }
    }
}

/// Features with everything learned.
#[derive(Debug)]
pub(crate) struct Extractor {
    pub(crate) size: Size,
    pub(crate) learned: Learned,
}

#[derive(Debug)]
pub(crate) enum Learned {
    Pixels,
    Codes(CodeExtractor),
    Gabor(GaborExtractor),
}

impl Extractor {
    /// The extractor, and the features of the training faces.
    pub(crate) fn fit(
        settings: &Settings,
        faces: &[ArrayView2<u8>],
        people: &[usize],
    ) -> Result<(Self, OwnedSamples)> {
        let size = settings.size;
        let (learned, samples) = with_resized(faces, size, |faces| {
            Ok(match &settings.features {
                Features::Pixels => (Learned::Pixels, pixel_rows(faces, size)),
                Features::Codes(codes) => {
                    let extractor = codes.with_network(codes.network.fit(faces)?)?;
                    let samples = extractor.extract(faces, size)?;
                    (Learned::Codes(extractor), samples)
                }
                Features::Gabor(gabor) => {
                    let (extractor, samples) = gabor.fit(faces, people, size)?;
                    (Learned::Gabor(extractor), OwnedSamples::Reals(samples))
                }
            })
        })?;
        Ok((Self { size, learned }, samples))
    }

    pub(crate) fn extract(&self, faces: &[ArrayView2<u8>]) -> Result<OwnedSamples> {
        with_resized(faces, self.size, |faces| match &self.learned {
            Learned::Pixels => Ok(pixel_rows(faces, self.size)),
            Learned::Codes(codes) => codes.extract(faces, self.size),
            Learned::Gabor(gabor) => gabor.extract(faces).map(OwnedSamples::Reals),
        })
    }

    /// What was learned; the rest follows from the settings.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(match &self.learned {
            Learned::Pixels => Vec::new(),
            Learned::Codes(codes) => postcard::to_stdvec(&codes.network)?,
            Learned::Gabor(gabor) => postcard::to_stdvec(&gabor.selection)?,
        })
    }

    /// The extractor that `bytes` start with, and the bytes after it.
    pub(crate) fn take_from<'a>(settings: &Settings, bytes: &'a [u8]) -> Result<(Self, &'a [u8])> {
        let size = settings.size;
        let (learned, rest) = match &settings.features {
            Features::Pixels => (Learned::Pixels, bytes),
            Features::Codes(codes) => {
                let (network, rest) = postcard::take_from_bytes(bytes)?;
                (Learned::Codes(codes.with_network(network)?), rest)
            }
            Features::Gabor(gabor) => {
                let (selection, rest) = postcard::take_from_bytes(bytes)?;
                (Learned::Gabor(gabor.with_selection(selection, size)?), rest)
            }
        };
        Ok((Self { size, learned }, rest))
    }
}

pub(crate) fn with_resized<T>(
    faces: &[ArrayView2<u8>],
    size: Size,
    work: impl FnOnce(&[ArrayView2<u8>]) -> Result<T>,
) -> Result<T> {
    if faces
        .iter()
        .all(|face| face.dim() == size.shape() && face.is_standard_layout())
    {
        return work(faces);
    }
    let resized = faces.par_iter().map(|&face| resize(face, size));
    let resized = resized.collect::<face_data::Result<Vec<_>>>()?;
    work(&resized.iter().map(Array2::view).collect::<Vec<_>>())
}

fn pixel_rows(faces: &[ArrayView2<u8>], size: Size) -> OwnedSamples {
    let mut rows = Array2::zeros((faces.len(), size.pixels()));
    for (mut row, face) in rows.outer_iter_mut().zip(faces) {
        row.assign(&face.flatten());
    }
    OwnedSamples::Bytes(rows)
}
