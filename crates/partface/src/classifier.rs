//! From rows of features to one score a person.

mod least_squares;

use std::io;

use array_algebra::Samples;
use bytes::Bytes;
use face_baselines::Baseline;
use face_match::{Calibration, LocalSettings, Matcher};
use fcm_prune::PruneParams;
use forest::{Forest, ForestParams, Splits};
use krls_wdpo::KrlsParams;
use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::features::Row;
use crate::{Error, Result, Settings, Size};
use least_squares::LeastSquares;

/// How features become one score a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Classifier {
    /// One of the papers' comparison classifiers.
    Baseline(Baseline),
    /// A random forest, ordinary or oblique.
    Forest(ForestParams),
    /// Kernel least squares. Counts of codes are square-rooted first.
    Krls {
        /// The kernel and its tuning.
        params: KrlsParams,
        /// Fuzzy pruning of the training samples, if any.
        pruning: Option<PruneParams>,
    },
    /// Regions of the face that vote. It takes [`Features::Pixels`](crate::Features::Pixels).
    Local(LocalSettings),
}

/// A fitted classifier.
#[derive(Debug)]
pub(crate) enum Scorer {
    Baseline(face_baselines::Model),
    Forest(Forest),
    Krls(LeastSquares),
    Local(Box<Matcher>),
}

impl Classifier {
    pub(crate) fn fit(
        &self,
        settings: &Settings,
        samples: Samples,
        people: &[usize],
    ) -> Result<Scorer> {
        let seed = settings.seed;
        Ok(match self {
            &Self::Local(local) => {
                let faces = faces_in(samples, settings.size)?;
                Scorer::Local(Matcher::fit(local, Calibration::shipped(), &faces, people)?.into())
            }
            &Self::Krls { params, pruning } => Scorer::Krls(LeastSquares::fit(
                params, pruning, settings, samples, people,
            )?),
            &Self::Baseline(mut baseline) => {
                if let Baseline::Nnaodl(params) = &mut baseline {
                    params.shape = settings.size.shape();
                }
                Scorer::Baseline(baseline.fit_samples(samples, people)?)
            }
            Self::Forest(params) => Scorer::Forest(
                ForestParams {
                    seed,
                    ..params.clone()
                }
                .fit_samples(samples, people)?,
            ),
        })
    }

    /// Roughly the bytes that a fit needs beside the features.
    pub(crate) fn memory_needed(&self, faces: f64, people: f64, row: Row) -> f64 {
        match self {
            Self::Baseline(Baseline::ChiSquare) => 6.0 * faces * row.stored as f64,
            Self::Baseline(Baseline::Svm(_)) => {
                4.0 * people * row.length as f64 + 12.0 * faces * faces
            }
            Self::Baseline(Baseline::Pca(_) | Baseline::Lda(_) | Baseline::Ica(_)) => {
                12.0 * faces * row.length as f64
            }
            Self::Baseline(_) => 80.0 * faces * row.length as f64,
            Self::Forest(ForestParams {
                splits: Splits::Oblique(oblique),
                ..
            }) => {
                let gram = 4.0 * faces.min(2048.0).powi(2);
                faces * row.bytes
                    + gram * (oblique.groups as f64 + 6.0 * rayon::current_num_threads() as f64)
            }
            Self::Local(_) => Matcher::memory_needed(faces, people),
            Self::Forest(_) => faces * row.bytes,
            Self::Krls { .. } => 4.0 * faces * row.length as f64 + 48.0 * faces * faces,
        }
    }
}

impl Scorer {
    pub(crate) fn people(&self) -> usize {
        match self {
            Self::Baseline(model) => model.classes(),
            Self::Forest(forest) => forest.classes(),
            Self::Krls(krls) => krls.model.class_count(),
            Self::Local(local) => local.labels(),
        }
    }

    pub(crate) fn score(&self, probes: Samples, size: Size) -> Result<Array2<f32>> {
        Ok(match self {
            Self::Baseline(model) => model.score(probes)?,
            Self::Forest(forest) => forest.score(probes)?,
            Self::Krls(krls) => krls.score(probes)?,
            Self::Local(model) => model.score(&faces_in(probes, size)?)?,
        })
    }

    pub(crate) fn suspects(&self) -> Vec<usize> {
        match self {
            Self::Krls(krls) => krls.deleted.clone(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn write(&self, out: &mut dyn io::Write) -> Result<()> {
        let bytes = match self {
            Self::Baseline(model) => postcard::to_stdvec(model)?,
            Self::Forest(forest) => postcard::to_stdvec(forest)?,
            Self::Krls(krls) => postcard::to_stdvec(krls)?,
            Self::Local(local) => return Ok(local.write(out)?),
        };
        Ok(out.write_all(&bytes)?)
    }

    pub(crate) fn read(settings: &Settings, bytes: Bytes) -> Result<Self> {
        Ok(match settings.classifier {
            Classifier::Local(local) => Self::Local(Matcher::read(local, &bytes)?.into()),
            Classifier::Baseline(_) => Self::Baseline(postcard::from_bytes(&bytes)?),
            Classifier::Forest(_) => Self::Forest(postcard::from_bytes(&bytes)?),
            Classifier::Krls { .. } => Self::Krls(postcard::from_bytes(&bytes)?),
        })
    }
}

/// The faces that rows of pixels stand for.
fn faces_in(samples: Samples<'_>, size: Size) -> Result<Vec<ArrayView2<'_, u8>>> {
    let faces = match samples {
        Samples::Bytes(rows) => (0..rows.nrows())
            .map(|row| {
                rows.index_axis_move(Axis(0), row)
                    .into_shape_with_order(size.shape())
                    .ok()
            })
            .collect(),
        _ => None,
    };
    faces.ok_or(Error::Unsuitable("local-krls takes pixels as its features"))
}
