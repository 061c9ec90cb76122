//! A found face, its aligned crop, and which face a photo is of.

use ndarray::{Array2, ArrayView2};

use crate::{
    similarity::{Point, Similarity},
    warp::warp,
};

/// A face in a photo. Places are in the photo's pixels, from its top left corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// The box around the face. It may reach beyond the photo.
    pub bounds: Bounds,
    /// As `[x, y]`: the eyes, the tip of the nose and the corners of the mouth, each pair from the left.
    pub landmarks: [[f32; 2]; 5],
    /// The detector's score, from 0 to 1; higher is more like a face.
    pub score: f32,
}

/// An upright box, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The left edge.
    pub left: f32,
    /// The top edge.
    pub top: f32,
    /// The width.
    pub width: f32,
    /// The height.
    pub height: f32,
}

/// The face that a photo of `(rows, columns)` pixels is clearly of, if there is one.
///
/// That is a face with more than twice the area of every other, or else one that lies on the
/// photo's centre while each of the others is a quarter smaller or cut by the photo's edge.
pub fn main_face(faces: &[Face], (rows, columns): (usize, usize)) -> Option<&Face> {
    let photo = Bounds {
        left: 0.0,
        top: 0.0,
        width: columns as f32,
        height: rows as f32,
    };
    let seen = |face: &Face| face.bounds.shared_area(&photo);
    let cut = |face: &Face| seen(face) < 0.99 * face.bounds.area();
    let beats_all = |face: &Face, beats: &dyn Fn(&Face) -> bool| {
        faces
            .iter()
            .all(|other| std::ptr::eq(face, other) || beats(other))
    };
    let largest = faces
        .iter()
        .find(|face| beats_all(face, &|other| seen(face) > 2.0 * seen(other)));
    largest.or_else(|| {
        faces.iter().find(|face| {
            let aside =
                |other: &Face| seen(other) < 0.75 * seen(face) || (cut(other) && !cut(face));
            face.bounds.contains(photo.centre()) && beats_all(face, &aside)
        })
    })
}

/// The width and height of the frame that a crop shows.
pub(crate) const FRAME: Point = [64.0, 88.0];
/// Where the landmarks of an aligned face lie in the frame.
const TEMPLATE: [Point; 5] = [
    [18.0, 33.0],
    [46.0, 33.0],
    [32.0, 49.0],
    [20.0, 62.0],
    [44.0, 62.0],
];

/// The eyes count most: the nose and mouth move with pose and expression.
const LANDMARK_WEIGHTS: [f32; 5] = [1.0, 1.0, 0.3, 0.3, 0.3];
/// Scales and downward shifts of the frame that undo the detector's usual errors. It takes a face behind
/// sunglasses to be smaller and lower than it is, and one behind a scarf to be larger.
const CORRECTIONS: [(f32, f32); 3] = [(1.08, -3.0), (0.91, 3.0), (0.84, 0.0)];

impl Face {
    /// The face alone, upright, from forehead to chin, as an image of `(rows, columns)` pixels.
    ///
    /// Every size shows the same part of the face; 11 rows to 8 columns keeps its proportions.
    pub fn crop(&self, photo: ArrayView2<u8>, (rows, columns): (usize, usize)) -> Array2<u8> {
        let to_photo = self.frame_to_photo();
        let (across, down) = (FRAME[0] / columns as f32, FRAME[1] / rows as f32);
        warp(photo, (rows, columns), |[x, y]| {
            to_photo.apply([x * across, y * down])
        })
    }

    /// Where else the face may lie if it is covered, since hidden landmarks are guessed.
    ///
    /// A recogniser does well to try the crops of these too, and keep the best match.
    pub fn alternatives(&self) -> [Self; 3] {
        let to_photo = self.frame_to_photo();
        let [centre_x, centre_y] = FRAME.map(|side| side / 2.0);
        CORRECTIONS.map(|(scale, down)| {
            let corrected = |[x, y]: Point| {
                [
                    centre_x + scale * (x - centre_x),
                    centre_y + scale * (y - centre_y) + down,
                ]
            };
            Self {
                landmarks: TEMPLATE.map(|point| to_photo.apply(corrected(point))),
                ..*self
            }
        })
    }

    pub(crate) fn frame_to_photo(&self) -> Similarity {
        Similarity::fit(&TEMPLATE, &self.landmarks, &LANDMARK_WEIGHTS)
    }
}

impl Bounds {
    pub(crate) fn around([x, y]: Point, width: f32, height: f32) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            width,
            height,
        }
    }

    pub(crate) fn centre(&self) -> Point {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    pub(crate) fn area(&self) -> f32 {
        self.width * self.height
    }

    pub(crate) fn contains(&self, [x, y]: Point) -> bool {
        (self.left..self.left + self.width).contains(&x)
            && (self.top..self.top + self.height).contains(&y)
    }

    /// Whether two boxes overlap so much that they show one face.
    pub(crate) fn coincides(&self, other: &Self) -> bool {
        self.shared_area(other) > 0.5 * self.area().min(other.area())
    }

    fn shared_area(&self, other: &Self) -> f32 {
        let width =
            (self.left + self.width).min(other.left + other.width) - self.left.max(other.left);
        let height =
            (self.top + self.height).min(other.top + other.height) - self.top.max(other.top);
        width.max(0.0) * height.max(0.0)
    }
}
