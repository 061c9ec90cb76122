//! What is seen of one face by fixed filters, which owe nothing to any gallery.

pub(crate) mod codes;
pub(crate) mod quality;
pub(crate) mod texture;

use std::sync::LazyLock;

use face_data::{Size, resize};
use ndarray::{ArrayView2, CowArray, Ix2};

use self::codes::CodeMaker;
pub use self::quality::{TooLittle, check_detail};
use self::texture::TextureMaker;
use crate::Result;

/// The size at which every face is looked at, so that one calibration serves all.
pub const SIZE: Size = Size::new(96, 128);

pub(crate) static CODES: LazyLock<CodeMaker> =
    LazyLock::new(|| CodeMaker::new().expect("the fixed filters are valid"));
pub(crate) static TEXTURES: LazyLock<TextureMaker> =
    LazyLock::new(|| TextureMaker::new().expect("the fixed filters are valid"));

/// `face` at [`SIZE`], row by row.
pub(crate) fn sized(face: ArrayView2<'_, u8>) -> Result<CowArray<'_, u8, Ix2>> {
    if face.dim() == SIZE.shape() && face.is_standard_layout() {
        return Ok(face.into());
    }
    Ok(resize(face, SIZE)?.into())
}
