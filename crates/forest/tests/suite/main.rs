//! The forest's properties, through its public interface.

mod bad_input;
mod breiman;
mod every_kind;

use forest::{ForestParams, ObliqueParams, SparseCounts, Splits};
use ndarray::Array2;
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn seeded() -> Config {
    Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn noise(shape: (usize, usize), most: u8, seed: u64) -> Array2<u8> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_simple_fn(shape, || random.random_range(0..=most))
}

/// Counts scattered about one centre a class. The seed changes the scatter alone.
fn clusters(classes: usize, each: usize, features: usize, seed: u64) -> (Array2<u8>, Vec<usize>) {
    let labels: Vec<usize> = (0..classes * each).map(|sample| sample % classes).collect();
    let centres = noise((classes, features), 9, u64::MAX).select(ndarray::Axis(0), &labels);
    (centres + noise((labels.len(), features), 3, seed), labels)
}

fn sparse(dense: &Array2<u8>) -> SparseCounts {
    let rows = dense
        .outer_iter()
        .map(|row| row.iter().copied().collect())
        .collect();
    SparseCounts {
        features: dense.ncols(),
        rows,
    }
}

fn breiman(trees: usize) -> ForestParams {
    ForestParams {
        trees,
        ..ForestParams::default()
    }
}

fn oblique(trees: usize) -> ForestParams {
    let splits = ObliqueParams {
        groups: 4,
        groups_per_tree: 2,
        ..ObliqueParams::default()
    };
    ForestParams {
        trees,
        ..ForestParams::oblique(splits)
    }
}

fn linfa_trees(trees: usize) -> ForestParams {
    ForestParams {
        splits: Splits::LinfaTrees {
            features_per_tree: None,
        },
        ..breiman(trees)
    }
}

fn accuracy(predicted: &[usize], truth: &[usize]) -> f64 {
    let right = predicted
        .iter()
        .zip(truth)
        .filter(|(one, other)| one == other);
    right.count() as f64 / truth.len() as f64
}
