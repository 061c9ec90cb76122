//! From rows of features to one score a person.

mod least_squares;

use std::io;

use array_algebra::Samples;
use bytes::Bytes;
use fcm_prune::PruneParams;
use forest::{Forest, ForestParams};
use krls_wdpo::KrlsParams;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::features::Row;
use crate::{Result, Settings};
use least_squares::LeastSquares;

/// How features become one score a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Classifier {
    /// A random forest, ordinary or oblique.
    Forest(ForestParams),
    /// Kernel least squares. Counts of codes are square-rooted first.
    Krls {
        /// The kernel and its tuning.
        params: KrlsParams,
        /// Fuzzy pruning of the training samples, if any.
        pruning: Option<PruneParams>,
    },
}

/// A fitted classifier.
#[derive(Debug)]
pub(crate) enum Scorer {
    Forest(Forest),
    Krls(LeastSquares),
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
            &Self::Krls { params, pruning } => Scorer::Krls(LeastSquares::fit(
                params, pruning, settings, samples, people,
            )?),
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
    pub(crate) fn memory_needed(&self, faces: f64, _people: f64, row: Row) -> f64 {
        match self {
            Self::Forest(_) => faces * row.stored as f64,
            Self::Krls { .. } => 4.0 * faces * row.length as f64 + 48.0 * faces * faces,
        }
    }
}

impl Scorer {
    pub(crate) fn people(&self) -> usize {
        match self {
            Self::Forest(forest) => forest.classes(),
            Self::Krls(krls) => krls.model.class_count(),
        }
    }

    pub(crate) fn score(&self, probes: Samples) -> Result<Array2<f32>> {
        Ok(match self {
            Self::Forest(forest) => forest.score(probes)?,
            Self::Krls(krls) => krls.score(probes)?,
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
            Self::Forest(forest) => postcard::to_stdvec(forest)?,
            Self::Krls(krls) => postcard::to_stdvec(krls)?,
        };
        Ok(out.write_all(&bytes)?)
    }

    pub(crate) fn read(classifier: &Classifier, bytes: Bytes) -> Result<Self> {
        Ok(match classifier {
            Classifier::Forest(_) => Self::Forest(postcard::from_bytes(&bytes)?),
            Classifier::Krls { .. } => Self::Krls(postcard::from_bytes(&bytes)?),
        })
    }
}
