//! Fitting a calibration.

use face_match::fitting::{Example, Stranger, TrialGallery, Truth, Weights};
use face_match::{Calibration, Error, LocalSettings, Matcher};
use ndarray::Array2;

use crate::Photos;

/// A calibration from two galleries of development people, with the strangers that it was fitted to.
fn fitted() -> (Calibration, Vec<Stranger>) {
    let galleries = [0..10, 10..20].map(|people| {
        let photos = Photos::of(people.clone(), 0..2);
        (
            people,
            TrialGallery::new(&photos.faces(), &photos.people).unwrap(),
        )
    });
    let (probes, uncovered) = (Photos::of(0..20, 2..8), Array2::default((1, 1)));
    let (mut examples, mut strangers) = (Vec::<Example>::new(), Vec::new());
    for (people, gallery) in &galleries {
        for (face, person) in probes.faces().into_iter().zip(&probes.people) {
            let person = people.contains(person).then_some(*person);
            let truth = Truth {
                person,
                shares_flaw_with: None,
                covered: Some(uncovered.view()),
            };
            examples.extend(gallery.example(face, truth).unwrap());
        }
    }
    let weights = Weights::fit(&examples).unwrap();
    for (people, gallery) in &galleries {
        let outside = probes
            .faces()
            .into_iter()
            .zip(&probes.people)
            .filter(|(_, person)| !people.contains(person));
        for (index, (face, _)) in outside.enumerate() {
            strangers.push(
                gallery
                    .stranger(&[face; 2][..1 + index % 2], false, &weights)
                    .unwrap(),
            );
        }
    }
    (weights.calibrate(&[strangers.clone()]).unwrap(), strangers)
}

#[test]
fn a_fitted_calibration_keeps_its_rate_knows_other_people_and_repeats() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(fitted)
    };
    let ((calibration, strangers), (again, _)) = (on(1), on(3));
    assert_eq!(calibration, again);
    assert_eq!(
        Calibration::from_json(&calibration.to_json()).unwrap(),
        calibration
    );
    let named = calibration.share_named(&strangers, 0.2);
    assert!((0.2 / 3.0..=0.2).contains(&named), "{named}");

    let others = Photos::of(20..30, 0..2);
    let matcher = Matcher::fit(
        LocalSettings::default(),
        &calibration,
        &others.faces(),
        &others.people,
    )
    .unwrap();
    let (right, wrong) = Photos::of(20..30, 3..8).named_by(&matcher, 0.2);
    assert!(
        right >= 25 && wrong <= 2,
        "{right} of 50 right, {wrong} wrong"
    );
}

#[test]
fn there_must_be_something_to_fit_to() {
    assert!(matches!(Weights::fit(&[]), Err(Error::NothingToFit(_))));
}
