//! A fitted method.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use face_data::resize;
use face_match::{Explanation, Matcher, Tries};
use ndarray::{Array2, ArrayView2, Axis};

use crate::classifier::Scorer;
use crate::features::{Extractor, with_resized};
use crate::{Error, Pictures, Probes, Result, Settings, pictures};

/// Faces whose features are held at once while scoring.
const BATCH: usize = 128;

/// A fitted method, which gives a face one score a person.
#[derive(Debug)]
pub struct Model {
    settings: Settings,
    extractor: Arc<Extractor>,
    scorer: Scorer,
}

impl Model {
    /// The settings that it was fitted with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of scores a face gets.
    pub fn people(&self) -> usize {
        self.scorer.people()
    }

    /// One row a face and one column a person. Scores are finite, and higher is better.
    pub fn score(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((faces.len(), self.scorer.people()));
        for (faces, mut rows) in faces
            .chunks(BATCH)
            .zip(scores.axis_chunks_iter_mut(Axis(0), BATCH))
        {
            rows.assign(
                &self
                    .scorer
                    .score(self.extractor.extract(faces)?.view(), self.settings.size)?,
            );
        }
        Ok(scores)
    }

    /// The same scores, for probes from the [`Training`](crate::Training) that gave this model.
    pub fn score_probes(&self, probes: &Probes) -> Result<Array2<f32>> {
        if !Arc::ptr_eq(&probes.extractor, &self.extractor) {
            return Err(Error::Unsuitable(
                "these probes come from another training than the model",
            ));
        }
        self.scorer.score(probes.samples.view(), self.settings.size)
    }

    /// The features that the classifier is given, one row a face.
    pub fn features(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        let length = self.settings.row()?.length;
        let needed = (faces.len() as u64).saturating_mul(4 * length as u64);
        crate::memory::ensure_available(needed, faces.len(), self.settings.size)?;
        if self.local().is_some() {
            return with_resized(faces, self.settings.size, |faces| {
                Ok(Matcher::features(faces)?)
            });
        }
        let samples = self.extractor.extract(faces)?;
        let all = 0..samples.view().dim().1;
        Ok(samples.view().block(0..faces.len(), &[all]))
    }

    /// The model for a changed list of photos. `was[i]` is photo `i`'s index in the list that this
    /// model was fitted on, if it was there.
    pub fn update(
        &self,
        faces: &[ArrayView2<u8>],
        people: &[usize],
        was: &[Option<usize>],
    ) -> Result<Self> {
        let Some(local) = self.local() else {
            return self.settings.fit(faces, people);
        };
        self.settings.check_training_set(faces, people)?;
        let local = with_resized(faces, self.settings.size, |faces| {
            Ok(local.update(faces, people, was)?)
        })?;
        let (settings, extractor) = (self.settings.clone(), Arc::clone(&self.extractor));
        Ok(Self::new(settings, extractor, Scorer::Local(local.into())))
    }

    /// Where the votes for `face` came from, if the method can tell.
    pub fn explain(&self, face: ArrayView2<u8>) -> Result<Option<Explanation>> {
        let explain =
            |local: &Matcher| Ok(local.explain(resize(face, self.settings.size)?.view())?);
        self.local().map(explain).transpose()
    }

    /// The score at which a share `false_alarms` of strangers would be named, if the method can tell.
    pub fn threshold(&self, false_alarms: f64) -> Option<f32> {
        self.threshold_for(false_alarms, Tries::One)
    }

    pub(crate) fn threshold_for(&self, false_alarms: f64, tries: Tries) -> Option<f32> {
        self.local()
            .map(|local| local.calibration().threshold(false_alarms, tries))
    }

    /// The training faces that fuzzy pruning deleted as wrongly labelled, by index. Empty for a
    /// method that does not prune.
    pub fn suspects(&self) -> Vec<usize> {
        self.scorer.suspects()
    }

    /// Pictures of the method's filters, and of what they make of `face`.
    pub fn pictures(&self, face: ArrayView2<u8>) -> Result<Vec<Pictures>> {
        pictures::of(&self.extractor, face)
    }

    /// Saves the model.
    pub fn write(&self, out: &mut dyn io::Write) -> Result<()> {
        out.write_all(&postcard::to_stdvec(&self.settings)?)?;
        out.write_all(&self.extractor.to_bytes()?)?;
        self.scorer.write(out)
    }

    /// Loads what [`write`](Self::write) saved.
    pub fn read(bytes: Bytes) -> Result<Self> {
        let (settings, rest) = postcard::take_from_bytes::<Settings>(&bytes)?;
        settings.row()?;
        let (extractor, rest) = Extractor::take_from(&settings, rest)?;
        let scorer = Scorer::read(&settings, bytes.slice_ref(rest))?;
        Ok(Self::new(settings, Arc::new(extractor), scorer))
    }

    fn local(&self) -> Option<&Matcher> {
        match &self.scorer {
            Scorer::Local(local) => Some(local),
            _ => None,
        }
    }

    pub(crate) fn new(settings: Settings, extractor: Arc<Extractor>, scorer: Scorer) -> Self {
        Self {
            settings,
            extractor,
            scorer,
        }
    }
}
