//! What holds for all the classifiers.

use face_baselines::{
    Baseline, IcaParams, Lasso, LdaParams, Model, NnaodlParams, PcaParams, SvmParams,
};
use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use ndarray::{Array1, Array2, array, s};

use crate::{clusters, largest_gap, sparse};

fn all(shape: (usize, usize)) -> [Baseline; 8] {
    [
        Baseline::Pca(PcaParams::default()),
        Baseline::Lda(LdaParams::default()),
        Baseline::Ica(IcaParams {
            components: 12,
            ..IcaParams::default()
        }),
        Baseline::Svm(SvmParams::default()),
        Baseline::ChiSquare,
        Baseline::Src(Lasso::default()),
        Baseline::Esrc(Lasso::default()),
        Baseline::Nnaodl(NnaodlParams::new(shape)),
    ]
}

#[test]
fn clusters_are_learned_from_one_sample_each_or_from_many() {
    for each in [1, 4, 20] {
        let ((training, labels), (probes, truth)) =
            (clusters(8, each, 99, 1), clusters(8, 2, 99, 2));
        for baseline in all((9, 11)) {
            let model = baseline
                .fit(&DatasetBase::new(
                    training.clone(),
                    Array1::from(labels.clone()),
                ))
                .unwrap();
            assert_eq!(
                model.predict(&probes).unwrap().to_vec(),
                truth,
                "{baseline:?}"
            );
            assert_eq!(
                model.classify(&sparse(&probes)).unwrap(),
                truth,
                "{baseline:?}"
            );
        }
    }
}

#[test]
fn threads_saving_and_batching_change_nothing() {
    let (samples, labels) = clusters(30, 5, 99, 1);
    for baseline in all((11, 9)) {
        let [(scores, model), on_eight] = [1, 8].map(|threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| {
                    let model = baseline.fit_samples(samples.view(), &labels).unwrap();
                    (
                        model.score(samples.mapv(|count| count / 2).view()).unwrap(),
                        model,
                    )
                })
        });
        let loaded: Model = postcard::from_bytes(&postcard::to_stdvec(&model).unwrap()).unwrap();
        let single = loaded
            .score(samples.slice(s![70..71, ..]).mapv(|count| count / 2).view())
            .unwrap();
        assert!(largest_gap(&single, &scores.slice(s![70..71, ..]).to_owned()) < 1e-3);
        assert_eq!((scores, loaded), on_eight);
    }
}

#[test]
fn degenerate_sets_give_finite_scores_and_an_unused_label_comes_last() {
    let (probes, _) = clusters(3, 1, 6, 1);
    let (zeros, flat) = (Array2::zeros((3, 6)), Array2::from_elem((3, 6), 9));
    for baseline in all((2, 3)) {
        for (samples, labels) in [
            (&probes, &[1][..]),
            (&probes, &[1, 1, 1]),
            (&zeros, &[1, 2, 3]),
            (&flat, &[1, 1, 3]),
        ] {
            let model = baseline
                .fit_samples(samples.slice(s![..labels.len(), ..]), labels)
                .unwrap();
            for probes in [&probes, &zeros] {
                let scores = model.score(probes.view()).unwrap();
                assert!(
                    scores
                        .outer_iter()
                        .all(|row| row[0].is_finite() && row[0] < row[1]),
                    "{baseline:?}"
                );
            }
            assert_eq!(
                model.score(probes.slice(s![..0, ..])).unwrap().dim(),
                (0, model.classes())
            );
        }
    }
}

#[test]
fn each_fault_is_named() {
    let good = array![[1.0f32, 2.0], [3.0, 4.0]];
    let fit = |baseline: Baseline| baseline.fit_samples(good.view(), &[0, 1]);
    let pca = Baseline::Pca(PcaParams::default());
    for (error, words) in [
        (
            fit(Baseline::Pca(PcaParams { components: 0 })).err(),
            "`components` is 0, where 1 to",
        ),
        (
            fit(Baseline::Svm(SvmParams {
                cost: -1.0,
                square_root: true,
            }))
            .err(),
            "`cost` is -1",
        ),
        (
            fit(Baseline::Src(Lasso {
                penalty: f32::NAN,
                ..Lasso::default()
            }))
            .err(),
            "`penalty` is NaN",
        ),
        (
            fit(Baseline::Nnaodl(NnaodlParams::new((3, 3)))).err(),
            "2 features, where the model takes 9",
        ),
        (
            fit(Baseline::ChiSquare).err(),
            "takes bytes or sparse counts",
        ),
        (
            pca.fit_samples(good.slice(s![..0, ..]), &[]).err(),
            "no samples",
        ),
        (
            fit(pca)
                .unwrap()
                .score(array![[f32::NAN, 0.0]].view())
                .err(),
            "feature 0 of sample 0 is NaN",
        ),
        (
            SvmParams::default()
                .solve_dual(good.slice(s![..1, ..]), &[0])
                .err(),
            "2 features, where the model takes 1",
        ),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn damaged_bytes_are_refused_or_give_finite_scores() {
    let (samples, labels) = clusters(2, 2, 4, 1);
    for baseline in all((2, 2)) {
        let bytes =
            postcard::to_stdvec(&baseline.fit_samples(samples.view(), &labels).unwrap()).unwrap();
        let mut refused = 0;
        for (at, value) in
            (0..bytes.len()).flat_map(|at| [0, 2, 0x7f, 0xff].map(|value| (at, value)))
        {
            let mut damaged = bytes.clone();
            damaged[at] = value;
            match postcard::from_bytes::<Model>(&damaged).map(|model| model.score(samples.view())) {
                Ok(Ok(scores)) => assert!(scores.iter().all(|score| score.is_finite())),
                _ => refused += 1,
            }
        }
        assert!(refused > 0);
    }
}
