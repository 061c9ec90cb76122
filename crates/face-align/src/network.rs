//! Running YuNet on one image and reading faces from its outputs.

use ndarray::ArrayView2;
use rten::{Model, NodeId};
use rten_tensor::{NdTensor, Tensor, prelude::*};

use crate::{Bounds, Error, Face, Result};

/// The network answers on three grids, with cells of these sides.
const STRIDES: [usize; 3] = [8, 16, 32];
const OUTPUTS: [&str; 4] = ["cls", "obj", "bbox", "kps"];
const LEAST_CELL_SCORE: f32 = 0.4;

pub(crate) struct Network {
    model: Model,
    outputs: Vec<NodeId>,
}

impl Network {
    pub(crate) fn load(onnx: Vec<u8>) -> Result<Self> {
        let model = Model::load(onnx).map_err(failed)?;
        let names = STRIDES
            .iter()
            .flat_map(|stride| OUTPUTS.map(|name| format!("{name}_{stride}")));
        let outputs = names
            .map(|name| model.node_id(&name).map_err(failed))
            .collect::<Result<_>>()?;
        Ok(Self { model, outputs })
    }

    /// The faces in an image at its own scale, best first.
    pub(crate) fn faces(&self, image: ArrayView2<u8>) -> Result<Vec<Face>> {
        let [rows, columns] = [image.nrows(), image.ncols()].map(|side| side.next_multiple_of(32));
        let mut plane = vec![0.0; rows * columns];
        for (padded, row) in plane.chunks_mut(columns).zip(image.rows()) {
            padded
                .iter_mut()
                .zip(row)
                .for_each(|(value, &pixel)| *value = f32::from(pixel));
        }
        let input = NdTensor::from_data([1, 3, rows, columns], plane.repeat(3));
        let inputs = vec![(self.model.input_ids()[0], input.into())];
        let outputs = self
            .model
            .run(inputs, &self.outputs, None)
            .map_err(failed)?;
        let outputs = outputs
            .into_iter()
            .map(|value| {
                Tensor::<f32>::try_from(value)
                    .map(|tensor| tensor.to_vec())
                    .map_err(failed)
            })
            .collect::<Result<Vec<_>>>()?;
        let grids = STRIDES.iter().zip(outputs.as_chunks().0);
        Ok(merge(
            grids
                .flat_map(|(&stride, grid)| decode(grid, stride, columns / stride))
                .collect(),
        ))
    }
}

fn failed(cause: impl ToString) -> Error {
    Error::Network(cause.to_string())
}

/// One face for each cell of a grid, `columns` cells wide, that reports one.
fn decode(
    [class, object, boxes, points]: &[Vec<f32>; 4],
    stride: usize,
    columns: usize,
) -> Vec<Face> {
    let stride = stride as f32;
    let cells = class
        .iter()
        .zip(object)
        .zip(boxes.as_chunks::<4>().0)
        .zip(points.as_chunks::<10>().0);
    cells
        .enumerate()
        .filter_map(
            |(cell, (((class, object), [x, y, width, height]), points))| {
                let score = (class.clamp(0.0, 1.0) * object.clamp(0.0, 1.0)).sqrt();
                let place = |x, y| {
                    [
                        ((cell % columns) as f32 + x) * stride,
                        ((cell / columns) as f32 + y) * stride,
                    ]
                };
                (score >= LEAST_CELL_SCORE).then(|| Face {
                    bounds: Bounds::around(
                        place(x, y),
                        width.exp() * stride,
                        height.exp() * stride,
                    ),
                    landmarks: std::array::from_fn(|point| {
                        place(&points[2 * point], &points[2 * point + 1])
                    }),
                    score,
                })
            },
        )
        .collect()
}

/// Joins reports of the same face, best first. A face keeps its best report's box and score, and
/// takes the mean of the landmarks of those nearly as good, which is steadier than any one of them.
pub(crate) fn merge(mut reports: Vec<Face>) -> Vec<Face> {
    reports.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut faces: Vec<(Face, f32)> = Vec::new();
    for report in reports {
        match faces
            .iter_mut()
            .find(|(face, _)| face.bounds.coincides(&report.bounds))
        {
            None => faces.push((report, 1.0)),
            Some((face, count)) if report.score > 0.9 * face.score => {
                *count += 1.0;
                for (mean, new) in face
                    .landmarks
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(report.landmarks.as_flattened())
                {
                    *mean += (new - *mean) / *count;
                }
            }
            Some(_) => {}
        }
    }
    faces.into_iter().map(|(face, _)| face).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_reports_offsets_from_its_corner_in_strides() {
        let mut grid = [vec![0.0; 6], vec![1.0; 6], vec![0.0; 24], vec![0.25; 60]];
        grid[0][5] = 0.64;
        grid[2][20..].copy_from_slice(&[0.5, 0.5, 0.0, 2f32.ln()]);
        let bounds = Bounds {
            left: 32.0,
            top: 8.0,
            width: 16.0,
            height: 32.0,
        };
        assert_eq!(
            decode(&grid, 16, 3),
            [Face {
                bounds,
                landmarks: [[36.0, 20.0]; 5],
                score: 0.8
            }]
        );
    }

    #[test]
    fn reports_of_one_face_are_joined_and_poor_ones_do_not_move_it() {
        let report = |x, score| Face {
            bounds: Bounds::around([x, 0.0], 40.0, 40.0),
            landmarks: [[x, 0.0]; 5],
            score,
        };
        let faces = merge(vec![
            report(100.0, 0.7),
            report(2.0, 0.88),
            report(9.0, 0.5),
            report(0.0, 0.9),
        ]);
        let found: Vec<_> = faces
            .iter()
            .map(|face| (face.landmarks[0][0], face.score))
            .collect();
        assert_eq!(found, [(1.0, 0.9), (100.0, 0.7)]);
    }
}
