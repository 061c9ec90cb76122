//! The classifiers' properties, through their public interface.

mod definitions;
mod every_classifier;

use face_baselines::SparseCounts;
use ndarray::{Array2, Axis};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn noise(shape: (usize, usize), most: u8, seed: u64) -> Array2<u8> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_simple_fn(shape, || random.random_range(0..=most))
}

/// Counts scattered about one centre a class. The seed changes the scatter alone.
fn clusters(classes: usize, each: usize, features: usize, seed: u64) -> (Array2<u8>, Vec<usize>) {
    let labels: Vec<usize> = (0..classes * each).map(|sample| sample % classes).collect();
    let centres = noise((classes, features), 12, u64::MAX).select(Axis(0), &labels);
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

fn largest_gap(one: &Array2<f32>, other: &Array2<f32>) -> f32 {
    (one - other).fold(0.0, |largest, gap| gap.abs().max(largest))
}
