//! The fine description of a face: 32 sign bits a pixel, from a two-stage PCANet.

use array_algebra::symmetric_eigen;
use block_vote::{CellGrid, ElasticProbe, Shift};
use ndarray::{Array2, Array3, ArrayView2, ArrayView3, Axis};
use pca_conv::{Border, Network, Scratch, Stage, Wiring};

use crate::{Result, Size};

/// The side of a filter.
const SIDE: usize = 5;
/// The filters in the first stage, each of which gives one map of codes.
const MAPS: usize = 4;
/// What a shift of more than one pixel costs. Far shifts are many, so chance favours them.
const FAR_COST: f32 = 0.02;

#[derive(Debug)]
pub(super) struct CodeMaker {
    pub(super) grid: CellGrid,
    network: Network,
}

impl CodeMaker {
    pub(super) fn new(size: Size) -> Result<Self> {
        let stages = [MAPS, 8]
            .map(|filters| Ok(Stage::new(principal_filters(filters)?, Border::Replicate)?));
        let wiring = Wiring {
            fused: false,
            multi_scale: false,
        };
        Ok(Self {
            grid: CellGrid::new((MAPS, size.height, size.width))?,
            network: Network::new(stages.into_iter().collect::<Result<_>>()?, wiring)?,
        })
    }

    pub(super) fn maps(&self, face: ArrayView2<u8>, scratch: &mut Scratch) -> Result<Array3<u8>> {
        let mut maps = Array3::zeros((MAPS, face.nrows(), face.ncols()));
        self.network
            .for_each_code_map(face, scratch, |index, codes| {
                maps.index_axis_mut(Axis(0), index)
                    .zip_mut_with(&codes, |byte, &code| *byte = code as u8);
            })?;
        Ok(maps)
    }

    /// Searches every pixel next to a cell's own place, and every second one in an octagon out to `reach`.
    pub(super) fn probe(&self, maps: ArrayView3<u8>, reach: u8) -> Result<ElasticProbe> {
        let steps = || -isize::from(reach)..=isize::from(reach);
        let places = steps().flat_map(|down| steps().map(move |right| (down, right)));
        let shifts = places.filter_map(|(down, right)| {
            let near = down.abs() <= 1 && right.abs() <= 1;
            let cost = if near { 0.0 } else { FAR_COST };
            let far = down % 2 == 0
                && right % 2 == 0
                && 2 * (down.abs() + right.abs()) <= 3 * isize::from(reach);
            (near || far).then_some(Shift { down, right, cost })
        });
        Ok(ElasticProbe::new(
            self.grid,
            maps,
            &shifts.collect::<Vec<_>>(),
        )?)
    }
}

/// The leading PCA filters of any picture whose pixels' correlation decays with their distance.
///
/// Filters learned from faces come out almost the same. These never change, so neither does a template.
fn principal_filters(count: usize) -> Result<Array3<f32>> {
    let taps = SIDE * SIDE;
    let covariance = Array2::from_shape_fn((taps, taps), |(a, b)| {
        let (down, right) = ((a / SIDE).abs_diff(b / SIDE), (a % SIDE).abs_diff(b % SIDE));
        // Rows count as a little further apart than columns, which breaks ties between filters.
        0.9_f64.powf((1.01 * down as f64).hypot(right as f64))
    });
    let centring = Array2::<f64>::eye(taps) - 1.0 / taps as f64;
    let vectors = symmetric_eigen(centring.dot(&covariance).dot(&centring).view())?.vectors;
    Ok(Array3::from_shape_fn(
        (count, SIDE, SIDE),
        |(filter, y, x)| vectors[[y * SIDE + x, filter]] as f32,
    ))
}
