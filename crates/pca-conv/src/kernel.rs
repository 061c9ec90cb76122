//! Correlation in 16-bit fixed point.
//!
//! A processor multiplies pairs of 16-bit values and adds each pair in one instruction. So taps go
//! in pairs, side by side or (in an odd last column) one above the other, and a band of the input
//! is laid out twice, with each pixel beside its right neighbour and beside its lower one. A pair
//! of taps is then one load at a fixed offset. The band is one long row: outputs that straddle two
//! rows are computed and dropped, which costs less than a remainder loop on each row.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use ndarray::{ArrayView2, Axis};

use crate::{Border, StageShape, plane::Plane};

/// What a filter's absolute weights sum to before rounding. After rounding they stay below 2¹⁶, so
/// a sum over 16-bit inputs fits 32 bits; and as they sum to zero, each fits 16.
const WEIGHT_SUM: f64 = 64_000.0;
/// Filters that share each load. With two vectors of sums each, they fill half of AVX2's registers.
const GROUP: usize = 4;
/// Pixels in a band, so that its copies stay in the nearest caches.
const BAND_PIXELS: usize = 4096;
/// The most 16-bit lanes that any instruction set has.
const MAX_LANES: usize = 32;

/// A stage's filters, as the kernel reads them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bank {
    pub(crate) shape: StageShape,
    /// What an integer weight of 1 stands for, by filter.
    pub(crate) units: Vec<f64>,
    pairs: Vec<TapPair>,
    /// Two 16-bit weights in each entry, by group of filters, then pair, then filter.
    weights: Vec<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct TapPair {
    row: usize,
    column: usize,
    vertical: bool,
}

/// The kernel's working memory, and the instruction set that it runs on.
#[derive(Debug)]
pub(crate) struct Buffers {
    pub(crate) level: Level,
    padded: Vec<i16>,
    paired: Vec<i16>,
    offsets: Vec<u32>,
    codes: Vec<u16>,
    responses: Vec<i16>,
}

/// The output for some consecutive rows.
#[derive(Debug)]
pub(crate) struct Band<'a> {
    pub(crate) first_row: usize,
    pub(crate) rows: usize,
    columns: usize,
    stride: usize,
    codes: &'a [u16],
    responses: &'a [i16],
}

impl<'a> Band<'a> {
    pub(crate) fn codes(&self) -> impl Iterator<Item = &'a [u16]> + use<'a> {
        self.rows_of(self.codes)
    }

    pub(crate) fn responses(&self, filter: usize) -> impl Iterator<Item = &'a [i16]> + use<'a> {
        self.rows_of(&self.responses[filter * self.codes.len()..])
    }

    fn rows_of<T>(&self, values: &'a [T]) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
        let columns = self.columns;
        values
            .chunks(self.stride)
            .take(self.rows)
            .map(move |row| &row[..columns])
    }
}

impl Bank {
    /// `filters` has one row of finite taps a filter.
    pub(crate) fn new(shape: StageShape, filters: ArrayView2<f32>) -> Self {
        let pair = |row, column, vertical| TapPair {
            row,
            column,
            vertical,
        };
        let mut pairs = Vec::new();
        for row in 0..shape.rows {
            pairs.extend((0..shape.columns / 2).map(|half| pair(row, 2 * half, false)));
            if shape.columns % 2 == 1 && row % 2 == 0 {
                pairs.push(pair(row, shape.columns - 1, true));
            }
        }
        let (integers, units): (Vec<_>, Vec<_>) = filters
            .axis_iter(Axis(0))
            .map(|filter| quantise(&filter.to_vec()))
            .unzip();
        let mut weights = Vec::new();
        for group in integers.chunks(GROUP) {
            for pair in &pairs {
                let first = pair.row * shape.columns + pair.column;
                let second = first + if pair.vertical { shape.columns } else { 1 };
                weights.extend(group.iter().map(|filter| {
                    let both = [filter[first], filter.get(second).copied().unwrap_or(0)];
                    bytemuck::cast::<[i16; 2], i32>(both)
                }));
            }
        }
        Self {
            shape,
            units,
            pairs,
            weights,
        }
    }

    /// The right shift that fits every response to `input` in 16 bits. It is the same for all
    /// 8-bit images, so that the first stage's responses depend on their own patch alone.
    pub(crate) fn shift_for(input: &Plane) -> u32 {
        input.peak().max(u8::MAX.into()).ilog2() + 2
    }

    /// Hands `sink` the sign codes of `input`, a band at a time, and with a `shift` the responses.
    pub(crate) fn correlate(
        &self,
        input: &Plane,
        border: Border,
        shift: Option<u32>,
        buffers: &mut Buffers,
        sink: &mut dyn FnMut(Band),
    ) {
        let stride = input.columns + self.shape.columns - 1;
        let band_rows = (BAND_PIXELS / stride).max(2 * self.shape.rows);
        for first_row in (0..input.rows).step_by(band_rows) {
            let rows = band_rows.min(input.rows - first_row);
            let outputs = (rows * stride).next_multiple_of(MAX_LANES);
            let inputs = (outputs + self.shape.rows * stride).next_multiple_of(MAX_LANES);
            let padded = at_least(&mut buffers.padded, inputs + stride);
            self.pad(
                input,
                border,
                first_row,
                &mut padded[..(rows + self.shape.rows - 1) * stride],
            );

            buffers.offsets.clear();
            buffers.offsets.extend(self.pairs.iter().map(|pair| {
                let layout = usize::from(pair.vertical) * inputs;
                (2 * (layout + pair.row * stride + pair.column)) as u32
            }));
            let paired = at_least(&mut buffers.paired, 4 * inputs);
            let codes = at_least(&mut buffers.codes, outputs);
            let kept = shift.map_or(0, |_| self.shape.filters);
            let responses = at_least(&mut buffers.responses, kept * outputs);
            dispatch!(buffers.level, simd => {
                pair_up(simd, padded, stride, paired);
                let job = Job { paired, offsets: &buffers.offsets, shift };
                correlate_band(simd, job, &self.weights, codes, responses);
            });
            sink(Band {
                first_row,
                rows,
                columns: input.columns,
                stride,
                codes,
                responses,
            });
        }
    }

    /// Fills `padded` with the rows that the outputs from `first_row` on can see.
    fn pad(&self, input: &Plane, border: Border, first_row: usize, padded: &mut [i16]) {
        let (above, before) = (self.shape.rows / 2, self.shape.columns / 2);
        let stride = input.columns + self.shape.columns - 1;
        for (row, out) in (first_row..).zip(padded.chunks_exact_mut(stride)) {
            let nearest = row.saturating_sub(above).min(input.rows - 1);
            let source = input.row(nearest);
            let (left, right) = match border {
                Border::Replicate => (source[0], source[source.len() - 1]),
                Border::Zero if nearest + above == row => (0, 0),
                Border::Zero => {
                    out.fill(0);
                    continue;
                }
            };
            out[..before].fill(left);
            out[before..][..source.len()].copy_from_slice(source);
            out[before + source.len()..].fill(right);
        }
    }
}

impl Default for Buffers {
    fn default() -> Self {
        Self {
            level: Level::new(),
            padded: Vec::new(),
            paired: Vec::new(),
            offsets: Vec::new(),
            codes: Vec::new(),
            responses: Vec::new(),
        }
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
    // Round every tap down, then raise those that lost most until the sum is zero again.
    let exact: Vec<f64> = centred().map(|tap| tap / unit).collect();
    let mut taps: Vec<i16> = exact.iter().map(|tap| tap.floor() as i16).collect();
    let lost = |tap: usize| exact[tap] - exact[tap].floor();
    let mut order: Vec<usize> = (0..taps.len()).collect();
    order.sort_by(|&a, &b| lost(b).total_cmp(&lost(a)));
    let deficit = -taps.iter().copied().map(i32::from).sum::<i32>();
    for &tap in order.iter().take(deficit.max(0) as usize) {
        taps[tap] += 1;
    }
    (taps, unit)
}

fn at_least<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}

#[derive(Clone, Copy)]
struct Job<'a> {
    paired: &'a [i16],
    offsets: &'a [u32],
    shift: Option<u32>,
}

/// Writes each pixel with its right neighbour, then each pixel with its lower neighbour.
#[simd]
fn pair_up<S: Simd>(simd: S, padded: &[i16], stride: usize, paired: &mut [i16]) {
    let lanes = S::i16s::LEN;
    let (beside, below) = paired.split_at_mut(paired.len() / 2);
    for (layout, distance) in [(beside, 1), (below, stride)] {
        let sources = padded
            .chunks_exact(lanes)
            .zip(padded[distance..].chunks_exact(lanes));
        for (out, (own, other)) in layout.chunks_exact_mut(2 * lanes).zip(sources) {
            let own = S::i16s::from_slice(simd, own);
            let (low, high) = own.interleave(S::i16s::from_slice(simd, other));
            low.store_slice(&mut out[..lanes]);
            high.store_slice(&mut out[lanes..]);
        }
    }
}

#[simd]
fn correlate_band<S: Simd>(
    simd: S,
    job: Job,
    weights: &[i32],
    codes: &mut [u16],
    responses: &mut [i16],
) {
    codes.fill(0);
    for (group, weights) in weights.chunks(GROUP * job.offsets.len()).enumerate() {
        let first = group * GROUP;
        match weights.len() / job.offsets.len() {
            1 => correlate_group::<S, 1>(simd, job, weights, first, codes, responses),
            2 => correlate_group::<S, 2>(simd, job, weights, first, codes, responses),
            3 => correlate_group::<S, 3>(simd, job, weights, first, codes, responses),
            _ => correlate_group::<S, GROUP>(simd, job, weights, first, codes, responses),
        }
    }
}

/// Applies the `N` filters from `first` on, with their sums in registers.
#[simd]
fn correlate_group<S: Simd, const N: usize>(
    simd: S,
    job: Job,
    weights: &[i32],
    first: usize,
    codes: &mut [u16],
    responses: &mut [i16],
) {
    let (lanes, outputs) = (S::i16s::LEN, codes.len());
    let weights = weights.as_chunks::<N>().0;
    let bits: [u16; N] = std::array::from_fn(|n| 1_u16.unbounded_shl((first + n) as u32));
    for (step, codes) in codes.chunks_exact_mut(lanes).enumerate() {
        let window = &job.paired[2 * step * lanes..];
        let mut sums = [[S::i32s::splat(simd, 0); 2]; N];
        for (&offset, weights) in job.offsets.iter().zip(weights) {
            let pixels = &window[offset as usize..offset as usize + 2 * lanes];
            let low = S::i16s::from_slice(simd, &pixels[..lanes]);
            let high = S::i16s::from_slice(simd, &pixels[lanes..]);
            for n in 0..N {
                let weight: S::i16s = S::i32s::splat(simd, weights[n]).bitcast();
                sums[n][0] += low.pairwise_dot_product(weight);
                sums[n][1] += high.pairwise_dot_product(weight);
            }
        }
        let mut code = S::u16s::from_slice(simd, codes);
        for n in 0..N {
            let positive = sums[n][0].saturating_narrow(sums[n][1]).simd_gt(0);
            code |= positive.to_vector().cast_unsigned() & bits[n];
        }
        code.store_slice(codes);
        if let Some(shift) = job.shift {
            let half = 1 << (shift - 1);
            for (n, [low, high]) in sums.into_iter().enumerate() {
                let rounded = ((low + half) >> shift).saturating_narrow((high + half) >> shift);
                rounded
                    .store_slice(&mut responses[(first + n) * outputs + step * lanes..][..lanes]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::test_support::{config, levels, random_plane, rng};

    fn naive(input: &Plane, taps: &[i16], shape: StageShape, border: Border) -> Array2<i64> {
        Array2::from_shape_fn(input.dim(), |(y, x)| {
            let products = taps.iter().enumerate().map(|(tap, &weight)| {
                let y = (y + tap / shape.columns) as isize - (shape.rows / 2) as isize;
                let x = (x + tap % shape.columns) as isize - (shape.columns / 2) as isize;
                let row = y.clamp(0, input.rows as isize - 1);
                let column = x.clamp(0, input.columns as isize - 1);
                let seen = border == Border::Replicate || (row, column) == (y, x);
                let pixel = input.row(row as usize)[column as usize];
                i64::from(seen) * i64::from(pixel) * i64::from(weight)
            });
            products.sum()
        })
    }

    proptest! {
        #![proptest_config(config())]
        #[test]
        fn equals_its_naive_twin_on_every_instruction_set(
            filters in 1..=16_usize, rows in 1..=7_usize, columns in 2..=9_usize,
            size in (1..90_usize, 1..90_usize), peak in 1..=i16::MAX, replicate: bool, seed: u64,
        ) {
            let mut rng = rng(seed);
            let shape = StageShape { filters, rows, columns };
            let taps = Array2::from_shape_simple_fn((filters, rows * columns), || rng.random());
            let input = random_plane(&mut rng, size, peak);
            let border = if replicate { Border::Replicate } else { Border::Zero };
            let sums: Vec<_> = (taps.outer_iter())
                .map(|filter| naive(&input, &quantise(&filter.to_vec()).0, shape, border))
                .collect();
            let (bank, shift) = (Bank::new(shape, taps.view()), Bank::shift_for(&input));
            for level in levels() {
                let mut buffers = Buffers { level, ..Buffers::default() };
                let mut rows_seen = 0;
                bank.correlate(&input, border, Some(shift), &mut buffers, &mut |band| {
                    rows_seen += band.rows;
                    for (filter, sums) in sums.iter().enumerate() {
                        let rows = band.codes().zip(band.responses(filter));
                        for (y, (codes, responses)) in (band.first_row..).zip(rows) {
                            for (x, &sum) in sums.row(y).iter().enumerate() {
                                assert_eq!(codes[x] >> filter & 1 == 1, sum > 0);
                                let rounded = (sum + (1 << (shift - 1))) >> shift;
                                assert_eq!(i64::from(responses[x]), rounded);
                            }
                        }
                    }
                });
                prop_assert_eq!(rows_seen, size.0);
            }
        }
    }
}
