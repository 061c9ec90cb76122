//! One interface over all the classifiers.

use array_algebra::{Samples, best_columns};
use linfa::DatasetBase;
use linfa::dataset::AsSingleTargets;
use linfa::traits::{Fit, Predict};
use ndarray::{Array1, Array2, ArrayBase, ArrayView2, Axis, Data, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::chi_square::ChiSquare;
use crate::labels::Labels;
use crate::regression::Regression;
use crate::subspace::Subspace;
use crate::svm::Svm;
use crate::{Error, IcaParams, Lasso, LdaParams, NnaodlParams, PcaParams, Result, SvmParams};

/// A classifier and its settings, which fitting checks first.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Baseline {
    /// Eigenfaces. The score is minus the distance to the class's nearest sample.
    Pca(PcaParams),
    /// Fisherfaces. The score is the cosine with the class's nearest sample.
    Lda(LdaParams),
    /// Independent components. The score is the cosine with the class's nearest sample.
    Ica(IcaParams),
    /// Linear support vector machines, one a class. The score is the margin.
    Svm(SvmParams),
    /// Nearest neighbour of counts. The score is −Σ (a − b)² / (a + b) over Σ (a + b).
    ChiSquare,
    /// Sparse representation. The score is minus the length of the class's residual.
    Src(Lasso),
    /// Sparse representation in which all classes share their variation about their means.
    Esrc(Lasso),
    /// Nuclear-norm regression with error images: a stand-in for NNAODL, scored as `Src` is.
    Nnaodl(NnaodlParams),
}

/// A fitted classifier.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Model(Parts);

impl Baseline {
    /// Fits to bytes, real values or sparse counts, with one label a row.
    pub fn fit_samples<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        labels: &[usize],
    ) -> Result<Model> {
        Model::fit(self, samples.into(), labels)
    }
}

impl Model {
    /// One score a class for each probe. Higher is better.
    pub fn score<'a>(&self, probes: impl Into<Samples<'a>>) -> Result<Array2<f32>> {
        self.score_samples(probes.into())
    }

    /// The class with the highest score, for each probe.
    pub fn classify<'a>(&self, probes: impl Into<Samples<'a>>) -> Result<Vec<usize>> {
        Ok(best_columns(self.score(probes)?.view()))
    }

    /// For `Pca`, `Lda` and `Ica`, the directions on which samples are projected, one a row.
    pub fn components(&self) -> Option<ArrayView2<'_, f32>> {
        match &self.0.fitted {
            Fitted::Subspace(subspace) => Some(subspace.basis.view()),
            _ => None,
        }
    }

    /// The number of scores a probe: the largest label plus one.
    pub fn classes(&self) -> usize {
        self.0.labels.columns()
    }

    fn fit(baseline: &Baseline, samples: Samples, labels: &[usize]) -> Result<Self> {
        samples.check_labelled(labels)?;
        let labels = Labels::new(labels);
        let fitted = match baseline {
            Baseline::Pca(params) => Fitted::Subspace(params.fit(samples)?),
            Baseline::Lda(params) => Fitted::Subspace(params.fit(samples, &labels)?),
            Baseline::Ica(params) => Fitted::Subspace(params.fit(samples)?),
            Baseline::Svm(params) => Fitted::Svm(params.fit(samples, &labels)?),
            Baseline::ChiSquare => Fitted::ChiSquare(ChiSquare::fit(samples)?),
            Baseline::Src(lasso) => Fitted::Regression(Regression::src(lasso, samples)?),
            Baseline::Esrc(lasso) => Fitted::Regression(Regression::esrc(lasso, samples, &labels)?),
            Baseline::Nnaodl(params) => {
                Fitted::Regression(Regression::nnaodl(params, samples, &labels)?)
            }
        };
        Ok(Self(Parts {
            features: samples.dim().1,
            labels,
            fitted,
        }))
    }

    fn score_samples(&self, probes: Samples) -> Result<Array2<f32>> {
        /// How many probes one thread scores together.
        const BATCH: usize = 64;
        let Parts {
            features,
            labels,
            fitted,
        } = &self.0;
        probes.check(*features)?;
        let mut scores = Array2::zeros((probes.dim().0, labels.columns()));
        let batches: Vec<_> = scores.axis_chunks_iter_mut(Axis(0), BATCH).collect();
        batches
            .into_par_iter()
            .enumerate()
            .with_max_len(1)
            .try_for_each(|(batch, mut scores)| {
                let rows = batch * BATCH..batch * BATCH + scores.nrows();
                scores.assign(&labels.spread(match fitted {
                    Fitted::Subspace(model) => {
                        labels.best_of_each(model.closeness(probes, rows)?.view())
                    }
                    Fitted::ChiSquare(model) => {
                        labels.best_of_each(model.closeness(probes, rows)?.view())
                    }
                    Fitted::Svm(model) => model.margins(probes, rows)?,
                    Fitted::Regression(model) => model.score(probes, rows, labels)?,
                }));
                let is_finite = scores.fold(true, |all, score| all & score.is_finite());
                is_finite.then_some(()).ok_or(Error::Overflow)
            })?;
        Ok(scores)
    }
}

impl<Values: Data, Targets: AsSingleTargets<Elem = usize>>
    Fit<ArrayBase<Values, Ix2>, Targets, Error> for Baseline
where
    for<'a> Samples<'a>: From<ArrayView2<'a, Values::Elem>>,
{
    type Object = Model;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<Values, Ix2>, Targets>) -> Result<Model> {
        self.fit_samples(
            dataset.records.view(),
            &dataset.targets.as_single_targets().to_vec(),
        )
    }
}

impl<Values: Data> Predict<&ArrayBase<Values, Ix2>, Result<Array1<usize>>> for Model
where
    for<'a> Samples<'a>: From<ArrayView2<'a, Values::Elem>>,
{
    fn predict(&self, probes: &ArrayBase<Values, Ix2>) -> Result<Array1<usize>> {
        self.classify(probes.view()).map(Array1::from)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Parts {
    features: usize,
    labels: Labels,
    fitted: Fitted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Fitted {
    Subspace(Subspace),
    Svm(Svm),
    ChiSquare(ChiSquare),
    Regression(Box<Regression>),
}

impl TryFrom<Parts> for Model {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        let (features, samples) = (parts.features, parts.labels.of_sample.len());
        let is_sound = parts.labels.is_sound()
            && features > 0
            && match &parts.fitted {
                Fitted::Subspace(model) => model.is_sound(samples, features),
                Fitted::Svm(model) => model.is_sound(parts.labels.classes(), features),
                Fitted::ChiSquare(model) => model.is_sound(samples, features),
                Fitted::Regression(model) => model.is_sound(samples, features),
            };
        is_sound.then_some(Self(parts)).ok_or(Error::Damaged)
    }
}
