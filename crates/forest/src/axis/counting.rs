//! The split search for wide bytes, which neither sorts nor transposes.
//!
//! The features are shuffled once, so any run of them is a random draw that lies together in each
//! row. One SIMD lane a feature then counts each class at or below a threshold, and finds the next
//! value above it on the way. Small counts take few distinct values, hence few passes.

use array_algebra::{Samples, SparseCounts, SparseRow};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};
use fearless_simd_macros::simd;
use ndarray::{Array1, CowArray, Ix1};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::Threshold;
use crate::tree::{Member, Random, by_class, squared_weights, weight};

const LANES: usize = 32;
/// Sparse counts are unpacked if that takes at most this many bytes for each stored count.
const UNPACKED_BYTES: usize = 20;

/// The samples with their features shuffled, and the first repeated at the end of each row.
pub(super) struct ShuffledBytes {
    features: usize,
    /// The feature in each column.
    order: Vec<u32>,
    bytes: Vec<u8>,
}

pub(super) struct CountingSearch<'a> {
    table: &'a ShuffledBytes,
    draws: usize,
    random: Random,
    level: Level,
    node: NodeLanes,
}

/// One run of features at one node.
#[derive(Default)]
struct NodeLanes {
    values: Vec<[u16; LANES]>,
    weights: Vec<u16>,
    /// The number of members of each class, and their weight.
    classes: Vec<(usize, u32)>,
    total: u32,
    total_squares: u32,
}

/// The best cut so far in each lane; a purity of zero means none.
#[derive(Default)]
struct Cuts {
    purity: [f32; LANES],
    /// The values on the cut's two sides, as `below << 16 | above`.
    sides: [u32; LANES],
}

impl ShuffledBytes {
    /// `None` unless the values fit bytes, their weights fit the lanes, and enough lanes would be
    /// busy with `draws` features a node.
    pub(super) fn new(samples: Samples, draws: usize, seed: u64) -> Option<Self> {
        let (count, features) = samples.dim();
        if count >= 1 << 15 || draws < LANES / 2 {
            return None;
        }
        match samples {
            Samples::Bytes(values) => Some(Self::fill(samples, seed, |sample| {
                values.row(sample).into()
            })),
            Samples::Sparse(table) if is_worth_unpacking(table) => {
                Some(Self::fill(samples, seed, |sample| {
                    let (row, mut dense) = (&table.rows[sample], Array1::zeros(features));
                    for (&index, &count) in row.indices.iter().zip(&row.counts) {
                        dense[index as usize] = count as u8;
                    }
                    dense.into()
                }))
            }
            _ => None,
        }
    }

    fn fill<'a>(
        samples: Samples,
        seed: u64,
        row_of: impl Fn(usize) -> CowArray<'a, u8, Ix1> + Sync,
    ) -> Self {
        let (count, features) = samples.dim();
        let mut order: Vec<u32> = (0..features as u32).collect();
        order.shuffle(&mut Random::seed_from_u64(!seed));
        let order: Vec<u32> = order.into_iter().cycle().take(features + LANES).collect();
        let mut bytes = vec![0; count * order.len()];
        let rows = bytes.par_chunks_mut(order.len()).enumerate();
        rows.for_each(|(sample, shuffled)| {
            let row = row_of(sample);
            for (byte, &feature) in shuffled.iter_mut().zip(&order) {
                *byte = row[feature as usize];
            }
        });
        Self {
            features,
            order,
            bytes,
        }
    }
}

fn is_worth_unpacking(table: &SparseCounts) -> bool {
    let stored: usize = table.rows.iter().map(|row| row.counts.len()).sum();
    let fits_bytes = |row: &SparseRow| row.counts.iter().fold(0, |bits, count| bits | count) < 256;
    table.rows.len() * table.features <= UNPACKED_BYTES * stored
        && table.rows.iter().all(fits_bytes)
}

impl<'a> CountingSearch<'a> {
    pub(super) fn new(
        table: &'a ShuffledBytes,
        draws: usize,
        random: Random,
        level: Level,
    ) -> Self {
        Self {
            table,
            draws,
            random,
            level,
            node: NodeLanes::default(),
        }
    }

    /// The best split among the drawn features. While all are constant, it draws more.
    pub(super) fn best(&mut self, members: &[Member]) -> Option<Threshold> {
        let node = &mut self.node;
        node.values.resize(members.len(), [0; LANES]);
        node.weights.clear();
        node.weights
            .extend(members.iter().map(|member| member.weight as u16));
        node.classes.clear();
        node.classes
            .extend(by_class(members).map(|class| (class.len(), weight(class) as u32)));
        (node.total, node.total_squares) =
            (weight(members) as u32, squared_weights(members) as u32);

        let features = self.table.features;
        let first = self.random.random_range(0..features);
        let (mut best, mut best_purity, mut drawn) = (None, 0.0, 0);
        while drawn < features && (drawn < self.draws || best.is_none()) {
            let start = (first + drawn) % features;
            let lanes = if drawn < self.draws {
                LANES.min(self.draws - drawn)
            } else {
                LANES
            };
            let cuts =
                dispatch!(self.level, simd => cut_run(simd, self.table, start, members, node));
            for lane in 0..lanes {
                if cuts.purity[lane] > best_purity {
                    let (feature, sides) = (self.table.order[start + lane], cuts.sides[lane]);
                    best_purity = cuts.purity[lane];
                    best = Some(Threshold::between(
                        feature as usize,
                        (sides >> 16) as f32,
                        f32::from(sides as u16),
                    ));
                }
            }
            drawn += lanes;
        }
        best
    }
}

/// The best cut on each of the `LANES` columns from `start`.
#[simd]
fn cut_run<S: Simd>(
    simd: S,
    table: &ShuffledBytes,
    start: usize,
    members: &[Member],
    node: &mut NodeLanes,
) -> Cuts {
    let none = u16x32::splat(simd, u16::MAX);
    let mut below = none;
    for (values, member) in node.values.iter_mut().zip(members) {
        let bytes = &table.bytes[member.row as usize * table.order.len() + start..][..LANES];
        let widened = u16x32::from_fn(simd, |lane| bytes[lane].into());
        widened.store_array(values);
        below = below.min(widened);
    }
    let mut cuts = Cuts::default();
    loop {
        let (mut above, mut left) = (none, u16x32::splat(simd, 0));
        let (mut left_squares, mut left_by_class) = ([0u32; LANES], [0u32; LANES]);
        let mut rest = node.values.iter().zip(&node.weights);
        for &(count, class_weight) in &node.classes {
            let mut in_class = u16x32::splat(simd, 0);
            for (values, &weight) in rest.by_ref().take(count) {
                let values = u16x32::load_array_ref(simd, values);
                let is_left = values.simd_le(below).select(none, u16x32::splat(simd, 0));
                in_class += is_left & weight;
                above = above.min(values | is_left);
            }
            left += in_class;
            for (lane, in_class) in in_class.to_array().into_iter().map(u32::from).enumerate() {
                left_squares[lane] =
                    left_squares[lane].wrapping_add(in_class.wrapping_mul(in_class));
                left_by_class[lane] =
                    left_by_class[lane].wrapping_add(in_class.wrapping_mul(class_weight));
            }
        }
        if above.simd_eq(none).all_true() {
            return cuts;
        }
        let (left, below_lanes, above_lanes) =
            (left.to_array(), below.to_array(), above.to_array());
        for lane in 0..LANES {
            let float = |count: u32| count as i32 as f32;
            let right_squares = (node.total_squares.wrapping_add(left_squares[lane]))
                .wrapping_sub(left_by_class[lane] << 1);
            let (left, right) = (
                float(left[lane].into()),
                float(node.total.wrapping_sub(left[lane].into())),
            );
            // An empty right side gives NaN, which beats nothing.
            let purity =
                (float(left_squares[lane]) * right + float(right_squares) * left) / (left * right);
            let sides = u32::from(below_lanes[lane]) << 16 | u32::from(above_lanes[lane]);
            let is_better = purity > cuts.purity[lane];
            cuts.purity[lane] = if is_better { purity } else { cuts.purity[lane] };
            cuts.sides[lane] = if is_better { sides } else { cuts.sides[lane] };
        }
        below = above;
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::tree::{bag, everyone, purity};

    #[test]
    fn finds_the_purest_cut_on_each_instruction_set() {
        let mut random = Random::seed_from_u64(1);
        for (samples, features, most) in [(2, 1, 255), (7, 31, 1), (61, 33, 9), (131, 67, 255)] {
            let values =
                Array2::from_shape_simple_fn((samples, features), || random.random_range(0..=most));
            let members = bag(&everyone((0..samples).map(|row| row % 5)), |row| {
                1 + row as u32 % 3
            });
            let purity_of = |feature: usize, cut: f32| {
                let goes_left =
                    |member: &&Member| f32::from(values[(member.row as usize, feature)]) <= cut;
                let (left, right): (Vec<Member>, Vec<Member>) = members.iter().partition(goes_left);
                purity(&left) + purity(&right)
            };
            let every_cut = values
                .indexed_iter()
                .map(|((_, feature), &cut)| purity_of(feature, cut.into()));
            let purest = every_cut.fold(0.0, f64::max);
            let table = ShuffledBytes::new(values.view().into(), LANES, 1).unwrap();
            let mut levels = vec![Level::baseline(), Level::new()];
            #[cfg(target_arch = "x86_64")]
            levels.extend(
                [
                    Level::new().as_sse4_2().map(Level::Sse4_2),
                    Level::new().as_avx2().map(Level::Avx2),
                ]
                .into_iter()
                .flatten(),
            );
            for level in levels {
                let found = CountingSearch::new(&table, features, random.clone(), level)
                    .best(&members)
                    .unwrap();
                assert!((purity_of(found.feature as usize, found.value) - purest).abs() < 1e-4);
            }
        }
    }
}
