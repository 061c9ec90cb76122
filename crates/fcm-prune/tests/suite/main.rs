//! Properties of the crate's public interface.

mod cluster;
mod prune;

use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn seeded() -> Config {
    Config {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Uniform numbers from 0 to 1.
fn uniform(shape: (usize, usize), seed: u64) -> ndarray::Array2<f32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    ndarray::Array2::from_shape_simple_fn(shape, || random.random())
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}

/// Samples scattered about one random point a class, with their labels.
fn blobs(
    classes: usize,
    each: usize,
    features: usize,
    seed: u64,
) -> (ndarray::Array2<f32>, Vec<usize>) {
    let labels: Vec<usize> = (0..classes * each).map(|sample| sample % classes).collect();
    let centres = uniform((classes, features), 0).select(ndarray::Axis(0), &labels);
    (
        centres + uniform((labels.len(), features), seed) * 0.5,
        labels,
    )
}
