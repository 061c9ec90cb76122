//! Identification when some probes show strangers.

use ndarray::ArrayView2;

use crate::error::{check_finite, check_scores};
use crate::ranking::best;
use crate::{Error, Rate, Result};

/// The trade between naming enrolled people rightly and naming strangers at all.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenSet {
    /// Each stranger's best score, highest first.
    strangers: Vec<f32>,
    /// The score of each enrolled probe whose best-scored person is the right one.
    recognised: Vec<f32>,
    enrolled_probes: usize,
}

impl OpenSet {
    /// Takes scores of probes by people, and whom each probe shows: `None` for a stranger.
    ///
    /// # Errors
    /// If there are no strangers or only strangers, a score is not finite, or the labels do not fit the scores.
    pub fn new(scores: ArrayView2<f32>, truth: &[Option<usize>]) -> Result<Self> {
        check_scores(scores, truth.iter().copied())?;
        let (mut strangers, mut recognised) = (Vec::new(), Vec::new());
        for ((score, named), &shown) in scores.outer_iter().map(best).zip(truth) {
            match shown {
                None => strangers.push(score),
                Some(person) if person == named => recognised.push(score),
                Some(_) => {}
            }
        }
        check_finite(strangers.iter(), "probes of strangers")?;
        strangers.sort_unstable_by(|a, b| b.total_cmp(a));
        match truth.len() - strangers.len() {
            0 => Err(Error::Missing("probes of enrolled people")),
            enrolled_probes => Ok(Self {
                strangers,
                recognised,
                enrolled_probes,
            }),
        }
    }

    /// The enrolled probes named rightly at the lowest threshold that names at most `false_alarms` of the strangers,
    /// a share from 0 to 1.
    pub fn named_at(&self, false_alarms: f64) -> Rate {
        // The nudge keeps 0.29 × 100 from rounding down to 28.
        let allowed = (false_alarms * self.strangers.len() as f64 + 1e-9) as usize;
        let first_refused = self
            .strangers
            .get(allowed)
            .copied()
            .unwrap_or(f32::NEG_INFINITY);
        let hits = self
            .recognised
            .iter()
            .filter(|&&score| score > first_refused)
            .count();
        Rate {
            hits,
            total: self.enrolled_probes,
        }
    }
}
