//! Flaws that photos of different people can have in common.

use std::f32::consts::{PI, TAU};

use image::codecs::jpeg::JpegEncoder;
use ndarray::{Array2, ArrayView2, Zip};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::occlusion::texture;
use crate::{Covered, Result, Size, decode_image, resize};

/// Something in a photo that says nothing about whom it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// Out of focus.
    Blur,
    /// Enlarged from 14 to 32 pixels across.
    Tiny,
    /// A mosaic of 8 to 24 squares across.
    Pixelation,
    /// Lines of letter-like strokes, from faint to opaque.
    Watermark,
    /// Saved as a very poor JPEG.
    Compression,
    /// A fixed pattern of grain, as from one sensor or one sheet of paper.
    Grain,
    /// Scan lines at any angle.
    Stripes,
    /// The hard shadow of something beside the face.
    Shadow,
    /// An oval mount or a patterned border.
    Frame,
    /// A patch of texture.
    Sticker,
    /// A cloth over nose and mouth, plain or patterned.
    Mask,
    /// Two dark lenses with their rims.
    Sunglasses,
    /// Smeared by a moving camera.
    Shake,
    /// Black and white dots, as in a newspaper.
    Halftone,
    /// Only a few greys.
    Posterisation,
    /// Seen through a wire fence.
    Fence,
    /// Seen through a pane that mirrors something else.
    Reflection,
    /// Light and dark swapped.
    Negative,
    /// So bright that much of the skin is white.
    Overexposure,
    /// Long thin lines, as on an old print.
    Scratches,
}

/// A point of a face, as shares of its width and height.
type Point = (f32, f32);

impl Flaw {
    /// Every flaw.
    pub const ALL: [Self; 20] = [
        Self::Blur,
        Self::Tiny,
        Self::Pixelation,
        Self::Watermark,
        Self::Compression,
        Self::Grain,
        Self::Stripes,
        Self::Shadow,
        Self::Frame,
        Self::Sticker,
        Self::Mask,
        Self::Sunglasses,
        Self::Shake,
        Self::Halftone,
        Self::Posterisation,
        Self::Fence,
        Self::Reflection,
        Self::Negative,
        Self::Overexposure,
        Self::Scratches,
    ];

    /// `face`, which shows forehead to chin, with this flaw. The mask is true where something opaque hides it.
    ///
    /// The seed sets the flaw's strength and pattern, so faces of one size that get one seed get the same.
    ///
    /// # Errors
    /// If the image is empty.
    pub fn apply(self, face: ArrayView2<u8>, seed: u64) -> Result<Covered> {
        let size = Size::of(face).check("the face's size")?;
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let unhidden = |image| Covered {
            image,
            mask: Array2::default(size.shape()),
        };
        let shrunk = |across: f32| {
            let down = across * size.height as f32 / size.width as f32;
            resize(
                face,
                Size::new(across as usize, (down as usize).clamp(1, 1024)),
            )
        };
        let width = size.width as f32;
        Ok(match self {
            Self::Blur => {
                let length = random.random_range(0.04..0.12) * width;
                let angles = [0.0, 0.25, 0.5, 0.75].map(|turn| turn * PI);
                unhidden(angles.into_iter().fold(face.to_owned(), |image, angle| {
                    smear(image.view(), length, angle)
                }))
            }
            Self::Shake => unhidden(smear(
                face,
                random.random_range(0.08..0.2) * width,
                random.random_range(0.0..PI),
            )),
            Self::Tiny => unhidden(resize(
                shrunk(random.random_range(14.0..33.0))?.view(),
                size,
            )?),
            Self::Pixelation => {
                let squares = shrunk(random.random_range(8.0..25.0))?;
                let (rows, columns) = squares.dim();
                let square = |(y, x)| squares[[y * rows / size.height, x * columns / size.width]];
                unhidden(Array2::from_shape_fn(size.shape(), square))
            }
            Self::Compression => unhidden(compressed(face, random.random_range(3..12))),
            Self::Posterisation => {
                let step = 256 / random.random_range(3..8_u32);
                unhidden(
                    face.mapv(|grey| (u32::from(grey) / step * step + step / 2).min(255) as u8),
                )
            }
            Self::Halftone => {
                let wave = TAU / random.random_range(3.0..6.0);
                let dot = |(y, x): (usize, usize), &grey: &u8| {
                    let screen = 127.5 + 63.0 * ((wave * x as f32).cos() + (wave * y as f32).cos());
                    255 * u8::from(f32::from(grey) > screen)
                };
                unhidden(Zip::indexed(face).map_collect(dot))
            }
            Self::Grain => {
                let fineness = random.random_range(1..=3);
                let grains = (
                    size.height.div_ceil(fineness),
                    size.width.div_ceil(fineness),
                );
                let grains = Array2::from_shape_simple_fn(grains, || random.random::<u8>());
                overlay(
                    face,
                    &resize(grains.view(), size)?,
                    random.random_range(0.03..0.3),
                    |_| true,
                )
            }
            Self::Stripes => {
                let (sin, cos) = [0.0, PI / 2.0, random.random_range(0.0..PI)]
                    [random.random_range(0..3_u8) as usize]
                    .sin_cos();
                let count = random.random_range(6.0..32.0);
                let shade = plain(size, 255 * random.random_range(0..2));
                overlay(face, &shade, random.random_range(0.05..0.5), |(x, y)| {
                    (count * (x * cos + y * sin)).rem_euclid(1.0) < 0.4
                })
            }
            Self::Fence => {
                let (count, shade) = (random.random_range(3.0..12.0), plain(size, random.random()));
                let (sin, cos) = [0.0, PI / 4.0][usize::from(random.random::<bool>())].sin_cos();
                let (wire, opacity) = (
                    random.random_range(0.06..0.2),
                    random.random_range(0.2..1.8_f32).min(1.0),
                );
                let is_wire = |along: f32| (count * along).rem_euclid(1.0) < wire;
                overlay(face, &shade, opacity, |(x, y)| {
                    is_wire(x * cos + y * sin) || is_wire(y * cos - x * sin)
                })
            }
            Self::Reflection => overlay(
                face,
                &texture(size, random)?,
                random.random_range(0.1..0.6),
                |_| true,
            ),
            Self::Negative => unhidden(face.mapv(|grey| !grey)),
            Self::Overexposure => {
                let gain = random.random_range(1.5..2.5);
                unhidden(face.mapv(|grey| (gain * f32::from(grey)) as u8))
            }
            Self::Scratches => {
                let (count, half_width) = (
                    random.random_range(4..16_u8),
                    random.random_range(0.004..0.012),
                );
                let lines = Vec::from_iter(
                    (0..count).map(|_| [(); 2].map(|()| (random.random(), random.random()))),
                );
                overlay(face, &plain(size, 235), 1.0, |point| {
                    lines.iter().any(|&line| is_near(point, line, half_width))
                })
            }
            Self::Shadow => {
                let ((sin, cos), edge) = (
                    random.random_range(0.0..TAU).sin_cos(),
                    random.random_range(-0.15..0.15),
                );
                let (ripple, depth) = (
                    random.random_range(5.0..30.0),
                    random.random_range(0.5..0.9),
                );
                overlay(face, &plain(size, 0), depth, |(x, y)| {
                    (x - 0.5) * cos + (y - 0.5) * sin
                        > edge + 0.06 * (ripple * (x * sin - y * cos)).sin()
                })
            }
            Self::Watermark => {
                let (strokes, half_width) = (lettering(random), random.random_range(0.006..0.02));
                let opacity = random.random_range(-2.3..0.2_f32).exp().min(1.0);
                let ink = plain(size, [0, 255, 255][random.random_range(0..3_u8) as usize]);
                overlay(face, &ink, opacity, |point| {
                    strokes
                        .iter()
                        .any(|&stroke| is_near(point, stroke, half_width))
                })
            }
            Self::Frame => {
                let (power, reach) = (
                    [2, 8][random.random_range(0..2_u8) as usize],
                    random.random_range(0.34..0.48),
                );
                overlay(face, &fabric(size, random)?, 1.0, |point| {
                    !is_within(point, (0.5, 0.5), (reach, reach), power)
                })
            }
            Self::Sticker => {
                let centre = (random.random_range(0.2..0.8), random.random_range(0.1..0.9));
                let radii = (
                    random.random_range(0.15..0.6),
                    random.random_range(0.1..0.35),
                );
                overlay(face, &texture(size, random)?, 1.0, |point| {
                    is_within(point, centre, radii, 4)
                })
            }
            Self::Mask => {
                let (top, droop) = (
                    random.random_range(0.46..0.56),
                    random.random_range(0.2..0.7),
                );
                overlay(face, &fabric(size, random)?, 1.0, |(x, y)| {
                    y > top + droop * (x - 0.5).powi(2)
                        && is_within((x, y), (0.5, 0.6), (0.48, 0.4), 3)
                })
            }
            Self::Sunglasses => {
                let (level, power) = (random.random_range(0.35..0.39), random.random_range(2..5));
                let radii = (
                    random.random_range(0.17..0.21),
                    random.random_range(0.075..0.115),
                );
                let (tint, glare) = (random.random_range(0..40), random.random_range(4..32));
                let glass = texture(size, random)?.mapv(|grey| tint + grey / glare);
                overlay(face, &glass, 1.0, |(x, y)| {
                    is_within(((x - 0.5).abs(), y), (0.23, level), radii, power)
                        || (y - level + radii.1 / 2.0).abs() < 0.012
                })
            }
        })
    }
}

/// `face` under `layer`, at this `opacity`, at the points for which `is_under` holds.
fn overlay(
    face: ArrayView2<u8>,
    layer: &Array2<u8>,
    opacity: f32,
    is_under: impl Fn(Point) -> bool,
) -> Covered {
    let (rows, columns) = face.dim();
    let under = Array2::from_shape_fn(face.dim(), |(y, x)| {
        is_under((
            (x as f32 + 0.5) / columns as f32,
            (y as f32 + 0.5) / rows as f32,
        ))
    });
    let mix = |&grey: &u8, &over: &u8, &is_under: &bool| {
        (f32::from(grey)
            + f32::from(is_under) * opacity * (f32::from(over) - f32::from(grey))
            + 0.5) as u8
    };
    Covered {
        image: Zip::from(face).and(layer).and(&under).map_collect(mix),
        mask: under.mapv(|is_under| is_under && opacity == 1.0),
    }
}

fn plain(size: Size, grey: u8) -> Array2<u8> {
    Array2::from_elem(size.shape(), grey)
}

/// Cloth of any shade, with pleats and a pattern that may each be absent or strong.
fn fabric(size: Size, random: &mut Xoshiro256PlusPlus) -> Result<Array2<u8>> {
    let (shade, pleats) = (
        random.random_range(20.0..235.0),
        random.random_range(30.0..90.0) / size.height as f32,
    );
    let [pleated, patterned] =
        [25.0, 0.7].map(|most| most * random.random_range(-0.4..1.0_f32).max(0.0));
    let thread = |(y, _), &grey: &u8| {
        (shade + pleated * (pleats * y as f32).sin() + patterned * (f32::from(grey) - 128.0)) as u8
    };
    Ok(Zip::indexed(&texture(size, random)?).map_collect(thread))
}

/// Whether a point is in a superellipse: an ellipse at a `power` of 2, and nearly a box at 8.
fn is_within((x, y): Point, centre: Point, radii: Point, power: i32) -> bool {
    ((x - centre.0) / radii.0).abs().powi(power) + ((y - centre.1) / radii.1).abs().powi(power)
        < 1.0
}

/// Strokes that pass for one to five lines of capitals.
fn lettering(random: &mut Xoshiro256PlusPlus) -> Vec<[Point; 2]> {
    let (lines, height, slant) = (
        random.random_range(1..=5_u8),
        random.random_range(0.08..0.18),
        random.random_range(-0.5..0.5_f32).powi(3) * 4.0,
    );
    let mut strokes = Vec::new();
    for line in 0..lines {
        let top =
            (f32::from(line) + random.random_range(0.2..0.8)) / f32::from(lines) - height / 2.0;
        for letter in 0..(1.0 / height) as u8 {
            let mut corner = || {
                let [right, down] = [(); 2].map(|()| f32::from(random.random_range(0..3_u8)) / 2.0);
                let x = (f32::from(letter) + 0.15 + 0.7 * right) * height;
                (x, top + down * height + slant * (x - 0.5))
            };
            strokes.extend([(); 4].map(|()| [corner(), corner()]));
        }
    }
    strokes
}

fn is_near((x, y): Point, [from, to]: [Point; 2], reach: f32) -> bool {
    if x < from.0.min(to.0) - reach || x > from.0.max(to.0) + reach {
        return false;
    }
    let ((x, y), (right, down)) = ((x - from.0, y - from.1), (to.0 - from.0, to.1 - from.1));
    let along = ((x * right + y * down) / (right * right + down * down).max(1e-9)).clamp(0.0, 1.0);
    (x - along * right).powi(2) + (y - along * down).powi(2) < reach * reach
}

/// The mean along a line of this `length`, in pixels, through each pixel.
fn smear(image: ArrayView2<u8>, length: f32, angle: f32) -> Array2<u8> {
    let (reach, (sin, cos)) = ((length / 2.0).round() as isize, angle.sin_cos());
    let steps = Vec::from_iter(
        (-reach..=reach).map(|step| [sin, cos].map(|share| (step as f32 * share).round() as isize)),
    );
    let (rows, columns) = image.dim();
    Array2::from_shape_fn(image.dim(), |(y, x)| {
        let at = |&[down, right]: &[isize; 2]| {
            usize::from(
                image[[
                    y.saturating_add_signed(down).min(rows - 1),
                    x.saturating_add_signed(right).min(columns - 1),
                ]],
            )
        };
        ((steps.iter().map(at).sum::<usize>() + steps.len() / 2) / steps.len()) as u8
    })
}

/// The image after JPEG at this quality. One that is too long for that format stays as it is.
fn compressed(image: ArrayView2<u8>, quality: u8) -> Array2<u8> {
    let (pixels, mut jpeg) = (Vec::from_iter(image.iter().copied()), Vec::new());
    let (width, height) = (image.ncols() as u32, image.nrows() as u32);
    let encoded = JpegEncoder::new_with_quality(&mut jpeg, quality).encode(
        &pixels,
        width,
        height,
        image::ExtendedColorType::L8,
    );
    encoded
        .ok()
        .and_then(|()| decode_image(&jpeg).ok())
        .unwrap_or_else(|| image.to_owned())
}
