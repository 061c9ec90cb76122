//! Properties of the crate's public interface.

mod bank;
mod selection;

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
