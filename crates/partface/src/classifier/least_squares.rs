//! The second paper's classifier: fuzzy pruning, then kernel least squares.

use array_algebra::Samples;
use fcm_prune::{Action, Clusters, PruneParams};
use krls_wdpo::{Krls, KrlsParams};
use ndarray::{Array2, CowArray, Ix2};
use serde::{Deserialize, Serialize};

use crate::{Features, Result, Settings};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LeastSquares {
    pub(super) model: Krls,
    pub(super) deleted: Vec<usize>,
    square_root: bool,
}

impl LeastSquares {
    pub(super) fn fit(
        mut params: KrlsParams,
        pruning: Option<PruneParams>,
        settings: &Settings,
        samples: Samples,
        people: &[usize],
    ) -> Result<Self> {
        let tuner = params.tuning.iter_mut().map(|tuning| &mut tuning.optimiser);
        tuner
            .chain(&mut params.weight_search)
            .for_each(|optimiser| optimiser.seed = settings.seed);
        let square_root = matches!(settings.features, Features::Codes(_));
        let samples = as_reals(samples, square_root);
        let Some(mut pruning) = pruning else {
            return Ok(Self {
                model: params.train(samples, people)?,
                deleted: Vec::new(),
                square_root,
            });
        };
        if let Clusters::Random { seed, .. } = &mut pruning.clusters {
            *seed = settings.seed;
        }
        let pruned = pruning.prune(samples.view(), people)?;
        let deletions = pruned
            .changes()
            .iter()
            .filter(|change| change.action != Action::Mended);
        let mut deleted: Vec<usize> = deletions.map(|change| change.sample).collect();
        deleted.sort_unstable();
        let (samples, people) = pruned.apply(samples.view(), people)?;
        Ok(Self {
            model: params.train(samples, &people)?,
            deleted,
            square_root,
        })
    }

    pub(super) fn score(&self, probes: Samples) -> Result<Array2<f32>> {
        Ok(self
            .model
            .score(as_reals(probes, self.square_root).view())?)
    }
}

fn as_reals(samples: Samples<'_>, square_root: bool) -> CowArray<'_, f32, Ix2> {
    let (rows, all) = (samples.dim().0, 0..samples.dim().1);
    match samples {
        Samples::Reals(values) if !square_root => values.into(),
        _ if square_root => samples.block(0..rows, &[all]).mapv_into(f32::sqrt).into(),
        _ => samples.block(0..rows, &[all]).into(),
    }
}
