//! Verification: is this probe that person?

use ndarray::ArrayView2;

use crate::Result;
use crate::error::{check_finite, check_scores};

/// The receiver operating characteristic: a point for each distinct score, after one that accepts nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Roc {
    points: Vec<RocPoint>,
}

/// What accepting every score from a threshold up does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RocPoint {
    /// The least score that is accepted.
    pub threshold: f32,
    /// The share of impostor scores accepted, from 0 to 1.
    pub false_accepts: f64,
    /// The share of genuine scores accepted, from 0 to 1.
    pub true_accepts: f64,
}

impl Roc {
    /// The curve of the scores of right claims and of wrong ones.
    ///
    /// # Errors
    /// If either kind is missing, or a score is not finite.
    pub fn new(genuine: &[f32], impostor: &[f32]) -> Result<Self> {
        check_finite(genuine.iter(), "genuine scores")?;
        check_finite(impostor.iter(), "impostor scores")?;
        let mut claims: Vec<(f32, bool)> = genuine.iter().map(|&score| (score, true)).collect();
        claims.extend(impostor.iter().map(|&score| (score, false)));
        claims.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut points = vec![RocPoint {
            threshold: f32::INFINITY,
            false_accepts: 0.0,
            true_accepts: 0.0,
        }];
        let (mut accepted, mut right) = (0, 0);
        for tied in claims.chunk_by(|a, b| a.0 == b.0) {
            accepted += tied.len();
            right += tied.iter().filter(|(_, is_genuine)| *is_genuine).count();
            points.push(RocPoint {
                threshold: tied[0].0,
                false_accepts: (accepted - right) as f64 / impostor.len() as f64,
                true_accepts: right as f64 / genuine.len() as f64,
            });
        }
        Ok(Self { points })
    }

    /// The curve of every probe claiming to be every person.
    ///
    /// # Errors
    /// If there is only one person, a score is not finite, or the labels do not fit the scores.
    pub fn of_all_claims(scores: ArrayView2<f32>, truth: &[usize]) -> Result<Self> {
        check_scores(scores, truth.iter().copied().map(Some))?;
        let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
        for ((probe, person), &score) in scores.indexed_iter() {
            let kind = if truth[probe] == person {
                &mut genuine
            } else {
                &mut impostor
            };
            kind.push(score);
        }
        Self::new(&genuine, &impostor)
    }

    /// The points, from the highest threshold to the lowest.
    pub fn points(&self) -> &[RocPoint] {
        &self.points
    }

    /// The area under the curve, from 0 to 1.
    pub fn area(&self) -> f64 {
        let trapezoid = |[a, b]: &[RocPoint; 2]| {
            (b.false_accepts - a.false_accepts) * (a.true_accepts + b.true_accepts)
        };
        self.points.array_windows().map(trapezoid).sum::<f64>() / 2.0
    }

    /// The share at which false accepts equal false rejects, interpolated between points, from 0 to 1.
    pub fn equal_error_rate(&self) -> f64 {
        let excess = |point: &RocPoint| point.false_accepts + point.true_accepts - 1.0;
        // The excess rises from −1 at the first point to 1 at the last.
        let crossing = self.points.partition_point(|point| excess(point) < 0.0);
        let (before, after) = (&self.points[crossing - 1], &self.points[crossing]);
        let along = excess(before) / (excess(before) - excess(after));
        before.false_accepts + along * (after.false_accepts - before.false_accepts)
    }

    /// The most genuine scores that can be accepted with at most `false_accepts` of the impostors', as a share.
    pub fn true_accepts_at(&self, false_accepts: f64) -> f64 {
        let allowed = self
            .points
            .partition_point(|point| point.false_accepts <= false_accepts);
        self.points[allowed.saturating_sub(1)].true_accepts
    }
}
