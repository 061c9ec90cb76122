//! One method's measurements under one condition, run by run, and the row that sums them up.

use face_eval::{Decisions, OpenSet, Picture, Ranking, Rate, Roc, Spread};
use ndarray::{ArrayView1, ArrayView2};

use crate::Result;
use crate::experiments::{Photo, STRANGERS_A_GALLERY};
use crate::results::Row;

/// The false-alarm rates, in percent, at which curves are drawn.
const CURVE_AT: [f64; 10] = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0];

/// The runs so far.
pub(super) struct Tally {
    /// The row, without its figures.
    pub(super) blank: Row,
    pub(super) measurements: Vec<Measurement>,
    /// The files of the first run's missed probes.
    pub(super) missed_files: Vec<String>,
    /// Pictures of a few of those.
    pub(super) misses: Vec<Picture>,
}

/// One run.
#[derive(Default)]
pub(super) struct Measurement {
    pub(super) accuracy: Rate,
    /// Empty where strangers are among the probes.
    pub(super) ranking: Ranking,
    pub(super) equal_error: Option<f64>,
    /// The percentage accepted rightly at each of [`CURVE_AT`]: of probes if strangers are among them, else of claims.
    pub(super) accepted: [f64; CURVE_AT.len()],
    /// What the method decided, if it has a threshold.
    pub(super) decisions: Option<Decisions>,
    pub(super) train_s: f64,
    pub(super) test_ms: f64,
    pub(super) cover_overlap: Option<f64>,
    pub(super) pruning: Pruning,
}

/// What pruning did to a training set.
#[derive(Clone, Copy, Default)]
pub(super) struct Pruning {
    wrong_labels: usize,
    wrong_removed: usize,
    good_removed: usize,
}

impl Measurement {
    /// The figures that scores alone give. `truth` is `None` for a stranger, which needs a rate of `false_alarms`.
    pub(super) fn of(
        scores: ArrayView2<f32>,
        truth: &[Option<usize>],
        false_alarms: Option<f64>,
    ) -> Result<Self> {
        if let Some(false_alarms) = false_alarms {
            let open = OpenSet::new(scores, truth)?;
            let accepted = CURVE_AT.map(|percent| open.named_at(percent / 100.0).percent());
            return Ok(Self {
                accuracy: open.named_at(false_alarms),
                accepted,
                ..Self::default()
            });
        }
        let truth: Vec<usize> = truth.iter().flatten().copied().collect();
        let (ranking, roc) = (
            Ranking::new(scores, &truth)?,
            Roc::of_all_claims(scores, &truth)?,
        );
        Ok(Self {
            accuracy: ranking.rate(1),
            ranking,
            equal_error: Some(100.0 * roc.equal_error_rate()),
            accepted: CURVE_AT.map(|percent| 100.0 * roc.true_accepts_at(percent / 100.0)),
            ..Self::default()
        })
    }
}

/// What a `threshold` makes of the scores of probes that show the people in `truth`, or strangers.
pub(super) fn decisions(
    scores: ArrayView2<f32>,
    truth: &[Option<usize>],
    threshold: f32,
) -> Decisions {
    let decide = |(scores, shown): (ArrayView1<f32>, &Option<usize>)| {
        let best = scores.fold(f32::MIN, |best, &score| best.max(score));
        match *shown {
            Some(person) => Decisions::of_member(scores[person] == best, best > threshold),
            None => Decisions::of_stranger(best > threshold),
        }
    };
    scores.outer_iter().zip(truth).map(decide).sum()
}

impl Pruning {
    pub(super) fn of(train: &[Photo], removed: &[usize]) -> Self {
        let is_wrong = |photo: &Photo| photo.mislabelled_as.is_some();
        let wrong_removed = removed
            .iter()
            .filter(|&&index| is_wrong(&train[index]))
            .count();
        let wrong_labels = train.iter().filter(|photo| is_wrong(photo)).count();
        Self {
            wrong_labels,
            wrong_removed,
            good_removed: removed.len() - wrong_removed,
        }
    }
}

impl Tally {
    pub(super) fn row(&self) -> Row {
        let accuracies: Vec<f64> = self
            .measurements
            .iter()
            .map(|run| run.accuracy.percent())
            .collect();
        let spread = Spread::of(&accuracies).unwrap_or(Spread {
            mean: 0.0,
            deviation: 0.0,
        });
        // Runs reuse the same photos, so the interval is that of one run's probes.
        let probes = self
            .measurements
            .first()
            .map_or(0, |run| run.accuracy.total);
        let hits = (spread.mean / 100.0 * probes as f64).round() as usize;
        let (low, high) = Rate {
            hits,
            total: probes,
        }
        .interval();
        let count = |count: fn(Pruning) -> usize| {
            self.mean(|run| Some(count(run.pruning) as f64))
                .unwrap_or_default()
        };
        let decisions = || self.measurements.iter().filter_map(|run| run.decisions);
        let (all, share) = (decisions().sum::<Decisions>(), |rate: Rate| {
            (rate.total > 0).then(|| rounded(rate.percent()))
        });
        let large = decisions()
            .map(|one| one.false_alarms())
            .filter(|rate| rate.total >= STRANGERS_A_GALLERY);
        Row {
            rank1: share(all.rank1()),
            named: share(all.named()),
            misnamed: share(all.misnamed()),
            false_alarms: share(all.false_alarms()),
            worst_gallery: large.filter_map(share).reduce(f64::max),
            strangers: all.false_alarms().total,
            runs: accuracies.len(),
            accuracy: rounded(spread.mean),
            sd: rounded(spread.deviation),
            train_s: self.mean(|run| Some(run.train_s)).unwrap_or_default(),
            test_ms: self.mean(|run| Some(run.test_ms)).unwrap_or_default(),
            probes,
            low: Some(rounded(low)),
            high: Some(rounded(high)),
            rank5: self
                .ranking()
                .map(|ranking| rounded(ranking.rate(5).percent())),
            eer: self.mean(|run| run.equal_error),
            cover_iou: self.mean(|run| run.cover_overlap),
            wrong_labels: count(|pruning| pruning.wrong_labels),
            wrong_removed: count(|pruning| pruning.wrong_removed),
            good_removed: count(|pruning| pruning.good_removed),
            ..self.blank.clone()
        }
    }

    /// The ranks of all runs together, unless strangers are among the probes.
    pub(super) fn ranking(&self) -> Option<Ranking> {
        let mut all = Ranking::default();
        self.measurements
            .iter()
            .for_each(|run| all.append(&run.ranking));
        (all.rate(1).total > 0).then_some(all)
    }

    /// The mean percentage accepted rightly, against the percentage of false alarms.
    pub(super) fn acceptance_curve(&self) -> Vec<(f64, f64)> {
        let point =
            |index: usize| Some((CURVE_AT[index], self.mean(|run| Some(run.accepted[index]))?));
        (0..CURVE_AT.len()).filter_map(point).collect()
    }

    fn mean(&self, figure: impl Fn(&Measurement) -> Option<f64>) -> Option<f64> {
        let values: Vec<f64> = self.measurements.iter().filter_map(figure).collect();
        Spread::of(&values).map(|spread| rounded(spread.mean))
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
