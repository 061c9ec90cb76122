//! What a method has learned, as grey images.

use face_data::resize;
use ndarray::{Array2, ArrayView2};

use crate::Result;
use crate::features::{Extractor, Learned};

/// Grey images of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Pictures {
    /// What they show, such as "Stage 1 filters".
    pub title: String,
    /// The images, all of one size.
    pub images: Vec<Array2<u8>>,
}

pub(crate) fn of(extractor: &Extractor, face: ArrayView2<u8>) -> Result<Vec<Pictures>> {
    let mut all = Vec::new();
    match &extractor.learned {
        Learned::Pixels => {}
        Learned::Gabor(gabor) => {
            let wavelets = gabor.bank.wavelets();
            let images = wavelets
                .iter()
                .map(Array2::view)
                .map(around_mid_grey)
                .collect();
            all.push(Pictures {
                title: "Gabor bank".into(),
                images,
            });
        }
        Learned::Codes(codes) => {
            for (number, stage) in (1..).zip(codes.network.stages()) {
                let images = stage.filters().outer_iter().map(around_mid_grey).collect();
                all.push(Pictures {
                    title: format!("Stage {number} filters"),
                    images,
                });
            }
            // The strongest filter has the lowest bit. Reversing the bits gives it the most contrast.
            let grey = |map: ArrayView2<u16>| map.mapv(|code| (code.reverse_bits() >> 8) as u8);
            let maps = codes.network.encode(resize(face, extractor.size)?.view())?;
            all.push(Pictures {
                title: "Code maps".into(),
                images: maps.outer_iter().map(grey).collect(),
            });
        }
    }
    Ok(all)
}

/// Zero becomes mid-grey, and the largest magnitude black or white.
fn around_mid_grey(filter: ArrayView2<f32>) -> Array2<u8> {
    let peak = filter.fold(f32::MIN_POSITIVE, |peak, weight| peak.max(weight.abs()));
    filter.mapv(|weight| (127.5 + 127.5 * (weight / peak)).round() as u8)
}
