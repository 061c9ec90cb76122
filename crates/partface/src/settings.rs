//! Everything that decides a fit.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::features::Row;
use crate::memory::ensure_available;
use crate::training::count;
use crate::{Classifier, Error, Features, LocalSettings, Model, Result, Size, Training};

pub(crate) const MAX_SIDE: usize = 2048;

/// A method's settings, with nothing left to defaults. Get them from
/// [`Method::settings`](crate::Method::settings), and change any before fitting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The working size. Faces of any size are resized to it, and it replaces the shape inside
    /// `classifier`.
    pub size: Size,
    /// The seed of every random choice. It replaces the seeds inside `classifier`.
    pub seed: u64,
    /// How a face becomes numbers.
    pub features: Features,
    /// How those numbers become one score a person.
    pub classifier: Classifier,
}

impl Settings {
    /// Learns from `faces`, where face `i` shows person `people[i]`.
    ///
    /// A fit that would not fit in memory is refused before it starts.
    pub fn fit(&self, faces: &[ArrayView2<u8>], people: &[usize]) -> Result<Model> {
        Training::new(self, faces, people)?.fit(self)
    }

    /// Whether one [`Training`] serves both settings.
    pub fn shares_features_with(&self, other: &Self) -> bool {
        self.size == other.size && self.features == other.features
    }

    /// Roughly the most bytes that fitting so many `faces` of so many `people` holds at once.
    pub fn memory_needed(&self, faces: usize, people: usize) -> Result<u64> {
        let row = self.row()?;
        let resized = self.size.pixels() as f64;
        let features = faces as f64 * (resized + row.bytes);
        Ok((features
            + self
                .classifier
                .memory_needed(faces as f64, people as f64, row)) as u64)
    }

    /// Checks that each face has a label, and that a fit has room.
    pub(crate) fn check_training_set(
        &self,
        faces: &[ArrayView2<u8>],
        people: &[usize],
    ) -> Result<()> {
        if faces.len() != people.len() {
            return Err(Error::Labels {
                faces: faces.len(),
                people: people.len(),
            });
        }
        let needed = self.memory_needed(faces.len(), count(people)?)?;
        ensure_available(needed, faces.len(), self.size)
    }

    /// Checks the size and the features, and says what they give.
    pub(crate) fn row(&self) -> Result<Row> {
        let sides = [self.size.width, self.size.height];
        if !sides.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::WorkingSize(self.size));
        }
        self.features.row(self.size)
    }
}

impl From<LocalSettings> for Settings {
    fn from(local: LocalSettings) -> Self {
        Self {
            size: face_match::SIZE,
            seed: 0,
            features: Features::Pixels,
            classifier: Classifier::Local(local),
        }
    }
}
