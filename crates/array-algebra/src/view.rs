//! Passing matrices between ndarray and faer.

use faer::MatRef;
use ndarray::{Array2, ArrayView2};

/// Calls `action` with `matrix` as faer sees it, copied only if it is not contiguous.
pub(crate) fn with_faer<T: Clone, R>(
    matrix: ArrayView2<T>,
    action: impl FnOnce(MatRef<T>) -> R,
) -> R {
    let (rows, columns) = matrix.dim();
    if let Some(values) = matrix.as_slice() {
        action(MatRef::from_row_major_slice(values, rows, columns))
    } else if let Some(values) = matrix.t().as_slice() {
        action(MatRef::from_column_major_slice(values, rows, columns))
    } else if matrix.strides()[0].abs() < matrix.strides()[1].abs() {
        with_faer(matrix.t().as_standard_layout().t(), action)
    } else {
        with_faer(matrix.as_standard_layout().view(), action)
    }
}

pub(crate) fn to_array(matrix: MatRef<f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.shape(), |index| matrix[index])
}
