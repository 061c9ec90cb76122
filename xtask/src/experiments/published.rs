//! Figures from the papers. They are quoted beside ours and never used in a measurement.

/// One published table of accuracies in percent.
pub(crate) struct Published {
    experiment: &'static str,
    pub(crate) conditions: &'static [&'static str],
    pub(crate) rows: &'static [(&'static str, &'static [f64])],
}

/// The first paper's Table 4, on its own machine: training and test seconds for positive, then negative, samples.
pub(crate) const CELEBA_TIMES: [(&str, [f64; 4]); 4] = [
    ("pcanet", [454.83, 0.31, 499.48, 0.30]),
    ("2dpcanet", [374.07, 0.23, 404.80, 0.23]),
    ("l1-2d2pcanet", [554.81, 0.17, 577.59, 0.18]),
    ("mmpcanet", [493.03, 0.16, 512.69, 0.17]),
];

#[rustfmt::skip]
static TABLES: &[Published] = &[
    Published { experiment: "celeba", conditions: &["positive", "negative"], rows: &[
        ("mmpcanet",     &[99.07, 98.49]),
        ("l1-2d2pcanet", &[97.58, 97.50]),
        ("2dpcanet",     &[98.02, 96.33]),
        ("pcanet",       &[95.20, 94.93]),
        ("nnaodl",       &[96.09, 95.58]),
        ("esrc",         &[89.30, 86.40]),
    ] },
    Published { experiment: "ar", conditions: &["I", "II", "III"], rows: &[
        ("mmpcanet",     &[98.95, 96.56, 97.23]),
        ("l1-2d2pcanet", &[96.05, 95.88, 94.43]),
        ("2dpcanet",     &[95.04, 90.89, 92.90]),
        ("pcanet",       &[93.27, 90.48, 87.66]),
        ("nnaodl",       &[95.74, 92.44, 91.69]),
        ("esrc",         &[91.05, 89.14, 84.64]),
    ] },
    Published { experiment: "ar-band", conditions: &["0%", "10%", "20%", "30%", "40%", "50%", "60%", "70%"], rows: &[
        ("mmpcanet",     &[98.93, 97.51, 93.53, 89.37, 85.60, 79.32, 66.55, 13.99]),
        ("l1-2d2pcanet", &[98.04, 97.32, 92.78, 85.86, 78.34, 69.93, 44.48, 12.16]),
        ("2dpcanet",     &[97.21, 95.51, 91.09, 82.19, 76.85, 67.79, 39.39, 11.34]),
        ("pcanet",       &[96.46, 94.14, 91.29, 81.72, 77.21, 70.93, 41.98, 11.27]),
        ("nnaodl",       &[95.71, 93.48, 89.62, 83.49, 79.99, 71.96, 44.05, 12.58]),
        ("esrc",         &[92.79, 89.94, 85.46, 79.70, 70.76, 53.73, 30.52, 10.36]),
    ] },
    Published { experiment: "feret", conditions: &["Fb", "Fc", "DupI", "DupII"], rows: &[
        ("mmpcanet",     &[99.74, 99.87, 93.70, 95.30]),
        ("l1-2d2pcanet", &[97.93, 97.82, 93.15, 92.48]),
        ("2dpcanet",     &[95.65, 98.98, 93.52, 90.37]),
        ("pcanet",       &[94.44, 91.84, 85.33, 86.40]),
        ("nnaodl",       &[96.21, 92.78, 88.26, 86.22]),
        ("esrc",         &[91.98, 84.05, 79.85, 72.94]),
    ] },
    Published { experiment: "ar-src", conditions: &["sunglasses", "scarf"], rows: &[("src", &[87.0, 59.5])] },
    Published { experiment: "yaleb-block", conditions: &["0%", "60%", "80%"], rows: &[("pcanet", &[99.58, 86.49, 51.73])] },
];

/// What was published for an experiment.
pub(crate) fn table(experiment: &str) -> Option<&'static Published> {
    TABLES.iter().find(|table| table.experiment == experiment)
}

/// One published accuracy.
pub(crate) fn accuracy(experiment: &str, condition: &str, method: &str) -> Option<f64> {
    let table = table(experiment)?;
    let column = table
        .conditions
        .iter()
        .position(|&name| name == condition)?;
    table
        .rows
        .iter()
        .find(|(name, _)| *name == method)
        .map(|(_, figures)| figures[column])
}
