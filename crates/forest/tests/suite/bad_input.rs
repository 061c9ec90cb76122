//! Bad settings, samples and bytes give errors that name the value.

use forest::{Forest, ForestParams, ObliqueParams, SparseCounts, SparseRow};
use ndarray::{Array2, array};

use crate::{breiman, clusters, oblique};

#[test]
fn each_fault_is_named() {
    let good = array![[1.0f32, 2.0], [3.0, 4.0]];
    let fit = |params: ForestParams, samples: &Array2<f32>, labels: &[usize]| {
        params.fit_samples(samples.view(), labels)
    };
    let no_ridge = ForestParams::oblique(ObliqueParams {
        ridge: f32::NAN,
        ..ObliqueParams::default()
    });
    let beyond = SparseCounts {
        features: 3,
        rows: vec![SparseRow {
            indices: vec![3],
            counts: vec![1],
        }],
    };
    let forest = fit(breiman(1), &good, &[0, 1]).unwrap();
    for (error, words) in [
        (
            fit(breiman(0), &good, &[0, 1]).err(),
            "`trees` is 0, where 1 to",
        ),
        (fit(no_ridge, &good, &[0, 1]).err(), "`ridge` is NaN"),
        (fit(breiman(1), &good, &[0]).err(), "1 labels for 2 samples"),
        (
            fit(breiman(1), &good, &[0, usize::MAX]).err(),
            "labels below",
        ),
        (
            fit(breiman(1), &Array2::zeros((0, 2)), &[]).err(),
            "no samples",
        ),
        (
            fit(breiman(1), &Array2::zeros((1, 0)), &[0]).err(),
            "0 features",
        ),
        (
            fit(oblique(1), &array![[0.0, f32::NAN]], &[0]).err(),
            "feature 1 of sample 0 is NaN",
        ),
        (
            breiman(1).fit_samples(&beyond, &[0]).err(),
            "rising indices below 3",
        ),
        (
            forest.score(array![[1u8]].view()).err(),
            "1 features, where the model takes 2",
        ),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn damaged_bytes_are_refused_or_give_finite_scores() {
    let (samples, labels) = clusters(3, 2, 4, 1);
    for params in [
        ForestParams {
            max_depth: Some(1),
            ..breiman(3)
        },
        oblique(2),
    ] {
        let bytes =
            postcard::to_stdvec(&params.fit_samples(samples.view(), &labels).unwrap()).unwrap();
        let mut refused = 0;
        for (at, value) in
            (0..bytes.len()).flat_map(|at| [0, 1, 2, 0x7f, 0xff].map(|value| (at, value)))
        {
            let mut damaged = bytes.clone();
            damaged[at] = value;
            let Ok(forest) = postcard::from_bytes::<Forest>(&damaged) else {
                refused += 1;
                continue;
            };
            assert_eq!(forest.feature_importance().len(), forest.features());
            assert!(
                forest
                    .score(samples.view())
                    .iter()
                    .flatten()
                    .all(|score| score.is_finite())
            );
        }
        assert!(refused > 0);
    }
}
