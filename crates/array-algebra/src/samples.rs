//! A table of samples in any of three forms, so that wide counts need never become floats at once.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut1, Axis, s};
use serde::{Deserialize, Serialize};

/// Borrowed samples, one a row.
#[derive(Debug, Clone, Copy)]
pub enum Samples<'a> {
    /// Dense counts or pixels.
    Bytes(ArrayView2<'a, u8>),
    /// Dense real values.
    Reals(ArrayView2<'a, f32>),
    /// Counts that are mostly zero.
    Sparse(&'a SparseCounts),
}

/// Samples that a model keeps, in the form in which they came.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum OwnedSamples {
    /// Dense counts or pixels.
    Bytes(Array2<u8>),
    /// Dense real values.
    Reals(Array2<f32>),
    /// Counts that are mostly zero.
    Sparse(SparseCounts),
}

/// Rows of counts, without their zeros.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SparseCounts {
    /// The length of a row with its zeros.
    pub features: usize,
    /// One a sample.
    pub rows: Vec<SparseRow>,
}

/// The counts of one sample that are not zero.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SparseRow {
    /// Which features are listed, in rising order.
    pub indices: Vec<u32>,
    /// The count of each.
    pub counts: Vec<u16>,
}

/// Why samples or their labels cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SamplesError {
    #[error("there are no samples, where at least 1 is needed")]
    Empty,
    #[error("samples have {0} features, where 1 to {MAX_FEATURES} are allowed")]
    Features(usize),
    #[error("samples have {found} features, where the model takes {expected}")]
    Width { found: usize, expected: usize },
    #[error(
        "feature {feature} of sample {sample} is {value}, where only finite values within ±{MAX_VALUE:e} are allowed"
    )]
    Value {
        sample: usize,
        feature: usize,
        value: f32,
    },
    #[error(
        "sparse sample {sample} must list rising indices below {features}, with one count each"
    )]
    SparseRow { sample: usize, features: usize },
    #[error("there are {labels} labels for {samples} samples, where each sample needs one")]
    Labels { labels: usize, samples: usize },
    #[error("a label is {0}, where labels below {MAX_CLASSES} are allowed")]
    Label(usize),
}

/// Labels lie below this.
pub const MAX_CLASSES: usize = 1 << 20;
const MAX_FEATURES: usize = 1 << 26;
/// Sums of squares of such values still fit an `f32`.
const MAX_VALUE: f32 = 1e12;

impl Samples<'_> {
    /// The numbers of samples and of features.
    pub fn dim(&self) -> (usize, usize) {
        match self {
            Self::Bytes(values) => values.dim(),
            Self::Reals(values) => values.dim(),
            Self::Sparse(counts) => (counts.rows.len(), counts.features),
        }
    }

    /// Checks that the samples are well formed and `expected` features wide.
    pub fn check(&self, expected: usize) -> Result<(), SamplesError> {
        let found = self.dim().1;
        if !(1..=MAX_FEATURES).contains(&found) {
            return Err(SamplesError::Features(found));
        }
        if found != expected {
            return Err(SamplesError::Width { found, expected });
        }
        let is_allowed = |value: f32| value.abs() <= MAX_VALUE;
        let fault = match self {
            Self::Bytes(_) => None,
            // The pass with no early exit is vectorised.
            Self::Reals(values) if values.fold(true, |all, &value| all & is_allowed(value)) => None,
            Self::Reals(values) => values
                .indexed_iter()
                .find(|(_, value)| !is_allowed(**value))
                .map(|((sample, feature), &value)| SamplesError::Value {
                    sample,
                    feature,
                    value,
                }),
            Self::Sparse(counts) => (counts.rows.iter())
                .position(|row| !row.is_well_formed(found))
                .map(|sample| SamplesError::SparseRow {
                    sample,
                    features: found,
                }),
        };
        fault.map_or(Ok(()), Err)
    }

    /// Checks a training set and returns its number of classes: the largest label plus one.
    pub fn check_labelled(&self, labels: &[usize]) -> Result<usize, SamplesError> {
        let (samples, features) = self.dim();
        if labels.len() != samples {
            return Err(SamplesError::Labels {
                labels: labels.len(),
                samples,
            });
        }
        let &largest = labels.iter().max().ok_or(SamplesError::Empty)?;
        if largest >= MAX_CLASSES {
            return Err(SamplesError::Label(largest));
        }
        self.check(features).map(|()| largest + 1)
    }

    /// One entry. Panics outside the table, as indexing does.
    #[inline]
    pub fn value(&self, sample: usize, feature: usize) -> f32 {
        match self {
            Self::Bytes(values) => values[(sample, feature)].into(),
            Self::Reals(values) => values[(sample, feature)],
            Self::Sparse(counts) => {
                let row = &counts.rows[sample];
                let found = row.indices.binary_search(&(feature as u32));
                found.map_or(0.0, |at| row.counts[at].into())
            }
        }
    }

    /// Some rows as floats, with the given spans of features side by side. Panics outside the
    /// table, as slicing does.
    pub fn block(&self, rows: Range<usize>, spans: &[Range<usize>]) -> Array2<f32> {
        let mut block = Array2::zeros((rows.len(), spans.iter().map(Range::len).sum()));
        for (sample, mut rest) in rows.zip(block.rows_mut()) {
            for span in spans {
                let part;
                (part, rest) = rest.split_at(Axis(0), span.len());
                self.write_span(sample, span.clone(), part);
            }
        }
        block
    }

    /// A copy of the listed rows. Panics outside the table, as indexing does.
    pub fn select(&self, rows: &[usize]) -> OwnedSamples {
        match self {
            Self::Bytes(values) => OwnedSamples::Bytes(values.select(Axis(0), rows)),
            Self::Reals(values) => OwnedSamples::Reals(values.select(Axis(0), rows)),
            Self::Sparse(counts) => OwnedSamples::Sparse(SparseCounts {
                features: counts.features,
                rows: rows.iter().map(|&row| counts.rows[row].clone()).collect(),
            }),
        }
    }

    fn write_span(&self, sample: usize, span: Range<usize>, mut zeros: ArrayViewMut1<f32>) {
        match self {
            Self::Bytes(values) => {
                zeros.zip_mut_with(&values.slice(s![sample, span]), |out, &byte| {
                    *out = byte.into()
                });
            }
            Self::Reals(values) => zeros.assign(&values.slice(s![sample, span])),
            Self::Sparse(counts) => {
                let row = &counts.rows[sample];
                let first = row
                    .indices
                    .partition_point(|&index| (index as usize) < span.start);
                let entries = row.indices[first..].iter().zip(&row.counts[first..]);
                for (&index, &count) in
                    entries.take_while(|(index, _)| (**index as usize) < span.end)
                {
                    zeros[index as usize - span.start] = count.into();
                }
            }
        }
    }
}

impl OwnedSamples {
    /// Borrows the samples.
    pub fn view(&self) -> Samples<'_> {
        match self {
            Self::Bytes(values) => Samples::Bytes(values.view()),
            Self::Reals(values) => Samples::Reals(values.view()),
            Self::Sparse(counts) => Samples::Sparse(counts),
        }
    }
}

impl SparseRow {
    fn is_well_formed(&self, features: usize) -> bool {
        self.indices.len() == self.counts.len()
            && self.indices.is_sorted_by(|earlier, later| earlier < later)
            && self
                .indices
                .last()
                .is_none_or(|&last| (last as usize) < features)
    }
}

impl<Count: Into<u16>> FromIterator<Count> for SparseRow {
    /// Keeps the counts of a dense row that are not zero.
    fn from_iter<Dense: IntoIterator<Item = Count>>(dense: Dense) -> Self {
        let entries = (0..).zip(dense.into_iter().map(Into::<u16>::into));
        let (indices, counts) = entries.filter(|&(_, count): &(u32, u16)| count > 0).unzip();
        Self { indices, counts }
    }
}

impl<'a> From<ArrayView2<'a, u8>> for Samples<'a> {
    fn from(values: ArrayView2<'a, u8>) -> Self {
        Self::Bytes(values)
    }
}

impl<'a> From<ArrayView2<'a, f32>> for Samples<'a> {
    fn from(values: ArrayView2<'a, f32>) -> Self {
        Self::Reals(values)
    }
}

impl<'a> From<&'a SparseCounts> for Samples<'a> {
    fn from(counts: &'a SparseCounts) -> Self {
        Self::Sparse(counts)
    }
}

/// The column of each row's highest score; the first, where several tie.
pub fn best_columns(scores: ArrayView2<f32>) -> Vec<usize> {
    let best = |row: ndarray::ArrayView1<f32>| {
        let columns = (0..row.len()).rev();
        columns
            .max_by(|&one, &other| row[one].total_cmp(&row[other]))
            .unwrap_or(0)
    };
    scores.rows().into_iter().map(best).collect()
}
