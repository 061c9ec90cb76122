//! The fitted classifier.

use array_algebra::matmul;
use linfa::traits::PredictInplace;
use ndarray::{Array1, Array2, ArrayBase, ArrayView1, ArrayView2, Axis, Data, Ix2};
use serde::{Deserialize, Serialize, Serializer};

use crate::error::{expect_count, expect_finite, expect_some, expect_within};
use crate::products::{cross_products, distances, squared_lengths};
use crate::{Error, Kernel, Result};

/// A kernel least squares classifier, made by [`KrlsParams::train`](crate::KrlsParams::train).
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Krls {
    parts: Parts,
    basis_lengths: Array1<f64>,
}

impl Krls {
    /// One score a class for each row of `probes`: near 1 for its class and near 0 for the others.
    pub fn score(&self, probes: ArrayView2<f32>) -> Result<Array2<f32>> {
        expect_count("features", probes.ncols(), self.feature_count())?;
        let mut scores = Array2::zeros((probes.nrows(), self.class_count()));
        let batches = probes.axis_chunks_iter(Axis(0), BATCH);
        for (batch, mut scores) in batches.zip(scores.axis_chunks_iter_mut(Axis(0), BATCH)) {
            scores.zip_mut_with(&self.score_batch(batch)?, |score, &value| {
                *score = value as f32
            });
        }
        expect_finite("probes", &scores)?;
        Ok(scores)
    }

    /// The kernel, with its parameters as tuned.
    pub fn kernel(&self) -> Kernel {
        self.parts.kernel
    }

    /// The regulariser, as tuned.
    pub fn lambda(&self) -> f64 {
        self.parts.lambda
    }

    /// How many features a probe must have.
    pub fn feature_count(&self) -> usize {
        self.parts.features
    }

    /// How many scores a probe gets: the largest training label plus one.
    pub fn class_count(&self) -> usize {
        self.parts.classes
    }

    fn score_batch(&self, probes: ArrayView2<f32>) -> Result<Array2<f64>> {
        let Parts {
            kernel,
            scale,
            centre,
            weights,
            ..
        } = &self.parts;
        let basis = as_rows(&self.parts.basis, self.feature_count());
        let mut values = if kernel.is_of_distance() {
            distances(probes, centre, basis, self.basis_lengths.view())?
        } else {
            cross_products(probes, basis)?
        };
        kernel.apply(&mut values, *scale);
        Ok(match weights {
            Some(weights) => matmul(values.view(), as_rows(weights, self.class_count()))?,
            None => values,
        })
    }
}

/// Predicts the class with the highest score.
///
/// linfa's trait has no way to fail, so probes that [`Krls::score`] refuses get `usize::MAX`.
impl<D: Data<Elem = f32>> PredictInplace<ArrayBase<D, Ix2>, Array1<usize>> for Krls {
    fn predict_inplace(&self, probes: &ArrayBase<D, Ix2>, labels: &mut Array1<usize>) {
        let best = |scores: ArrayView1<f32>| {
            (0..scores.len()).fold(0, |best, class| {
                if scores[class] > scores[best] {
                    class
                } else {
                    best
                }
            })
        };
        *labels = match self.score(probes.view()) {
            Ok(scores) => scores.map_axis(Axis(1), best),
            Err(_) => self.default_target(probes),
        };
    }

    fn default_target(&self, probes: &ArrayBase<D, Ix2>) -> Array1<usize> {
        Array1::from_elem(probes.nrows(), usize::MAX)
    }
}

/// Probes scored at once, which bounds the memory that scoring needs.
const BATCH: usize = 256;

/// What a model stores. Matrices are row-major.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub(crate) kernel: Kernel,
    pub(crate) lambda: f64,
    /// What distances or inner products are divided by.
    pub(crate) scale: f64,
    pub(crate) features: usize,
    pub(crate) classes: usize,
    /// The training mean for a kernel of distance, and empty for the others.
    pub(crate) centre: Vec<f32>,
    /// The training samples less the centre or, if there are no weights, one direction a class.
    pub(crate) basis: Vec<f32>,
    pub(crate) weights: Option<Vec<f64>>,
}

impl Serialize for Krls {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.parts.serialize(serializer)
    }
}

impl TryFrom<Parts> for Krls {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        parts.kernel.check()?;
        expect_within("scale", parts.scale, f64::MIN_POSITIVE, f64::MAX)?;
        expect_some("features", parts.features)?;
        expect_some("classes", parts.classes)?;
        let rows = parts.basis.len() / parts.features;
        expect_some("stored samples", rows)?;
        expect_count("stored values", parts.basis.len(), rows * parts.features)?;
        let centre = if parts.kernel.is_of_distance() {
            parts.features
        } else {
            0
        };
        expect_count("values in the centre", parts.centre.len(), centre)?;
        expect_finite("stored means", &parts.centre)?;
        match &parts.weights {
            Some(weights) => {
                expect_count("weights", weights.len(), rows.saturating_mul(parts.classes))?;
                expect_finite("weights", weights)?;
            }
            None => expect_count("directions", rows, parts.classes)?,
        }
        let basis_lengths = squared_lengths(as_rows(&parts.basis, parts.features));
        expect_finite("samples", &basis_lengths)?;
        Ok(Self {
            parts,
            basis_lengths,
        })
    }
}

fn as_rows<T>(values: &[T], width: usize) -> ArrayView2<'_, T> {
    ArrayView2::from_shape((values.len() / width, width), values)
        .expect("the shape fits the values")
}
