//! Finding photos that seem to be filed under the wrong person.

use ndarray::ArrayView2;

use crate::{Method, Result};

/// A photo that seems to show somebody else than its label says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suspect {
    /// The photo's place in the list.
    pub photo: usize,
    /// The other person whom it resembles most.
    pub resembles: usize,
}

/// The photos that the fuzzy pruning of `fourier-gabor-fcm` deletes, where face `i` is filed under `people[i]`.
pub fn suspects(faces: &[ArrayView2<u8>], people: &[usize]) -> Result<Vec<Suspect>> {
    let model = Method::named("fourier-gabor-fcm")?
        .settings(faces, people, 0)
        .fit(faces, people)?;
    let photos = model.suspects();
    let scores = model.score(&photos.iter().map(|&photo| faces[photo]).collect::<Vec<_>>())?;
    let suspects = photos
        .into_iter()
        .zip(scores.rows())
        .filter_map(|(photo, scores)| {
            let others = scores
                .indexed_iter()
                .filter(|&(person, _)| person != people[photo]);
            others
                .max_by(|a, b| a.1.total_cmp(b.1))
                .map(|(resembles, _)| Suspect { photo, resembles })
        });
    Ok(suspects.collect())
}
