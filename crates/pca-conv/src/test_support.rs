//! Inputs for the unit tests of the kernels.

use fearless_simd::Level;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::plane::Plane;

pub(crate) fn config() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Every instruction set that this machine has.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        best.as_sse4_2()
            .map(Level::Sse4_2)
            .into_iter()
            .chain(best.as_avx2().map(Level::Avx2)),
    );
    levels.push(best);
    levels
}

pub(crate) fn random_plane(rng: &mut impl RngExt, size: (usize, usize), peak: i16) -> Plane {
    let values = (0..size.0 * size.1)
        .map(|_| rng.random_range(-peak..=peak))
        .collect();
    Plane {
        values,
        rows: size.0,
        columns: size.1,
        unit: 1.0,
    }
}
