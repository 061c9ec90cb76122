//! What a benchmark run leaves behind.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The latest run of each topic.
pub(super) type Measurements = BTreeMap<String, Run>;

#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) machine: String,
    pub(super) commit: String,
    pub(super) cases: Vec<Case>,
}

/// One shape of one job at one thread count, as `benches/src/lib.rs` and the peers write it.
#[derive(Serialize, Deserialize)]
pub(super) struct Case {
    pub(super) job: String,
    pub(super) shape: String,
    pub(super) threads: usize,
    /// How many times as fast as each peer the case should be.
    pub(super) target: f64,
    pub(super) multiply_adds: Option<f64>,
    /// The job of the `peak` topic that the case's rate is compared with.
    pub(super) peak: Option<String>,
    pub(super) seconds: f64,
    pub(super) megabytes: Option<f64>,
    /// Each peer's seconds.
    #[serde(default)]
    pub(super) peers: BTreeMap<String, f64>,
}

impl Case {
    /// Multiply-adds a second.
    pub(super) fn rate(&self) -> Option<f64> {
        Some(self.multiply_adds? / self.seconds)
    }
}

impl Run {
    /// How many times as fast `case` is as the same shape on one thread.
    pub(super) fn thread_gain(&self, case: &Case) -> Option<f64> {
        let is_serial_twin = |other: &&Case| {
            (&other.job, &other.shape, other.threads) == (&case.job, &case.shape, 1)
        };
        let serial = self.cases.iter().find(is_serial_twin)?;
        (case.threads > 1).then(|| serial.seconds / case.seconds)
    }

    /// The cost of a multiply-add in `case`, over its cost in the job's first shape.
    pub(super) fn relative_cost(&self, case: &Case) -> Option<f64> {
        let is_alike = |other: &&Case| other.job == case.job && other.threads == case.threads;
        let tuned = self
            .cases
            .iter()
            .find(is_alike)
            .filter(|tuned| tuned.shape != case.shape)?;
        Some(tuned.rate()? / case.rate()?)
    }
}
