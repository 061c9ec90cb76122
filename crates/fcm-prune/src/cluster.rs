//! Fuzzy c-means as a general clusterer.

use array_algebra::matmul;
use linfa::DatasetBase;
use linfa::traits::{Fit, PredictInplace, Transformer};
use ndarray::{Array1, Array2, ArrayBase, ArrayView1, ArrayView2, Axis, Data, Ix2, Zip};
use serde::{Deserialize, Serialize};

use crate::error::{expect_count, expect_within};
use crate::iteration::{Step, check_fuzzifier, random_weights};
use crate::space::{Space, squared_lengths, weighted_sums};
use crate::{Convergence, Error, Result};

/// The settings of fuzzy c-means, which starts from random memberships.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FuzzyCMeansParams {
    /// From 1 to the number of samples.
    pub clusters: usize,
    /// From 1.01, nearly crisp, to 10. The usual 2 suits few dimensions; with hundreds it draws all
    /// centres to the mean, and 1.1 does better.
    pub fuzzifier: f64,
    /// When to stop.
    pub convergence: Convergence,
    /// The same seed gives the same result on any number of threads.
    pub seed: u64,
}

impl FuzzyCMeansParams {
    /// Settings for this many clusters, with a fuzzifier of 2.
    pub fn new(clusters: usize) -> Self {
        Self {
            clusters,
            fuzzifier: 2.0,
            convergence: Convergence::default(),
            seed: 0,
        }
    }

    /// Clusters the rows of `samples`.
    pub fn train(&self, samples: ArrayView2<f32>) -> Result<FuzzyCMeans> {
        check_fuzzifier(self.fuzzifier)?;
        self.convergence.check()?;
        let space = Space::new(
            samples,
            self.clusters
                .saturating_mul(self.convergence.most_iterations),
        )?;
        expect_within(
            "clusters",
            self.clusters as f64,
            1.0..=samples.nrows() as f64,
        )?;
        let start = random_weights((self.clusters, samples.nrows()), self.fuzzifier, self.seed);
        let partition = self
            .convergence
            .iterate(&space, self.fuzzifier, start, |_| ())?;
        let centres = weighted_sums(partition.weights.view(), samples)?;
        Ok(FuzzyCMeans(Parts {
            fuzzifier: self.fuzzifier,
            features: samples.ncols(),
            centres: centres.into_raw_vec_and_offset().0,
            objectives: partition.objectives,
        }))
    }
}

/// The centres that [`FuzzyCMeansParams::train`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct FuzzyCMeans(Parts);

impl FuzzyCMeans {
    /// Each sample's membership of each cluster. A row sums to one.
    pub fn memberships(&self, samples: ArrayView2<f32>) -> Result<Array2<f32>> {
        expect_count("features", samples.ncols(), self.0.features)?;
        // Distances come from inner products, in which a common offset would cost digits.
        let origin = self.centres().index_axis_move(Axis(0), 0);
        let (centres, samples) = (&self.centres() - &origin, &samples - &origin);
        let mut distances = matmul(centres.view(), samples.t())?;
        Zip::from(&mut distances)
            .and_broadcast(&squared_lengths(centres.view()).insert_axis(Axis(1)))
            .and_broadcast(&squared_lengths(samples.view()))
            .for_each(|value, centre, sample| *value = centre + sample - 2.0 * *value);
        if !distances.iter().all(|distance| distance.is_finite()) {
            return Err(Error::NotFinite);
        }
        Ok(Step::new(distances, self.0.fuzzifier)
            .memberships
            .reversed_axes())
    }

    /// One row a cluster.
    pub fn centres(&self) -> ArrayView2<'_, f32> {
        let shape = (self.0.centres.len() / self.0.features, self.0.features);
        ArrayView2::from_shape(shape, &self.0.centres).expect("the shape fits the values")
    }

    /// The objective, `Σ uᵐ |x − c|²`, after each iteration of training.
    pub fn objectives(&self) -> &[f64] {
        &self.0.objectives
    }
}

impl<D: Data<Elem = f32>, T> Fit<ArrayBase<D, Ix2>, T, Error> for FuzzyCMeansParams {
    type Object = FuzzyCMeans;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, T>) -> Result<FuzzyCMeans> {
        self.train(dataset.records.view())
    }
}

/// Turns samples into their memberships.
impl<D: Data<Elem = f32>> Transformer<&ArrayBase<D, Ix2>, Result<Array2<f32>>> for FuzzyCMeans {
    fn transform(&self, samples: &ArrayBase<D, Ix2>) -> Result<Array2<f32>> {
        self.memberships(samples.view())
    }
}

/// Predicts the cluster with the largest membership.
///
/// linfa's trait has no way to fail, so samples that [`FuzzyCMeans::memberships`] refuses get
/// `usize::MAX`.
impl<D: Data<Elem = f32>> PredictInplace<ArrayBase<D, Ix2>, Array1<usize>> for FuzzyCMeans {
    fn predict_inplace(&self, samples: &ArrayBase<D, Ix2>, clusters: &mut Array1<usize>) {
        *clusters = match self.memberships(samples.view()) {
            Ok(memberships) => memberships.map_axis(Axis(1), |row| largest(row, 0)),
            Err(_) => self.default_target(samples),
        };
    }

    fn default_target(&self, samples: &ArrayBase<D, Ix2>) -> Array1<usize> {
        Array1::from_elem(samples.nrows(), usize::MAX)
    }
}

/// The place of the largest value, with ties going to `favourite`.
pub(crate) fn largest(values: ArrayView1<f32>, favourite: usize) -> usize {
    (0..values.len()).fold(
        favourite,
        |best, at| if values[at] > values[best] { at } else { best },
    )
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Parts {
    fuzzifier: f64,
    features: usize,
    /// Row-major.
    centres: Vec<f32>,
    objectives: Vec<f64>,
}

impl TryFrom<Parts> for FuzzyCMeans {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        check_fuzzifier(parts.fuzzifier)?;
        let values = parts.centres.len();
        expect_within("features", parts.features as f64, 1.0..=values as f64)?;
        expect_count(
            "values of centres",
            values,
            values - values % parts.features,
        )?;
        Ok(Self(parts))
    }
}
