//! What each region of one face looks like, whoever it shows.

use face_data::{Size, resize};
use ndarray::{ArrayView2, Zip};
use pca_conv::Scratch;

use super::codes::Codes;
use super::{CODES, SIZE, sized};
use crate::Result;
use crate::regions::{COLUMNS, Map, REGIONS, SIDE, blur, map, mean, pool};

/// Added to grey levels before their ratios are taken, so that noise in the dark stays small.
const BLACK_LEVEL: f32 = 12.0;
/// The least share of a face that must not be flat: about one eye with its brow.
const LEAST_TEXTURED: f32 = 0.1;
/// A region that is smoother than this is as good as flat.
const TOO_SMOOTH: f32 = 0.95;
/// The least detail that a face must have: about that of one which is 10 pixels across.
const LEAST_DETAIL: f32 = 0.035;

/// A face's quality measures, one map each.
pub(crate) struct Quality {
    /// The share of pixels that are not flat.
    pub(crate) textured: Map,
    /// How far codes two pixels apart agree, from 0 by chance to 1. Blur and stripes raise it.
    pub(crate) smoothness: Map,
    /// The logarithm of the mean gradient over the mean grey.
    pub(crate) contrast: Map,
    /// The logarithm of the gradient's root mean square over its mean. Drawn edges raise it.
    pub(crate) edginess: Map,
    /// The logarithm of the mean grey over the whole face's.
    pub(crate) brightness: Map,
}

/// Why too little of a face is left to tell who it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLittle {
    /// Nine tenths of it are of one shade.
    #[error("too little of the face is left to judge: nearly all of it is blank or covered")]
    Blank,
    /// It has no detail finer than an eye.
    #[error("too little of the face is left to judge: it is too blurred or too small")]
    Blurred,
}

/// Why `face` cannot be judged in any gallery, or `None` if it can.
pub fn check_detail(face: ArrayView2<u8>) -> Result<Option<TooLittle>> {
    let face = sized(face)?;
    let codes = CODES.codes(face.view(), &mut Scratch::default())?;
    too_little(face.view(), Quality::of(face.view(), &codes)?.is_blank())
}

/// The same, where it is known whether the face [is blank](Quality::is_blank).
pub(crate) fn too_little(face: ArrayView2<u8>, is_blank: bool) -> Result<Option<TooLittle>> {
    let face = sized(face)?;
    let mean_grey = (face.fold(0, |sum, &grey| sum + usize::from(grey)) / face.len()) as u8;
    let quarter = resize(face.view(), Size::new(SIZE.width / 4, SIZE.height / 4))?;
    // Its detail is what it loses at a quarter of its size, as a share of all its variation.
    let (mut lost, mut variation) = (0, 0);
    Zip::from(&face)
        .and(&resize(quarter.view(), SIZE)?)
        .for_each(|&grey, &smooth| {
            lost += u32::from(grey.abs_diff(smooth));
            variation += u32::from(grey.abs_diff(mean_grey));
        });
    let is_blurred = (lost as f32) < LEAST_DETAIL * variation as f32;
    Ok(is_blank
        .then_some(TooLittle::Blank)
        .or(is_blurred.then_some(TooLittle::Blurred)))
}

impl Quality {
    pub(crate) const MEASURES: usize = 5;

    /// Measures a face of [`SIZE`] that has these maps of codes. Both lie row by row.
    pub(crate) fn of(face: ArrayView2<u8>, Codes([maps, _]): &Codes) -> Result<Self> {
        let rows = "the layout is standard";
        let textured = CODES.grids[0].textured_share(maps.view())?;
        let [grey, slope, square] = moments(face.as_slice().expect(rows));
        let overall = mean(&grey) + BLACK_LEVEL;
        // Half a grey level is the step that rounding alone makes.
        let slope = slope.map(|slope| slope + 0.5);
        Ok(Self {
            textured: blur(&pool(textured.as_slice().expect(rows)), 1),
            smoothness: blur(&smoothness(maps.as_slice().expect(rows)), 1),
            contrast: map(|at| (slope[at] / (grey[at] + BLACK_LEVEL)).ln()),
            edginess: blur(&map(|at| ((square[at].sqrt() + 0.5) / slope[at]).ln()), 1),
            brightness: map(|at| ((grey[at] + BLACK_LEVEL) / overall).ln()),
        })
    }

    pub(crate) fn maps(&self) -> [&Map; Self::MEASURES] {
        [
            &self.textured,
            &self.smoothness,
            &self.contrast,
            &self.edginess,
            &self.brightness,
        ]
    }

    /// Whether nearly all of the face is flat.
    pub(crate) fn is_blank(&self) -> bool {
        mean(&map(|at| {
            self.textured[at] * f32::from(self.smoothness[at] < TOO_SMOOTH)
        })) < LEAST_TEXTURED
    }
}

/// Each region's mean grey level, mean absolute gradient and mean squared gradient.
fn moments(pixels: &[u8]) -> [Map; 3] {
    const WIDTH: usize = SIZE.width;
    let (rows, _) = pixels.as_chunks::<WIDTH>();
    let mut sums = [[0; REGIONS]; 3];
    for (y, row) in rows.iter().enumerate() {
        let below = &rows[(y + 1).min(rows.len() - 1)];
        let slopes: [u32; WIDTH] = std::array::from_fn(|x| {
            u32::from(row[x].abs_diff(row[(x + 1).min(WIDTH - 1)]))
                + u32::from(row[x].abs_diff(below[x]))
        });
        let spans = row.chunks_exact(SIDE).zip(slopes.chunks_exact(SIDE));
        for (region, (greys, slopes)) in (y / SIDE * COLUMNS..).zip(spans) {
            sums[0][region] += greys.iter().map(|&grey| u32::from(grey)).sum::<u32>();
            sums[1][region] += slopes.iter().sum::<u32>();
            sums[2][region] += slopes.iter().map(|slope| slope * slope).sum::<u32>();
        }
    }
    sums.map(|sums| sums.map(|sum| sum as f32 / (SIDE * SIDE) as f32))
}

/// The agreement of codes with those two pixels to the right and two below, on two rows of each region.
fn smoothness(maps: &[u8]) -> Map {
    let (spans, _) = maps.as_chunks::<SIDE>();
    let (mut differing, mut bits) = ([0; REGIONS], 0);
    for plane in spans.chunks_exact(SIDE * REGIONS) {
        for row in [1, 5] {
            for (region, differing) in differing.iter_mut().enumerate() {
                let at = (region / COLUMNS * SIDE + row) * COLUMNS + region % COLUMNS;
                let [here, below] = [at, at + 2 * COLUMNS].map(|at| u64::from_le_bytes(plane[at]));
                *differing +=
                    (here ^ below).count_ones() + ((here ^ (here >> 16)) << 16).count_ones();
            }
            bits += 64 + 48;
        }
    }
    differing.map(|differing| 1.0 - 2.0 * differing as f32 / bits as f32)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array3, indices};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn smoothness_equals_its_naive_twin() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let maps = Array3::from_shape_simple_fn((3, SIZE.height, SIZE.width), || {
            random.random::<u8>() & 0x37
        });
        for (region, found) in smoothness(maps.as_slice().unwrap()).into_iter().enumerate() {
            let mut differing = Vec::new();
            for (plane, row, column) in indices((3, 2, SIDE)) {
                let (y, x) = (
                    region / COLUMNS * SIDE + 1 + 4 * row,
                    region % COLUMNS * SIDE + column,
                );
                let others = [(y + 2, x)]
                    .into_iter()
                    .chain((column + 2 < SIDE).then_some((y, x + 2)));
                differing.extend(others.map(|(down, right)| {
                    (maps[[plane, y, x]] ^ maps[[plane, down, right]]).count_ones() as f32
                }));
            }
            assert!((found - (1.0 - mean(&differing) / 4.0)).abs() < 1e-5);
        }
    }
}
