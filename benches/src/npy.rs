//! Arrays in NumPy's file format, for the peers.

use ndarray::{ArrayBase, Data, Dimension};

/// A number that can be handed to a peer.
pub trait Element: Copy {
    /// NumPy's name for the type.
    const DTYPE: &'static str;
    /// Appends the number's little-endian bytes.
    fn append_to(self, bytes: &mut Vec<u8>);
    /// The number as the peer reads it when it stands alone.
    fn to_f64(self) -> f64;
}

macro_rules! elements {
    ($($rust:ty as $stored:ty = $dtype:literal),*) => {$(
        impl Element for $rust {
            const DTYPE: &'static str = $dtype;
            #[inline]
            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend((self as $stored).to_le_bytes());
            }
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}

elements!(
    u8 as u8 = "|u1",
    u16 as u16 = "<u2",
    i32 as i32 = "<i4",
    usize as i64 = "<i8",
    f32 as f32 = "<f4",
    f64 as f64 = "<f8"
);

pub(crate) fn encode<S: Data<Elem: Element>, D: Dimension>(array: &ArrayBase<S, D>) -> Vec<u8> {
    let shape: String = array.shape().iter().map(|n| format!("{n},")).collect();
    let dtype = S::Elem::DTYPE;
    let fields = format!("{{'descr':'{dtype}','fortran_order':False,'shape':({shape})}}");
    // The header is padded so that the data start at byte 128.
    let mut bytes = b"\x93NUMPY\x01\x00\x76\x00".to_vec();
    bytes.extend(format!("{fields:117}\n").bytes());
    array.iter().for_each(|value| value.append_to(&mut bytes));
    bytes
}
