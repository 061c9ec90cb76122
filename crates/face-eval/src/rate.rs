//! How sure a figure is.

/// So many successes out of so many tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    /// The successes.
    pub hits: usize,
    /// The tries.
    pub total: usize,
}

/// The mean of a figure over runs, and how much it varies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation; zero for one run.
    pub deviation: f64,
}

impl Rate {
    /// The rate in percent; zero if nothing was tried.
    pub fn percent(self) -> f64 {
        100.0 * self.hits as f64 / self.total.max(1) as f64
    }

    /// The ends of Wilson's 95% interval, in percent. It assumes that the tries are independent.
    pub fn interval(self) -> (f64, f64) {
        const Z: f64 = 1.959_963_984_540_054;
        let (hits, total) = (self.hits.min(self.total) as f64, self.total as f64);
        let centre = hits + Z * Z / 2.0;
        let reach = Z * (hits * (total - hits) / total.max(1.0) + Z * Z / 4.0).sqrt();
        let percent = |end: f64| (100.0 * end / (total + Z * Z)).clamp(0.0, 100.0);
        (percent(centre - reach), percent(centre + reach))
    }
}

impl Spread {
    /// The spread of some values, or `None` if there are none.
    pub fn of(values: &[f64]) -> Option<Self> {
        let freedom = values.len().checked_sub(1)?.max(1);
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            mean,
            deviation: (squares / freedom as f64).sqrt(),
        })
    }
}
