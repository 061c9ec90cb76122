//! The rows of `results.csv`.

use std::path::Path;

use face_eval::spreadsheet_text;
use serde::{Deserialize, Serialize};

use crate::Result;

/// One method under one condition. Figures are means over the runs, and rates are in percent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) experiment: String,
    pub(crate) condition: String,
    pub(crate) method: String,
    pub(crate) runs: usize,
    pub(crate) accuracy: f64,
    pub(crate) sd: f64,
    pub(crate) published: Option<f64>,
    /// Seconds for one fit.
    pub(crate) train_s: f64,
    /// Milliseconds a probe.
    pub(crate) test_ms: f64,
    /// The probes of one run that the accuracy is a share of.
    #[serde(default)]
    pub(crate) probes: usize,
    /// The ends of the accuracy's 95% interval.
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
    pub(crate) rank5: Option<f64>,
    /// The equal error rate of every probe claiming to be every person.
    pub(crate) eer: Option<f64>,
    /// The intersection over union of the method's map of the cover with the true one.
    pub(crate) cover_iou: Option<f64>,
    /// Training photos that were mislabelled on purpose, and the wrong and good ones that pruning removed.
    #[serde(default)]
    pub(crate) wrong_labels: f64,
    #[serde(default)]
    pub(crate) wrong_removed: f64,
    #[serde(default)]
    pub(crate) good_removed: f64,
    /// The picture that stood in for generated texture.
    #[serde(default)]
    pub(crate) occluder: String,
    /// How the photos fell short of the protocol.
    #[serde(default)]
    pub(crate) note: String,
    #[serde(default)]
    pub(crate) seed: u64,
    #[serde(default)]
    pub(crate) commit: String,
    #[serde(default)]
    pub(crate) machine: String,
    /// For a method with a threshold, over all runs together: members' probes whose best candidate is right,
    /// those that got the right name and those that got a wrong one.
    #[serde(default)]
    pub(crate) rank1: Option<f64>,
    #[serde(default)]
    pub(crate) named: Option<f64>,
    #[serde(default)]
    pub(crate) misnamed: Option<f64>,
    /// Strangers' probes that got a name, and the same in the worst gallery that had enough of them to tell.
    #[serde(default)]
    pub(crate) false_alarms: Option<f64>,
    #[serde(default)]
    pub(crate) worst_gallery: Option<f64>,
    /// Strangers' probes in all runs.
    #[serde(default)]
    pub(crate) strangers: usize,
}

impl Row {
    /// Whether both measure the same thing, so that the newer replaces the older.
    pub(crate) fn measures_as(&self, other: &Self) -> bool {
        let key = |row: &Self| {
            [&row.experiment, &row.condition, &row.method, &row.occluder].map(String::clone)
        };
        key(self) == key(other)
    }
}

pub(crate) fn to_csv(rows: &[Row]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.serialize(Row {
            occluder: spreadsheet_text(&row.occluder).into(),
            ..row.clone()
        })?;
    }
    Ok(writer.into_inner()?)
}

pub(crate) fn read_csv(path: &Path) -> Result<Vec<Row>> {
    let rows = csv::Reader::from_path(path).and_then(|mut reader| reader.deserialize().collect());
    rows.map_err(|cause| format!("cannot read {} as a results.csv: {cause}", path.display()).into())
}
