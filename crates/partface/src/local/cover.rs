//! Which parts of a face voted, and which seem to be covered.

use ndarray::{Array2, ArrayView2};
use pca_conv::Scratch;

use super::LocalModel;
use crate::{Explanation, Result};

impl LocalModel {
    pub(crate) fn explain(&self, face: ArrayView2<u8>) -> Result<Explanation> {
        let evidence = self.evidence(face, &mut Scratch::default())?;
        let best =
            array_algebra::best_columns(evidence.scores.view().insert_axis(ndarray::Axis(0)))[0];
        let on_grid = |cells: ndarray::Array1<f32>| {
            cells
                .into_shape_with_order(evidence.textured.dim())
                .expect("one value a cell")
        };
        let similarities = evidence.similarities.row(best);
        let votes = on_grid(evidence.cohort.votes(similarities)? * &evidence.cell_weights);
        let likeness = blur(
            (on_grid(similarities.to_owned()) * &evidence.textured).view(),
            4,
        );
        Ok(Explanation {
            votes: enlarge(votes.view(), face.dim()),
            covered: enlarge(likeness.view(), face.dim()).mapv(|likeness| likeness < 0.3),
        })
    }
}

/// `cells` after `passes` of the weights 1, 2, 1 along each axis. Past the borders, the last cells repeat.
pub(super) fn blur(cells: ArrayView2<f32>, passes: usize) -> Array2<f32> {
    let mut cells = cells.to_owned();
    for _ in 0..2 * passes {
        let last = cells.nrows() - 1;
        cells = Array2::from_shape_fn((cells.ncols(), cells.nrows()), |(x, y)| {
            (cells[[y.saturating_sub(1), x]] + 2.0 * cells[[y, x]] + cells[[last.min(y + 1), x]])
                / 4.0
        });
    }
    cells
}

/// `cells` stretched over `pixels`, linearly between their centres.
fn enlarge(cells: ArrayView2<f32>, pixels: (usize, usize)) -> Array2<f32> {
    let weights = |pixels: usize, cells: usize| {
        Array2::from_shape_fn((pixels, cells), |(pixel, cell)| {
            let place = ((pixel as f32 + 0.5) * cells as f32 / pixels as f32 - 0.5)
                .clamp(0.0, cells as f32 - 1.0);
            (1.0 - (place - cell as f32).abs()).max(0.0)
        })
    };
    weights(pixels.0, cells.nrows())
        .dot(&cells)
        .dot(&weights(pixels.1, cells.ncols()).t())
}
