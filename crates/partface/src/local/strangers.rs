//! The scale of scores, and the score that a stranger seldom reaches.
//!
//! Totals of votes depend on light, pose and cover. Their ratios hardly do: a stranger's best match
//! is about as good as the next few, in any gallery. So a score is a total as a multiple of the
//! runners-up's, and one curve of thresholds serves all galleries.

use ndarray::{Array2, ArrayView1};

use super::LocalModel;
use super::cells::blur;
use super::scoring::Evidence;
use crate::Result;

/// The number of runners-up whose mean total is the unit.
const RUNNERS_UP: usize = 3;
/// The total of one more, imagined, runner-up: all that a gallery of one person has.
const IMAGINED_TOTAL: f32 = 8.0;
/// The least unit, which keeps a face without any votes from standing out.
const LEAST_UNIT: f32 = 4.0;
/// The share of the texture's votes that counts towards a name.
const TEXTURE_SHARE: f32 = 0.25;
/// Two exposures are not this similar anywhere. Such cells are the same pixels, pasted into both.
const COPIED: f32 = 0.85;
/// A face with less than this share left, beside what is copied or flat, is a copy as a whole.
const LEAST_REMAINDER: f32 = 0.15;
/// For some numbers of people, the score that at most 1% of strangers reach.
const THRESHOLDS: [(f64, f64); 5] = [
    (1.0, 2.1),
    (2.0, 3.2),
    (10.0, 3.7),
    (40.0, 3.7),
    (200.0, 2.7),
];

impl LocalModel {
    /// The score that a share `false_alarms` of strangers reach, at most.
    pub(crate) fn threshold(&self, false_alarms: f64) -> f32 {
        let people = self.people.len() as f64;
        let along = |[(fewer, from), (more, to)]: [(f64, f64); 2]| {
            (people < more)
                .then(|| from + (to - from) * (people / fewer).ln() / (more / fewer).ln())
        };
        let at_one_percent = THRESHOLDS.array_windows().copied().find_map(along);
        let at_one_percent = at_one_percent.unwrap_or(THRESHOLDS[THRESHOLDS.len() - 1].1);
        // The logarithm of a stranger's score has about a Weibull tail.
        let rarity = false_alarms.clamp(f64::MIN_POSITIVE, 1.0).log(0.01);
        at_one_percent.powf(rarity.powf(0.75)).min(f32::MAX.into()) as f32
    }
}

impl Evidence {
    /// The score that a total of 1 makes, so that the leader's score is how far it stands out.
    ///
    /// Look-alikes share their texture more than their codes, so texture counts for less here than in
    /// the ranking. And where part of the face is a copy of part of an enrolled photo, as with a mask
    /// pasted on both, only the codes of the rest of the face count.
    pub(super) fn score_unit(&self) -> Result<f32> {
        let evidence = match self.beside_copies() {
            Some(weights) => self
                .cohort
                .tally(self.similarities.view(), weights.flatten().view())?,
            None => &self.code_totals + TEXTURE_SHARE * &self.texture_totals,
        };
        let standing = standing(evidence.view(), self.leader);
        Ok(standing.max(0.01) / self.totals[self.leader].max(1.0))
    }

    /// The cells' weights with the copied ones left out, if the face is a copy in part.
    fn beside_copies(&self) -> Option<Array2<f32>> {
        let copied = self
            .leader_similarities
            .mapv(|similarity| f32::from(similarity > COPIED))
            * &self.textured;
        if copied.sum() == 0.0 {
            return None;
        }
        let remainder = blur(copied.view(), 3).mapv(|near| f32::from(near < 0.01)) * &self.textured;
        let share = remainder.mean().filter(|&share| share >= LEAST_REMAINDER)?;
        Some(remainder * &self.weights / share)
    }
}

/// The leader's total, as a multiple of the runners-up's.
pub(super) fn standing(totals: ArrayView1<f32>, leader: usize) -> f32 {
    let mut others = totals.to_vec();
    others.swap_remove(leader);
    others.sort_by(|a, b| b.total_cmp(a));
    others.truncate(RUNNERS_UP);
    others.push(IMAGINED_TOTAL);
    totals[leader] / (LEAST_UNIT + (others.iter().sum::<f32>() / others.len() as f32).max(0.0))
}
