//! Fitting in two steps, so that methods with the same features compute them once.

use std::sync::Arc;

use array_algebra::OwnedSamples;
use ndarray::ArrayView2;

use crate::features::Extractor;
use crate::memory::ensure_available;
use crate::{Error, Model, Result, Settings};

/// The learned feature extractor and the features of the training faces.
#[derive(Debug)]
pub struct Training {
    settings: Settings,
    extractor: Arc<Extractor>,
    samples: OwnedSamples,
    people: Vec<usize>,
}

/// The features of some probes, for [`Model::score_probes`].
#[derive(Debug)]
pub struct Probes {
    pub(crate) extractor: Arc<Extractor>,
    pub(crate) samples: OwnedSamples,
}

impl Training {
    /// Learns the features that `settings` name, and extracts them from `faces`.
    pub fn new(settings: &Settings, faces: &[ArrayView2<u8>], people: &[usize]) -> Result<Self> {
        settings.check_training_set(faces, people)?;
        let (extractor, samples) = Extractor::fit(settings, faces, people)?;
        let (settings, extractor) = (settings.clone(), Arc::new(extractor));
        Ok(Self {
            settings,
            extractor,
            samples,
            people: people.to_vec(),
        })
    }

    /// Fits the classifier of `settings`, which must [share](Settings::shares_features_with) these
    /// features. The model is the one that [`Settings::fit`] gives.
    pub fn fit(&self, settings: &Settings) -> Result<Model> {
        if !settings.shares_features_with(&self.settings) {
            return Err(Error::Unsuitable(
                "these settings name other features than the training's",
            ));
        }
        let (faces, row) = (self.people.len(), settings.row()?);
        let people = count(&self.people)?;
        let needed = settings
            .classifier
            .memory_needed(faces as f64, people as f64, row);
        ensure_available(needed as u64, faces, settings.size)?;
        let scorer = settings
            .classifier
            .fit(settings, self.samples.view(), &self.people)?;
        Ok(Model::new(
            settings.clone(),
            Arc::clone(&self.extractor),
            scorer,
        ))
    }

    /// Extracts the features of `faces`, for any model fitted from this training.
    pub fn probes(&self, faces: &[ArrayView2<u8>]) -> Result<Probes> {
        let samples = self.extractor.extract(faces)?;
        Ok(Probes {
            extractor: Arc::clone(&self.extractor),
            samples,
        })
    }
}

/// The number of people that labels from 0 up stand for.
pub(crate) fn count(people: &[usize]) -> Result<usize> {
    Ok(people.iter().max().ok_or(Error::NoFaces)?.saturating_add(1))
}
