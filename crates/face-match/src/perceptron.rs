//! The one form of every fitted function: a perceptron with one hidden layer of rectified units.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};

/// No fitted weight comes near this, and with smaller ones no sum overflows.
const MAX_WEIGHT: f32 = 1e4;

/// Each layer has one row a unit: its weights, and then its bias.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Perceptron {
    pub(crate) hidden: Array2<f32>,
    pub(crate) output: Array2<f32>,
}

/// What a perceptron makes of some inputs: one row a unit, and one column an input.
pub(crate) struct Activations {
    pub(crate) hidden: Array2<f32>,
    pub(crate) output: Array2<f32>,
}

impl Perceptron {
    /// Applies it to each column of `inputs`.
    pub(crate) fn apply(&self, inputs: ArrayView2<f32>) -> Activations {
        let hidden = layer(&self.hidden, inputs).mapv_into(|sum| sum.max(0.0));
        Activations {
            output: layer(&self.output, hidden.view()),
            hidden,
        }
    }

    /// Whether it is a sound function from so many `inputs` to so many `outputs`.
    pub(crate) fn maps(&self, inputs: usize, outputs: usize) -> bool {
        self.hidden.ncols() == inputs + 1
            && (1..=256).contains(&self.hidden.nrows())
            && self.output.dim() == (outputs, self.hidden.nrows() + 1)
            && self
                .hidden
                .iter()
                .chain(&self.output)
                .all(|weight| weight.abs() <= MAX_WEIGHT)
    }
}

pub(crate) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// `ln(1 + eˣ)`: a smooth way to keep a number above zero. Its slope is the sigmoid.
pub(crate) fn softplus(value: f32) -> f32 {
    value.max(0.0) + (-value.abs()).exp().ln_1p()
}

fn layer(weights: &Array2<f32>, inputs: ArrayView2<f32>) -> Array2<f32> {
    let mut sums = Array2::zeros((weights.nrows(), inputs.ncols()));
    sums.assign(&weights.slice(s![.., -1..]));
    general_mat_mul(1.0, &weights.slice(s![.., ..-1]), &inputs, 1.0, &mut sums);
    sums
}
