//! Small maps with one number a cell.

use ndarray::{Array2, ArrayView2};

/// `cells` after `passes` of the weights 1, 2, 1 along each axis. Past the borders, the last cells repeat.
pub(super) fn blur(cells: ArrayView2<f32>, passes: usize) -> Array2<f32> {
    let (rows, columns) = cells.dim();
    let mut values: Vec<f32> = cells.iter().copied().collect();
    let mut across = values.clone();
    let neighbours =
        |place: usize, side: usize| [place.saturating_sub(1), place, (place + 1).min(side - 1)];
    for _ in 0..passes {
        for (row, blurred) in values
            .chunks_exact(columns)
            .zip(across.chunks_exact_mut(columns))
        {
            for (column, blurred) in blurred.iter_mut().enumerate() {
                let [left, middle, right] = neighbours(column, columns);
                *blurred = row[left] + 2.0 * row[middle] + row[right];
            }
        }
        for (row, blurred) in values.chunks_exact_mut(columns).enumerate() {
            let [above, middle, below] =
                neighbours(row, rows).map(|row| &across[row * columns..][..columns]);
            for column in 0..columns {
                blurred[column] = (above[column] + 2.0 * middle[column] + below[column]) / 16.0;
            }
        }
    }
    Array2::from_shape_vec((rows, columns), values).expect("one value a cell")
}

/// The value that this `share` of the cells lie below.
pub(super) fn quantile(cells: ArrayView2<f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = cells.iter().copied().collect();
    let place = (share * (values.len() - 1) as f32) as usize;
    *values.select_nth_unstable_by(place, f32::total_cmp).1
}

/// `cells` stretched over `pixels`, linearly between their centres.
pub(super) fn enlarge(cells: ArrayView2<f32>, pixels: (usize, usize)) -> Array2<f32> {
    let weights = |pixels: usize, cells: usize| {
        Array2::from_shape_fn((pixels, cells), |(pixel, cell)| {
            let place = (pixel as f32 + 0.5) * cells as f32 / pixels as f32 - 0.5;
            (1.0 - (place.clamp(0.0, cells as f32 - 1.0) - cell as f32).abs()).max(0.0)
        })
    };
    weights(pixels.0, cells.nrows())
        .dot(&cells)
        .dot(&weights(pixels.1, cells.ncols()).t())
}
