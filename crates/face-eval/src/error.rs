//! Scores that cannot be measured.

use ndarray::ArrayView2;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why scores cannot be measured.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing of a kind that the measure needs.
    #[error("there are no {0}, and at least one is needed")]
    Missing(&'static str),
    /// The scores and the labels are of different probes.
    #[error("{rows} rows of scores came with {labels} labels; each probe needs one of each")]
    LabelCount {
        /// The rows of scores.
        rows: usize,
        /// The labels.
        labels: usize,
    },
    /// A label has no column of scores.
    #[error(
        "a probe shows person {label}, but labels must be below {people}, the number of columns"
    )]
    UnknownPerson {
        /// The label.
        label: usize,
        /// The columns of scores.
        people: usize,
    },
    /// A score is NaN or infinite.
    #[error("a score is {0}, but scores must be finite")]
    NotFinite(f32),
}

/// Passes if there are finite scores, with a label a row and a column for each labelled person.
pub(crate) fn check_scores(
    scores: ArrayView2<f32>,
    truth: impl ExactSizeIterator<Item = Option<usize>>,
) -> Result<()> {
    let (rows, people) = scores.dim();
    if rows != truth.len() {
        return Err(Error::LabelCount {
            rows,
            labels: truth.len(),
        });
    }
    check_finite(scores.iter(), "scores")?;
    let unknown = truth.flatten().find(|&label| label >= people);
    unknown.map_or(Ok(()), |label| Err(Error::UnknownPerson { label, people }))
}

/// Passes if there is at least one of the scores called `kind`, and all are finite.
pub(crate) fn check_finite<'a>(
    mut scores: impl ExactSizeIterator<Item = &'a f32>,
    kind: &'static str,
) -> Result<()> {
    if scores.len() == 0 {
        return Err(Error::Missing(kind));
    }
    scores
        .find(|score| !score.is_finite())
        .map_or(Ok(()), |&score| Err(Error::NotFinite(score)))
}
