use krls_wdpo::{Kernel, Krls, KrlsParams, Tuning, Wdpo};
use linfa::prelude::{Dataset, Fit, Predict};
use ndarray::{Array1, Array2, array, s};

use crate::kernels::KERNELS;
use crate::{blobs, on_threads, uniform};

fn predict(
    params: KrlsParams,
    (samples, labels): (Array2<f32>, Vec<usize>),
    probes: &Array2<f32>,
) -> Vec<usize> {
    let model = params
        .fit(&Dataset::new(samples, Array1::from(labels)))
        .unwrap();
    model.predict(probes).to_vec()
}

#[test]
fn tuning_rescues_a_bad_start_even_from_part_of_the_samples() {
    let (probes, truth) = blobs(30, 2, 40, 2);
    let bad = KrlsParams {
        kernel: Kernel::Rbf { width: 1e-4 },
        lambda: 100.0,
        tuning: None,
        weight_search: None,
    };
    assert_ne!(predict(bad, blobs(30, 5, 40, 1), &probes), truth);
    for most_samples in [400, 50] {
        let tuning = Some(Tuning {
            most_samples,
            ..Tuning::default()
        });
        assert_eq!(
            predict(KrlsParams { tuning, ..bad }, blobs(30, 5, 40, 1), &probes),
            truth
        );
    }
}

#[test]
fn searched_weights_classify() {
    let (probes, truth) = blobs(3, 4, 30, 2);
    let params = KrlsParams {
        weight_search: Some(Wdpo::default()),
        ..KrlsParams::default()
    };
    assert_eq!(
        on_threads(1, || predict(params, blobs(3, 3, 30, 1), &probes)),
        truth
    );
}

#[test]
fn units_and_offsets_do_not_matter() {
    let (samples, labels) = blobs(5, 4, 1500, 1);
    let (probes, truth) = blobs(5, 4, 1500, 2);
    for (scale, offset) in [(1e-9, 0.0), (1e9, 0.0), (1.0, 1e4)] {
        let training = (&samples * scale + offset, labels.clone());
        assert_eq!(
            predict(KrlsParams::default(), training, &(&probes * scale + offset)),
            truth
        );
    }
}

#[test]
fn degenerate_samples_give_finite_scores() {
    for kernel in KERNELS {
        for features in [2, 1100] {
            let (zeros, distinct) = (Array2::zeros((4, features)), uniform((4, features), 1));
            let repeated = distinct.select(ndarray::Axis(0), &[0, 0, 1, 1]);
            for samples in [&zeros + 3.0, zeros, repeated, distinct] {
                for labels in [[0, 1, 0, 1], [0, 1, 2, 3], [0; 4], [0, 0, 5, 5]] {
                    let model = KrlsParams {
                        kernel,
                        ..KrlsParams::default()
                    }
                    .train(samples.view(), &labels)
                    .unwrap();
                    let scores = model.score(samples.view()).unwrap();
                    assert!(
                        scores.iter().all(|score| score.abs() < 2.0),
                        "{kernel:?}: {scores}"
                    );
                }
            }
        }
    }
}

#[test]
fn threads_ownership_and_storage_change_no_bit() {
    let (samples, labels) = blobs(10, 6, 9000, 1);
    let params = KrlsParams::default();
    let model = on_threads(1, || {
        params.train(samples.slice(s![10..50, ..]), &labels[10..50])
    })
    .unwrap();
    let owned = samples.slice_move(s![10..50, ..]);
    assert_eq!(
        model,
        on_threads(4, || params.train(owned, &labels[10..50])).unwrap()
    );
    assert_eq!(
        model,
        postcard::from_bytes(&postcard::to_stdvec(&model).unwrap()).unwrap()
    );
}

#[test]
fn no_damaged_byte_makes_a_model_panic() {
    let (samples, labels) = blobs(2, 2, 3, 1);
    let bytes = postcard::to_stdvec(
        &KrlsParams::default()
            .train(samples.view(), &labels)
            .unwrap(),
    )
    .unwrap();
    for at in 0..bytes.len() {
        for value in [0, 1, 0x7f, 0xff] {
            let mut damaged = bytes.clone();
            damaged[at] = value;
            if let Ok(Ok(scores)) =
                postcard::from_bytes::<Krls>(&damaged).map(|model| model.score(samples.view()))
            {
                assert!(scores.iter().all(|score| score.is_finite()));
            }
        }
    }
}

#[test]
fn bad_input_is_named() {
    let params = KrlsParams::default();
    let message = |params: KrlsParams, samples: Array2<f32>, labels: &[usize]| {
        params.train(samples, labels).unwrap_err().to_string()
    };
    assert!(
        message(
            KrlsParams {
                lambda: 0.0,
                ..params
            },
            uniform((1, 1), 0),
            &[0]
        )
        .starts_with("lambda is 0.0")
    );
    assert!(message(params, uniform((0, 3), 0), &[]).contains("no samples"));
    assert!(message(params, uniform((2, 3), 0), &[0]).contains("1 labels"));
    assert!(message(params, uniform((1, 3), 0), &[usize::MAX]).contains("largest label"));
    assert!(message(params, array![[1.0], [f32::NAN]], &[0, 1]).contains("samples hold NaN"));

    let indefinite = params.train_precomputed(array![[1.0, 5.0], [5.0, 1.0]].view(), &[0, 1]);
    assert!(
        indefinite
            .unwrap_err()
            .to_string()
            .contains("singular or indefinite")
    );
    let model = params.train(array![[1.0], [2.0]], &[0, 1]).unwrap();
    assert!(model.score(array![[f32::NAN]].view()).is_err());
    assert!(model.score(array![[1.0, 2.0]].view()).is_err());
}
