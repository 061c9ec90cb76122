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
    /// The map that brings `from` closest to `to`, by weighted least squares.
    pub(crate) fn fit(from: &[Point], to: &[Point], weights: &[f32]) -> Self {
        let (from_mean, to_mean) = (mean(from, weights), mean(to, weights));
        let (mut dot, mut cross, mut norm) = (0.0, 0.0, 0.0);
        for ((p, q), weight) in from.iter().zip(to).zip(weights) {
            let [x, y] = [p[0] - from_mean[0], p[1] - from_mean[1]];
            let [u, v] = [q[0] - to_mean[0], q[1] - to_mean[1]];
            dot += weight * (x * u + y * v);
            cross += weight * (x * v - y * u);
            norm += weight * (x * x + y * y);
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

fn mean(points: &[Point], weights: &[f32]) -> Point {
    let weighted = |axis: usize| {
        points
            .iter()
            .zip(weights)
            .map(|(point, weight)| weight * point[axis])
            .sum::<f32>()
    };
    [0, 1].map(|axis| weighted(axis) / weights.iter().sum::<f32>())
}
