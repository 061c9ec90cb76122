//! Identification when every probe shows an enrolled person.

use ndarray::{ArrayView1, ArrayView2};

use crate::error::check_scores;
use crate::{Rate, Result};

/// Where the right person came for each probe. Of people with equal scores, the later one ranks first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    probes: usize,
    misses: Vec<Miss>,
}

/// A probe whose best-scored person was the wrong one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Miss {
    /// The probe's row.
    pub probe: usize,
    /// Whom it was taken for.
    pub taken_for: usize,
    /// The right person's rank, 2 or more.
    pub rank: usize,
}

impl Ranking {
    /// Ranks scores of probes by people, given whom each probe shows.
    ///
    /// # Errors
    /// If there are no scores, one is not finite, or the labels do not fit them.
    pub fn new(scores: ArrayView2<f32>, truth: &[usize]) -> Result<Self> {
        check_scores(scores, truth.iter().copied().map(Some))?;
        let rows = scores.outer_iter().zip(truth).enumerate();
        let misses = rows.filter_map(|(probe, (row, &person))| {
            let ahead = row
                .iter()
                .zip(0..)
                .filter(|&(&score, other)| (score, other) > (row[person], person));
            let rank = 1 + ahead.count();
            (rank > 1).then(|| Miss {
                probe,
                taken_for: best(row).1,
                rank,
            })
        });
        Ok(Self {
            probes: truth.len(),
            misses: misses.collect(),
        })
    }

    /// Appends the probes of another run, numbering them on from this one's.
    pub fn append(&mut self, other: &Self) {
        let renumbered = other.misses.iter().map(|&miss| Miss {
            probe: self.probes + miss.probe,
            ..miss
        });
        self.misses.extend(renumbered);
        self.probes += other.probes;
    }

    /// The probes whose person is among the best `rank`. Rank 1 gives the accuracy.
    pub fn rate(&self, rank: usize) -> Rate {
        let beyond = self.misses.iter().filter(|miss| miss.rank > rank).count();
        let hits = if rank == 0 { 0 } else { self.probes - beyond };
        Rate {
            hits,
            total: self.probes,
        }
    }

    /// The cumulative match curve: each rank up to `last_rank`, with its rate in percent.
    pub fn cumulative_match(&self, last_rank: usize) -> Vec<(f64, f64)> {
        (1..=last_rank)
            .map(|rank| (rank as f64, self.rate(rank).percent()))
            .collect()
    }

    /// The probes that were taken for someone else, in order.
    pub fn misses(&self) -> &[Miss] {
        &self.misses
    }
}

/// The highest of a probe's scores, and whose it is.
pub(crate) fn best(row: ArrayView1<f32>) -> (f32, usize) {
    let scored = row.iter().copied().zip(0..);
    scored.fold((f32::NEG_INFINITY, 0), |best, next| {
        if next > best { next } else { best }
    })
}
