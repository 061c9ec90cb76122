//! Filters as the kernel reads them: integer weights on differences of neighbouring pixels.

use ndarray::ArrayView2;

use crate::{StageShape, plane::Plane};

/// Filters that share each load. With two vectors of sums each, they fill half of AVX2's registers.
pub(crate) const GROUP: usize = 4;
/// What a filter's absolute weights sum to before rounding. After rounding they stay below 2¹⁶,
/// and as the weights sum to zero, the sum of any of them fits 16 bits.
const WEIGHT_SUM: f64 = 64_000.0;

/// A stage's filters in fixed point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bank {
    pub(crate) shape: StageShape,
    /// What an integer weight of 1 stands for, by filter.
    pub(crate) units: Vec<f64>,
    pub(crate) pairs: Vec<Pair>,
    /// Two 16-bit weights in each entry, by group of filters, then pair, then filter.
    pub(crate) weights: Vec<i32>,
}

/// The two differences that follow a tap, across or down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pair {
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) vertical: bool,
}

impl Bank {
    /// `filters` has one row of finite taps a filter.
    pub(crate) fn new(shape: StageShape, filters: ArrayView2<f32>) -> Self {
        let (last_row, last_column) = (shape.rows - 1, shape.columns - 1);
        let pair = |row, column, vertical| Pair {
            row,
            column,
            vertical,
        };
        let mut pairs = Vec::new();
        for row in 0..shape.rows {
            pairs.extend(
                (0..last_column)
                    .step_by(2)
                    .map(|column| pair(row, column, false)),
            );
        }
        pairs.extend(
            (0..last_row)
                .step_by(2)
                .map(|row| pair(row, last_column, true)),
        );

        let (integers, units): (Vec<_>, Vec<_>) = filters
            .outer_iter()
            .map(|filter| quantise(&filter.to_vec()))
            .unzip();
        let mut weights = Vec::new();
        for group in integers.chunks(GROUP) {
            for pair in &pairs {
                weights.extend(group.iter().map(|taps| pair.weights(taps, shape.columns)));
            }
        }
        Self {
            shape,
            units,
            pairs,
            weights,
        }
    }

    /// The right shift that brings every response to `input` below 2¹⁴. It is the same for all
    /// 8-bit images, so that the first stage's responses depend on their own patch alone.
    pub(crate) fn shift_for(input: &Plane) -> u32 {
        input.peak().max(u8::MAX.into()).ilog2() + 3
    }
}

impl Pair {
    /// Summation by parts: a difference weighs as much as all the taps up to it.
    fn weights(self, taps: &[i16], columns: usize) -> i32 {
        let (line, position, step) = match self.vertical {
            true => (taps, self.row, columns),
            false => (&taps[self.row * columns..][..columns], self.column, 1),
        };
        // The last tap of a line is followed by no difference.
        let weight = |taps: usize| {
            if taps < line.len() {
                line[..taps].iter().sum()
            } else {
                0
            }
        };
        bytemuck::cast::<[i16; 2], i32>([1, 2].map(|count| weight((position + count) * step)))
    }
}

/// The filter less its mean, as integers that sum to exactly zero, and their unit.
pub(crate) fn quantise(filter: &[f32]) -> (Vec<i16>, f64) {
    let mean = filter.iter().copied().map(f64::from).sum::<f64>() / filter.len() as f64;
    let centred = || filter.iter().map(|&tap| f64::from(tap) - mean);
    let unit = centred().map(f64::abs).sum::<f64>() / WEIGHT_SUM;
    if unit == 0.0 {
        return (vec![0; filter.len()], 1.0);
    }
    // Rounding the running total, which ends at zero, leaves each tap within one unit.
    let mut total = 0.0_f64;
    let taps = centred().map(|tap| {
        let before = total.round();
        total += tap / unit;
        (total.round() - before) as i16
    });
    (taps.collect(), unit)
}
