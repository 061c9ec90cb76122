//! Turning, scaling and moving points of the plane.

/// A place in an image as `[x, y]`; the top left pixel spans 0 to 1 in both.
pub(crate) type Point = [f32; 2];

/// The map p ↦ [[a, −b], [b, a]] p + shift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Similarity {
    a: f32,
    b: f32,
    shift: Point,
}

impl Similarity {
    /// The map that brings `from` closest to `to`, by least squares.
    pub(crate) fn fit(from: &[Point], to: &[Point]) -> Self {
        let (from_mean, to_mean) = (mean(from), mean(to));
        let (mut dot, mut cross, mut norm) = (0.0, 0.0, 0.0);
        for (p, q) in from.iter().zip(to) {
            let [x, y] = [p[0] - from_mean[0], p[1] - from_mean[1]];
            let [u, v] = [q[0] - to_mean[0], q[1] - to_mean[1]];
            dot += x * u + y * v;
            cross += x * v - y * u;
            norm += x * x + y * y;
        }
        let turn = Self {
            a: dot / norm,
            b: cross / norm,
            shift: [0.0; 2],
        };
        let [x, y] = turn.apply(from_mean);
        Self {
            shift: [to_mean[0] - x, to_mean[1] - y],
            ..turn
        }
    }

    pub(crate) fn apply(&self, [x, y]: Point) -> Point {
        [
            self.a * x - self.b * y + self.shift[0],
            self.b * x + self.a * y + self.shift[1],
        ]
    }
}

fn mean(points: &[Point]) -> Point {
    [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f32>() / points.len() as f32)
}
