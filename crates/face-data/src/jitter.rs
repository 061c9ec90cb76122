//! Cropping a face badly on purpose.

use ndarray::{Array2, ArrayView2};

use crate::Result;
use crate::error::require;

/// An error in a crop's position, scale and angle. The default is no error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jitter {
    /// How far the face moves right, as a share of the width.
    pub right: f64,
    /// How far the face moves down, as a share of the height.
    pub down: f64,
    /// How much the face grows about the centre: 0.05 is 5% larger, −0.05 is 5% smaller.
    pub growth: f64,
    /// How far the face turns clockwise about the centre.
    pub degrees: f64,
}

impl Jitter {
    /// The face as such a crop would show it, interpolated bilinearly, with the border repeated where it runs out.
    ///
    /// # Errors
    /// If a field is not finite, or `growth` is −1 or less.
    pub fn apply(&self, face: ArrayView2<u8>) -> Result<Array2<u8>> {
        for value in [self.right, self.down, self.growth, self.degrees] {
            require(value.is_finite(), "a jitter", value, "finite")?;
        }
        require(self.growth > -1.0, "the growth", self.growth, "above -1")?;
        let (height, width) = (face.nrows() as f64, face.ncols() as f64);
        let (centre_y, centre_x) = ((height - 1.0) / 2.0, (width - 1.0) / 2.0);
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        let scale = 1.0 + self.growth;
        Ok(Array2::from_shape_fn(face.dim(), |(row, column)| {
            let y = (row as f64 - centre_y - self.down * height) / scale;
            let x = (column as f64 - centre_x - self.right * width) / scale;
            let (top, bottom, lower) = neighbours(centre_y + cos * y - sin * x, face.nrows());
            let (left, right, further) = neighbours(centre_x + cos * x + sin * y, face.ncols());
            let along = |row| mix(face[[row, left]].into(), face[[row, right]].into(), further);
            mix(along(top), along(bottom), lower).round() as u8
        }))
    }
}

/// The indices on each side of a position, and the weight of the second.
fn neighbours(position: f64, length: usize) -> (usize, usize, f64) {
    let position = position.clamp(0.0, (length - 1) as f64);
    let first = position as usize;
    (first, (first + 1).min(length - 1), position - first as f64)
}

fn mix(first: f64, second: f64, weight: f64) -> f64 {
    first + (second - first) * weight
}
