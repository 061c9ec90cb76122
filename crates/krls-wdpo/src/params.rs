//! The classifier's settings, and its training.

use linfa::DatasetBase;
use linfa::traits::Fit;
use ndarray::{Array1, Array2, ArrayBase, ArrayView2, Axis, CowArray, Data, Ix2};
use serde::{Deserialize, Serialize};

use crate::error::{expect_count, expect_finite, expect_some, expect_within};
use crate::least_squares::{check, check_lambda};
use crate::model::Parts;
use crate::products::{WIDE, make_distances, own_products, weighted_sums};
use crate::{Error, Kernel, Krls, Result, Tuning, Wdpo, search_weights, solve_weights};

/// The settings of a kernel least squares classifier.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct KrlsParams {
    /// The kernel. With tuning, its parameters are where the search starts.
    pub kernel: Kernel,
    /// The regulariser λ, above zero. With tuning, it is where the search starts.
    pub lambda: f64,
    /// How λ and the kernel are tuned; `None` takes them as given.
    pub tuning: Option<Tuning>,
    /// An optimiser that searches for the weights, as in the paper; `None` uses the closed form.
    pub weight_search: Option<Wdpo>,
}

impl Default for KrlsParams {
    /// A tuned RBF kernel, with weights from the closed form.
    fn default() -> Self {
        Self {
            kernel: Kernel::Rbf { width: 4.0 },
            lambda: 1e-3,
            tuning: Some(Tuning::default()),
            weight_search: None,
        }
    }
}

impl KrlsParams {
    /// Fits one column of weights a class; `labels` count from zero.
    ///
    /// `samples` is a view or an owned array, one row a sample. Most kernels keep the samples in the
    /// model, so an owned array saves a copy.
    pub fn train<'a>(
        &self,
        samples: impl Into<CowArray<'a, f32, Ix2>>,
        labels: &[usize],
    ) -> Result<Krls> {
        self.train_on(samples.into(), labels)
    }

    /// Fits to a kernel matrix of your own, ignoring `kernel`, and returns the weights.
    ///
    /// The scores of probes are their kernel matrix with the training samples, times the weights.
    pub fn train_precomputed(
        &self,
        kernel: ArrayView2<f64>,
        labels: &[usize],
    ) -> Result<Array2<f64>> {
        let params = Self {
            kernel: Kernel::Linear,
            ..*self
        };
        params.check()?;
        let targets = one_hot(labels, kernel.nrows())?;
        check(kernel, targets.view(), self.lambda)?;
        Ok(params
            .tune_and_solve(kernel.to_owned(), labels, targets.view())?
            .1)
    }

    /// Refuses settings that are out of range, as training does.
    pub fn check(&self) -> Result<()> {
        self.kernel.check()?;
        check_lambda(self.lambda)?;
        self.tuning.iter().try_for_each(Tuning::check)?;
        self.weight_search.iter().try_for_each(Wdpo::check)
    }

    fn train_on(&self, mut samples: CowArray<f32, Ix2>, labels: &[usize]) -> Result<Krls> {
        self.check()?;
        let targets = one_hot(labels, samples.nrows())?;
        expect_some("features", samples.ncols())?;
        let mut centre = Array1::zeros(0);
        if self.kernel.is_of_distance() {
            // Distances come from inner products, in which a common offset would cost digits.
            centre = samples.sum_axis(Axis(0)) / samples.nrows() as f32;
            samples -= &centre;
        }
        let (count, features) = samples.dim();
        let is_linear = self.kernel == Kernel::Linear;
        // With more samples than features, the linear kernel's matrix is singular at any width.
        let is_precise = features <= WIDE || (is_linear && features < count);
        let mut arguments = own_products(samples.view(), is_precise);
        let lengths = arguments.diag().to_owned();
        expect_finite("samples", &lengths)?;
        let mut scale = lengths.sum() / lengths.len() as f64;
        if self.kernel.is_of_distance() {
            make_distances(&mut arguments, lengths.view(), lengths.view());
            scale *= 2.0;
        }
        let scale = if scale > 0.0 { scale } else { 1.0 };
        arguments *= scale.recip();
        let (tuned, weights) = self.tune_and_solve(arguments, labels, targets.view())?;

        let classes = weights.ncols();
        let (basis, weights) = if is_linear {
            // A linear model is one direction a class, which is smaller and faster than the samples.
            (
                weighted_sums(weights.view(), samples.view(), is_precise)?,
                None,
            )
        } else {
            (samples.into_owned(), Some(into_row_major(weights)))
        };
        Krls::try_from(Parts {
            kernel: tuned.kernel,
            lambda: tuned.lambda,
            scale,
            features,
            classes,
            centre: centre.to_vec(),
            basis: into_row_major(basis),
            weights,
        })
    }

    /// The tuned settings and their weights, given the kernel's argument for each pair of samples.
    fn tune_and_solve(
        &self,
        mut arguments: Array2<f64>,
        labels: &[usize],
        targets: ArrayView2<f64>,
    ) -> Result<(Self, Array2<f64>)> {
        let mut tuned = *self;
        if let Some(tuning) = &self.tuning {
            (tuned.kernel, tuned.lambda) =
                tuning.search(self, arguments.view(), labels, targets)?;
        }
        tuned.kernel.apply(&mut arguments, 1.0);
        loop {
            let weights = match &self.weight_search {
                Some(optimiser) => {
                    search_weights(arguments.view(), targets, tuned.lambda, optimiser)
                }
                None => solve_weights(arguments.view(), targets, tuned.lambda),
            };
            match weights {
                // A λ tuned on some of the samples can be too small for the rounding errors of all.
                Err(Error::Singular(lambda)) if self.tuning.is_some() && lambda < 1e-2 => {
                    tuned.lambda *= 10.0
                }
                weights => return Ok((tuned, weights?)),
            }
        }
    }
}

impl<D: Data<Elem = f32>> Fit<ArrayBase<D, Ix2>, Array1<usize>, Error> for KrlsParams {
    type Object = Krls;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, Array1<usize>>) -> Result<Krls> {
        self.train(dataset.records.view(), &dataset.targets.to_vec())
    }
}

/// How many classes may have no sample, which bounds what a stray label can make us allocate.
const SPARE_CLASSES: usize = 4096;

fn one_hot(labels: &[usize], samples: usize) -> Result<Array2<f64>> {
    expect_some("samples", samples)?;
    expect_count("labels", labels.len(), samples)?;
    let last = labels.iter().copied().max().unwrap_or(0);
    expect_within(
        "the largest label",
        last as f64,
        0.0,
        (samples + SPARE_CLASSES) as f64,
    )?;
    Ok(Array2::from_shape_fn(
        (samples, last + 1),
        |(sample, class)| f64::from(labels[sample] == class),
    ))
}

fn into_row_major<T: Copy>(matrix: Array2<T>) -> Vec<T> {
    if !matrix.is_standard_layout() {
        return matrix.iter().copied().collect();
    }
    let length = matrix.len();
    let (mut values, offset) = matrix.into_raw_vec_and_offset();
    values.drain(..offset.unwrap_or(0));
    values.truncate(length);
    values
}
