//! Four standard test functions, shifted off the origin, and random search as their baseline.

use std::f64::consts::{E, TAU};

use krls_wdpo::Wdpo;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A function whose minimum is zero, within `±reach` in each dimension.
pub(crate) struct Problem {
    pub(crate) name: &'static str,
    reach: f64,
    function: fn(&[f64]) -> f64,
}

pub(crate) const PROBLEMS: [Problem; 4] = [
    Problem {
        name: "sphere",
        reach: 100.0,
        function: sphere,
    },
    Problem {
        name: "Rosenbrock",
        reach: 5.0,
        function: rosenbrock,
    },
    Problem {
        name: "Rastrigin",
        reach: 5.12,
        function: rastrigin,
    },
    Problem {
        name: "Ackley",
        reach: 32.768,
        function: ackley,
    },
];

impl Problem {
    /// The best values of `optimiser` and of random search, with as many evaluations each.
    pub(crate) fn race(&self, dimensions: usize, optimiser: Wdpo) -> krls_wdpo::Result<(f64, f64)> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(!optimiser.seed);
        let mut draw = |reach: f64| -> Vec<f64> {
            (0..dimensions)
                .map(|_| random.random_range(-reach..reach))
                .collect()
        };
        let shift = draw(0.6 * self.reach);
        let shifted = |point: &[f64]| {
            let offsets: Vec<f64> = point
                .iter()
                .zip(&shift)
                .map(|(x, shift)| x - shift)
                .collect();
            (self.function)(&offsets)
        };
        let best = optimiser.minimise(&vec![(-self.reach, self.reach); dimensions], shifted)?;
        let guesses = (0..optimiser.evaluations).map(|_| shifted(&draw(self.reach)));
        Ok((best.value, guesses.fold(f64::INFINITY, f64::min)))
    }
}

fn sphere(point: &[f64]) -> f64 {
    point.iter().map(|x| x * x).sum()
}

fn rosenbrock(point: &[f64]) -> f64 {
    let valley =
        |pair: &[f64]| 100.0 * (pair[1] - pair[0].powi(2)).powi(2) + (1.0 - pair[0]).powi(2);
    point.windows(2).map(valley).sum()
}

fn rastrigin(point: &[f64]) -> f64 {
    point
        .iter()
        .map(|x| x * x + 10.0 - 10.0 * (TAU * x).cos())
        .sum()
}

fn ackley(point: &[f64]) -> f64 {
    let count = point.len() as f64;
    let ripple = point.iter().map(|x| (TAU * x).cos()).sum::<f64>() / count;
    20.0 + E - 20.0 * (-0.2 * (sphere(point) / count).sqrt()).exp() - ripple.exp()
}
