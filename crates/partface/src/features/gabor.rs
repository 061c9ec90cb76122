//! `gabor-fft`'s magnitudes, and their selection.

use gabor_fft::{GaborBank, GaborParams, Selection, SelectionParams};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::Row;
use crate::{Result, Size};

/// Fourier-Gabor features.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GaborFeatures {
    /// The filters.
    pub bank: GaborParams,
    /// At most how many features are kept, by signal-to-noise ratio; `None` keeps all.
    pub keep: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct GaborExtractor {
    pub(crate) bank: GaborBank,
    pub(super) selection: Option<Selection>,
}

impl GaborFeatures {
    /// The extractor, and the features of the training faces.
    pub(super) fn fit(
        &self,
        faces: &[ArrayView2<u8>],
        people: &[usize],
        size: Size,
    ) -> Result<(GaborExtractor, Array2<f32>)> {
        let mut extractor = self.with_selection(None, size)?;
        let mut samples = extractor.extract(faces)?;
        if let Some(keep) = self.keep.filter(|&keep| keep < samples.ncols()) {
            let selection = SelectionParams { keep }.train(samples.view(), people)?;
            samples = selection.apply(samples.view())?;
            extractor.selection = Some(selection);
        }
        Ok((extractor, samples))
    }

    pub(super) fn with_selection(
        &self,
        selection: Option<Selection>,
        size: Size,
    ) -> Result<GaborExtractor> {
        Ok(GaborExtractor {
            bank: self.bank.plan(size.shape())?,
            selection,
        })
    }

    pub(super) fn row(&self, size: Size) -> Row {
        let filters = self.bank.scales.saturating_mul(self.bank.orientations);
        let all = Row::dense(filters.saturating_mul(size.pixels()), size_of::<f32>());
        let Some(keep) = self.keep.filter(|&keep| keep < all.length) else {
            return all;
        };
        let kept = Row::dense(keep, size_of::<f32>());
        Row {
            bytes: all.bytes + kept.bytes,
            ..kept
        }
    }
}

impl GaborExtractor {
    pub(super) fn extract(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        Ok(match &self.selection {
            Some(selection) => self.bank.selected_features(faces, selection)?,
            None => self.bank.features(faces)?,
        })
    }
}
