//! The most multiply-adds that one core can make, which other cases are compared with.

use std::array;
use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use partface_benches::{Bench, Peak};

/// Enough independent sums to hide the latency of each, and few enough to stay in registers.
const CHAINS: usize = 12;
const ROUNDS: usize = 100_000;

/// Returns the number of multiply-adds made.
#[simd]
fn floats<S: Simd>(simd: S) -> usize {
    let factor = S::f32s::splat(simd, black_box(0.5));
    let mut sums: [_; CHAINS] =
        array::from_fn(|chain| S::f32s::splat(simd, black_box(chain as f32)));
    for _ in 0..ROUNDS {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, factor);
        }
    }
    black_box(sums);
    ROUNDS * CHAINS * S::f32s::LEN
}

/// Each sum is fed back as the next factor, so that no product can be hoisted from the loop.
#[simd]
fn integers<S: Simd>(simd: S) -> usize {
    let factor = S::i16s::splat(simd, black_box(3));
    let mut sums: [_; CHAINS] =
        array::from_fn(|chain| S::i32s::splat(simd, black_box(chain as i32)));
    for _ in 0..ROUNDS {
        for sum in &mut sums {
            *sum += sum.bitcast::<S::i16s>().pairwise_dot_product(factor);
        }
    }
    black_box(sums);
    ROUNDS * CHAINS * S::i16s::LEN
}

fn main() {
    let mut bench = Bench::new("peak");
    let level = Level::new();
    let floats = || dispatch!(level, simd => floats(simd));
    let integers = || dispatch!(level, simd => integers(simd));
    bench
        .case("f32", "in registers")
        .multiply_adds(floats())
        .peak(Peak::F32)
        .run(floats);
    bench
        .case("i16", "in registers")
        .multiply_adds(integers())
        .peak(Peak::I16)
        .run(integers);
}
