//! Resampling without aliasing.

use fast_image_resize::{
    FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer,
    images::{Image, ImageRef},
};
use ndarray::{Array2, ArrayView2, s};

use crate::similarity::Point;

/// Resizes an image that is not empty to `(rows, columns)`, averaging over what it drops.
pub(crate) fn resize(image: ArrayView2<u8>, (rows, columns): (usize, usize)) -> Array2<u8> {
    let image = image.as_standard_layout();
    let pixels = image.as_slice().expect("the layout is standard");
    let source = ImageRef::new(
        image.ncols() as u32,
        image.nrows() as u32,
        pixels,
        PixelType::U8,
    )
    .expect("the buffer has the stated size");
    let mut target = Image::new(columns as u32, rows as u32, PixelType::U8);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Hamming));
    Resizer::new()
        .resize(&source, &mut target, &options)
        .expect("the pixel types agree");
    Array2::from_shape_vec((rows, columns), target.into_vec())
        .expect("the buffer has the stated size")
}

/// Draws an image of `shape` whose point p shows the photo's point `place(p)`, an affine map.
/// Beyond the photo's edge, the edge is repeated.
pub(crate) fn warp(
    photo: ArrayView2<u8>,
    shape: (usize, usize),
    place: impl Fn(Point) -> Point,
) -> Array2<u8> {
    if photo.is_empty() || shape.0 == 0 || shape.1 == 0 {
        return Array2::zeros(shape);
    }
    let (width, height) = (shape.1 as f32, shape.0 as f32);
    let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]].map(&place);
    let distance = |p: Point, q: Point| (p[0] - q[0]).hypot(p[1] - q[1]);
    let step =
        (distance(corners[0], corners[1]) / width).min(distance(corners[0], corners[2]) / height);

    // Shrink the part that is needed to about the output's resolution; only then interpolate.
    let step = step.max(1.0);
    let [columns, rows] = [(0, photo.ncols()), (1, photo.nrows())].map(|(axis, length)| {
        let places = corners.map(|corner| corner[axis]);
        let low = places.into_iter().fold(f32::INFINITY, f32::min) - 2.0 * step;
        let high = places.into_iter().fold(0.0, f32::max) + 2.0 * step;
        let start = (low as usize).min(length - 1);
        start..(high as usize).clamp(start + 1, length)
    });
    let part = photo.slice(s![rows.clone(), columns.clone()]);
    let shrink = |length: usize| ((length as f32 / step).round() as usize).max(1);
    let small = resize(part, (shrink(rows.len()), shrink(columns.len())));
    let x_scale = small.ncols() as f32 / columns.len() as f32;
    let y_scale = small.nrows() as f32 / rows.len() as f32;
    Array2::from_shape_fn(shape, |(row, column)| {
        let [x, y] = place([column as f32 + 0.5, row as f32 + 0.5]);
        bicubic(
            &small,
            [
                (x - columns.start as f32) * x_scale,
                (y - rows.start as f32) * y_scale,
            ],
        )
    })
}

fn bicubic(image: &Array2<u8>, [x, y]: Point) -> u8 {
    let across = taps(x, image.ncols());
    let along_row = |row| {
        across
            .iter()
            .map(|&(column, weight)| weight * f32::from(image[[row, column]]))
            .sum::<f32>()
    };
    let value: f32 = taps(y, image.nrows())
        .iter()
        .map(|&(row, weight)| weight * along_row(row))
        .sum();
    (value + 0.5) as u8
}

/// The four pixels around a place on one axis, with their Catmull-Rom weights.
fn taps(place: f32, length: usize) -> [(usize, f32); 4] {
    let place = (place - 0.5).clamp(0.0, (length - 1) as f32);
    let pixel = place as usize;
    let t = place - pixel as f32;
    let weights = [
        ((-0.5 * t + 1.0) * t - 0.5) * t,
        (1.5 * t - 2.5) * t * t + 1.0,
        ((-1.5 * t + 2.0) * t + 0.5) * t,
        (0.5 * t - 0.5) * t * t,
    ];
    std::array::from_fn(|tap| {
        (
            (pixel + tap).saturating_sub(1).min(length - 1),
            weights[tap],
        )
    })
}
