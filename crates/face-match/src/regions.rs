//! Maps with one number for each region of 8×8 pixels.

use ndarray::{Array2, ArrayView2};

pub(crate) const ROWS: usize = 16;
pub(crate) const COLUMNS: usize = 12;
pub(crate) const REGIONS: usize = ROWS * COLUMNS;
/// The side of a region, in pixels.
pub(crate) const SIDE: usize = 8;

/// One number a region, row by row.
pub(crate) type Map = [f32; REGIONS];

/// The map that has `value(region)` at each region.
pub(crate) fn map(value: impl FnMut(usize) -> f32) -> Map {
    std::array::from_fn(value)
}

/// The mean of each region's 2×2 cells, which come row by row.
pub(crate) fn pool(cells: &[f32]) -> Map {
    map(|region| {
        let first = region / COLUMNS * 4 * COLUMNS + region % COLUMNS * 2;
        let below = first + 2 * COLUMNS;
        0.25 * (cells[first] + cells[first + 1] + cells[below] + cells[below + 1])
    })
}

/// The regions to the left, to the right, above and below. Past the border, the region itself.
pub(crate) fn neighbours(region: usize) -> [usize; 4] {
    let (row, column) = (region / COLUMNS, region % COLUMNS);
    [
        region - usize::from(column > 0),
        region + usize::from(column + 1 < COLUMNS),
        region - COLUMNS * usize::from(row > 0),
        region + COLUMNS * usize::from(row + 1 < ROWS),
    ]
}

/// `values` after `passes` of the weights 1, 2, 1 along each axis.
pub(crate) fn blur(values: &Map, passes: usize) -> Map {
    let mut values = *values;
    for _ in 0..passes {
        let mut across = [[0.0; COLUMNS]; ROWS];
        for (row, blurred) in values.as_chunks::<COLUMNS>().0.iter().zip(&mut across) {
            *blurred = std::array::from_fn(|column| {
                row[column.saturating_sub(1)]
                    + 2.0 * row[column]
                    + row[(column + 1).min(COLUMNS - 1)]
            });
        }
        for (row, blurred) in values.as_chunks_mut::<COLUMNS>().0.iter_mut().enumerate() {
            let (above, below) = (
                &across[row.saturating_sub(1)],
                &across[(row + 1).min(ROWS - 1)],
            );
            *blurred = std::array::from_fn(|column| {
                (above[column] + 2.0 * across[row][column] + below[column]) / 16.0
            });
        }
    }
    values
}

/// `values` with left and right swapped.
pub(crate) fn mirror(values: &Map) -> Map {
    map(|region| values[region + COLUMNS - 1 - 2 * (region % COLUMNS)])
}

pub(crate) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}

/// The upper median of values, of which there is at least one.
pub(crate) fn median(values: &[f32]) -> f32 {
    let mut values = values.to_vec();
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

/// `values` stretched over `pixels`, linearly between the regions' centres.
pub(crate) fn enlarge(values: &Map, pixels: (usize, usize)) -> Array2<f32> {
    let weights = |pixels: usize, regions: usize| {
        Array2::from_shape_fn((pixels, regions), |(pixel, region)| {
            let place = (pixel as f32 + 0.5) * regions as f32 / pixels as f32 - 0.5;
            (1.0 - (place.clamp(0.0, regions as f32 - 1.0) - region as f32).abs()).max(0.0)
        })
    };
    let values = ArrayView2::from_shape((ROWS, COLUMNS), values).expect("one value a region");
    weights(pixels.0, ROWS)
        .dot(&values)
        .dot(&weights(pixels.1, COLUMNS).t())
}
