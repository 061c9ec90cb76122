//! Block histograms without their empty bins.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};
use fearless_simd_macros::simd;
use ndarray::ArrayView2;

use crate::{Code, Error, Histograms, Result};

/// Bins that are tested for zero together.
const SWEEP: usize = 64;

/// A vector of counts that stores only those above zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SparseCounts {
    length: usize,
    indices: Vec<u32>,
    counts: Vec<u16>,
}

impl SparseCounts {
    /// The number of bins, empty ones included.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The bins that are not empty, in ascending order.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The count in each of those bins.
    pub fn counts(&self) -> &[u16] {
        &self.counts
    }

    /// Removes all bins and keeps the memory.
    pub fn clear(&mut self) {
        self.length = 0;
        self.indices.clear();
        self.counts.clear();
    }

    /// Moves the count of `bin` here, unless it is zero.
    #[inline(always)]
    fn take(&mut self, bins: &mut [u16], bin: usize) {
        let count = std::mem::take(&mut bins[bin]);
        if count > 0 {
            self.indices.push((self.length + bin) as u32);
            self.counts.push(count);
        }
    }
}

impl Histograms {
    /// Lengthens `sparse` by the histograms of `codes`, in the order of
    /// [`dense_into`](Self::dense_into). Append several maps to join their features.
    pub fn append_sparse<C: Code>(
        &self,
        codes: ArrayView2<C>,
        sparse: &mut SparseCounts,
    ) -> Result<()> {
        self.append_sparse_on(Level::new(), codes, sparse)
    }

    pub(crate) fn append_sparse_on<C: Code>(
        &self,
        level: Level,
        codes: ArrayView2<C>,
        sparse: &mut SparseCounts,
    ) -> Result<()> {
        let codes = codes.as_standard_layout();
        let counter = self.counter::<C, u16>(codes.view())?;
        let total = sparse.length.saturating_add(self.length(codes.dim())?);
        u32::try_from(total).map_err(|_| Error::TooManyBins(total))?;

        let mut bins = vec![0; counter.row_length().next_multiple_of(SWEEP)];
        let mut used = Vec::new();
        for row in 0..counter.grid.0 {
            counter.count_row(row, &mut bins[..counter.row_length()]);
            if counter.is_mostly_empty() {
                for column in 0..counter.grid.1 {
                    used.extend(counter.block(row, column));
                    used.sort_unstable();
                    used.drain(..)
                        .for_each(|code| sparse.take(&mut bins, column * self.bins() + code));
                }
            } else {
                sweep(level, &mut bins, sparse);
            }
            sparse.length += counter.row_length();
        }
        Ok(())
    }
}

fn sweep(level: Level, bins: &mut [u16], sparse: &mut SparseCounts) {
    dispatch!(level, simd => take_all(simd, bins, sparse));
}

#[simd]
fn take_all<S: Simd>(simd: S, bins: &mut [u16], sparse: &mut SparseCounts) {
    for start in (0..bins.len()).step_by(SWEEP) {
        let (low, high) = bins[start..][..SWEEP].split_at(SWEEP / 2);
        let low = u16x32::from_slice(simd, low).simd_eq(0).to_bitmask();
        let high = u16x32::from_slice(simd, high).simd_eq(0).to_bitmask();
        let mut used = !(low | high << (SWEEP / 2));
        while used != 0 {
            sparse.take(bins, start + used.trailing_zeros() as usize);
            used &= used - 1;
        }
    }
}
