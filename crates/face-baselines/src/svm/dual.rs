//! The dual of one machine, by greedy coordinate descent.
//!
//! With βᵢ = yᵢαᵢ, it minimises ½ βᵀ(K + I / 2C)β − yᵀβ, where each βᵢ has the sign of yᵢ. Each
//! step corrects the sample that is furthest from optimal, so the many samples that never become
//! support vectors cost only their share of one vectorised pass.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ndarray::ArrayView2;

/// The largest projected gradient at a solution, in units of the margin.
const TOLERANCE: f32 = 2e-3;
const STEPS_PER_SAMPLE: usize = 1000;
/// The low bits of a violation, which give way to the sample's number.
const INDEX: u32 = crate::dense::MAX_SIDE as u32 - 1;

/// β for the `signs` y. `gram` is in standard layout.
pub(super) fn solve(level: Level, gram: ArrayView2<f32>, signs: &[f32], cost: f32) -> Vec<f32> {
    dispatch!(level, simd => descend(simd, gram, signs, 0.5 / cost))
}

#[simd]
fn descend<S: Simd>(_: S, gram: ArrayView2<f32>, signs: &[f32], ridge: f32) -> Vec<f32> {
    let mut weights = vec![0.0; signs.len()];
    let mut gradient: Vec<f32> = signs.iter().map(|sign| -sign).collect();
    // Where a weight is zero it may move one way only, and this is its sign; elsewhere zero.
    let mut barriers = signs.to_vec();
    let mut chosen = 0;
    for _ in 0..STEPS_PER_SAMPLE * signs.len() {
        let row = gram.row(chosen).to_slice().unwrap_or_default();
        let free = weights[chosen] - gradient[chosen] / (row[chosen] + ridge);
        let is_support = free * signs[chosen] > 0.0;
        let (weight, barrier) = if is_support {
            (free, 0.0)
        } else {
            (0.0, signs[chosen])
        };
        let step = weight - weights[chosen];
        (weights[chosen], barriers[chosen]) = (weight, barrier);
        gradient[chosen] += step * ridge;

        let mut worst = 0;
        for (index, ((slope, product), barrier)) in
            gradient.iter_mut().zip(row).zip(&barriers).enumerate()
        {
            *slope += step * product;
            let violation = if *slope * barrier > 0.0 {
                0.0
            } else {
                slope.abs()
            };
            worst = worst.max(violation.to_bits() & !INDEX | index as u32);
        }
        if !(TOLERANCE..f32::MAX).contains(&f32::from_bits(worst)) {
            break;
        }
        chosen = (worst & INDEX) as usize;
    }
    weights
}
