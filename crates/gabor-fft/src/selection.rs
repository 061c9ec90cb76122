//! Keeping the features with the best signal-to-noise ratio.

use linfa::DatasetBase;
use linfa::traits::{Fit, Transformer};
use ndarray::{Array1, Array2, ArrayBase, ArrayView1, ArrayView2, Data, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{expect_count, expect_within};
use crate::{Error, Result, signal_to_noise};

/// How many features to select.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SelectionParams {
    /// From 1 to the number of features. The paper keeps 80,000.
    pub keep: usize,
}

impl SelectionParams {
    /// Chooses the features with the highest [`signal_to_noise`]; of equals, the earlier.
    pub fn train(&self, samples: ArrayView2<f32>, labels: &[usize]) -> Result<Selection> {
        let scores = signal_to_noise(samples, labels)?;
        let feature_count = scores.len();
        expect_within("keep", self.keep as f64, 1.0, feature_count as f64)?;
        let mut indices: Vec<usize> = (0..feature_count).collect();
        indices.select_nth_unstable_by(self.keep - 1, |&a, &b| {
            scores[b].total_cmp(&scores[a]).then(a.cmp(&b))
        });
        indices.truncate(self.keep);
        indices.sort_unstable();
        Ok(Selection(Chosen {
            feature_count,
            indices,
        }))
    }
}

/// The features that [`SelectionParams::train`] chose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Chosen")]
pub struct Selection(Chosen);

impl Selection {
    /// The chosen columns of `samples`.
    pub fn apply(&self, samples: ArrayView2<f32>) -> Result<Array2<f32>> {
        expect_count("features", samples.ncols(), self.feature_count())?;
        let width = self.indices().len();
        let mut selected = Array2::zeros((samples.nrows(), width));
        let values = selected.as_slice_mut().expect("a new array is contiguous");
        let rows = values.par_chunks_mut(width).enumerate();
        rows.for_each(|(sample, row)| self.gather(samples.row(sample), row));
        Ok(selected)
    }

    /// The chosen columns, in ascending order.
    pub fn indices(&self) -> &[usize] {
        &self.0.indices
    }

    /// How many features they were chosen from.
    pub fn feature_count(&self) -> usize {
        self.0.feature_count
    }

    pub(crate) fn gather(&self, all: ArrayView1<f32>, selected: &mut [f32]) {
        for (value, &index) in selected.iter_mut().zip(self.indices()) {
            *value = all[index];
        }
    }
}

impl<D: Data<Elem = f32>> Fit<ArrayBase<D, Ix2>, Array1<usize>, Error> for SelectionParams {
    type Object = Selection;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, Array1<usize>>) -> Result<Selection> {
        self.train(dataset.records.view(), &dataset.targets.to_vec())
    }
}

impl<D: Data<Elem = f32>> Transformer<&ArrayBase<D, Ix2>, Result<Array2<f32>>> for Selection {
    fn transform(&self, samples: &ArrayBase<D, Ix2>) -> Result<Array2<f32>> {
        self.apply(samples.view())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Chosen {
    feature_count: usize,
    indices: Vec<usize>,
}

impl TryFrom<Chosen> for Selection {
    type Error = Error;

    fn try_from(chosen: Chosen) -> Result<Self> {
        let is_within = chosen
            .indices
            .last()
            .is_some_and(|&last| last < chosen.feature_count);
        if is_within && chosen.indices.is_sorted_by(|a, b| a < b) {
            return Ok(Self(chosen));
        }
        Err(Error::DamagedSelection(chosen.feature_count))
    }
}
