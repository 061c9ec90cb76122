use fcm_prune::{Action, Clusters, Convergence, PruneParams};
use ndarray::{Array2, Axis, s};
use proptest::prelude::*;

use crate::{blobs, seeded, uniform};

fn every_kind() -> [Clusters; 3] {
    let convergence = Convergence::default();
    [
        Clusters::Anchored,
        Clusters::FromClassMeans(convergence),
        Clusters::Random {
            seed: 1,
            convergence,
        },
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_class_loses_its_last_sample(
        labels in prop::collection::vec(0..6usize, 1..25), features in 1..40usize, clusters in 0..3usize,
        delete_above in 0.0..0.6, mend_below in 0.0..1.0, seed: u64,
    ) {
        let samples = uniform((labels.len(), features), seed);
        let params = PruneParams { delete_above, mend_below, clusters: every_kind()[clusters], ..PruneParams::default() };
        let pruning = params.prune(samples.view(), &labels).unwrap();
        let (kept, kept_labels) = pruning.apply(samples.view(), &labels).unwrap();
        prop_assert!(labels.iter().all(|label| kept_labels.contains(label)));
        prop_assert!(kept.iter().all(|value| (0.0..=1.001).contains(value)));
    }
}

#[test]
fn wrong_labels_are_deleted_and_right_ones_kept() {
    for clusters in every_kind() {
        for features in [20, 3000] {
            let (samples, mut labels) = blobs(3, 10, features, 1);
            let params = PruneParams {
                clusters,
                ..PruneParams::default()
            };
            assert_eq!(params.prune(samples.view(), &labels).unwrap().changes(), []);
            (labels[4], labels[9]) = (0, 2);
            let pruning = params.prune(samples.view(), &labels).unwrap();
            let mut changes: Vec<_> = pruning
                .changes()
                .iter()
                .map(|change| (change.sample, change.action))
                .collect();
            changes.sort_by_key(|change| change.0);
            assert_eq!(
                changes,
                [
                    (4, Action::Deleted { resembles: 1 }),
                    (9, Action::Deleted { resembles: 0 })
                ]
            );
            assert_eq!(
                pruning.apply(samples.view(), &labels).unwrap().0,
                samples.select(Axis(0), &pruning.kept())
            );
        }
    }
}

#[test]
fn a_doubtful_sample_is_mended_alike_from_features_and_from_inner_products() {
    let (mut narrow, labels) = blobs(2, 8, 10, 1);
    let between = &narrow.row(0) * 0.6 + &narrow.row(1) * 0.4;
    narrow.row_mut(0).assign(&between);
    let mut wide = Array2::zeros((16, 100));
    wide.slice_mut(s![.., ..10]).assign(&narrow);
    let params = PruneParams {
        fuzzifier: 2.0,
        mend_below: 0.8,
        pull: 0.1,
        ..PruneParams::default()
    };
    let [from_features, from_products] = [&narrow, &wide].map(|samples| {
        let pruning = params.prune(samples.view(), &labels).unwrap();
        assert!(
            pruning
                .changes()
                .iter()
                .filter(|change| change.sample == 0)
                .count()
                > 1
        );
        let (mended, _) = pruning.apply(samples.view(), &labels).unwrap();
        assert_eq!(params.prune(mended.view(), &labels).unwrap().changes(), []);
        mended.slice_move(s![.., ..10])
    });
    assert!((from_features - from_products).abs().sum() < 1e-3);
}

#[test]
fn single_and_identical_samples_all_stay() {
    let params = PruneParams::default();
    let singles = params
        .prune(uniform((5, 30), 1).view(), &[0, 1, 2, 3, usize::MAX])
        .unwrap();
    assert_eq!(singles.changes(), []);
    let labels = [0, 0, 1, 1, 2, 2, 3, 3];
    assert_eq!(
        params
            .prune(Array2::ones((8, 30)).view(), &labels)
            .unwrap()
            .kept()
            .len(),
        8
    );
}

#[test]
fn bad_input_is_named() {
    let samples = uniform((2, 3), 0);
    let percent = PruneParams {
        delete_above: 50.0,
        ..PruneParams::default()
    };
    let message = percent
        .prune(samples.view(), &[0, 1])
        .unwrap_err()
        .to_string();
    assert_eq!(message, "delete_above is 50, but must be from 0 to 1");
    let message = PruneParams::default()
        .prune(samples.view(), &[0])
        .unwrap_err()
        .to_string();
    assert_eq!(message, "there are 1 labels, but 2 are needed");
}
