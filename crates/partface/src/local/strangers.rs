//! The score that a stranger seldom reaches.

use super::LocalModel;

impl LocalModel {
    pub(crate) fn threshold(&self, false_alarms: f64) -> f32 {
        (30.0 + 2.0 * (self.people.len() as f64 / false_alarms).ln()) as f32
    }
}
