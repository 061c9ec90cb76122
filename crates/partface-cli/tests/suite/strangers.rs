//! Who must not get a name.

use face_data::{Fill, Flaw, Region, Side, cover};
use ndarray::{Array2, s};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::sandbox::{Row, Sandbox, column, orl, parse_csv};

fn named(rows: &[Row]) -> usize {
    rows.iter().filter(|row| row["status"] == "match").count()
}

#[test]
fn strangers_stay_unknown_as_the_gallery_grows_and_shrinks() {
    let sandbox = Sandbox::new();
    sandbox.add_people("strangers", 21..=40, 1..=10);
    let check = || assert!(named(&sandbox.identify("g strangers")) <= 2);
    for people in [1, 3, 20] {
        sandbox.add_people("people", 1..=people, 1..=5);
        sandbox.run("enroll g people --crops").succeeded();
        check();
    }
    sandbox.add_people("known", 1..=20, 6..=7);
    let known = sandbox.identify("g known");
    assert!(named(&known) >= 28, "{} of 40", named(&known));
    assert!(named(&sandbox.identify("g strangers --false-alarms 0.5")) > 2);
    let leaving: Vec<_> = (3..=20).map(|person| format!("s{person}")).collect();
    sandbox
        .run(&format!("remove g {}", leaving.join(" ")))
        .succeeded();
    check();
}

#[test]
fn a_shared_mask_is_no_likeness() {
    for (people, fill) in [(1, Fill::Texture), (8, Fill::Texture), (8, Fill::Black)] {
        let masked = |person, photo| {
            cover(
                orl(person, photo).view(),
                Region::Band(Side::Bottom),
                0.4,
                fill,
                1,
            )
            .unwrap()
            .image
        };
        let sandbox = Sandbox::new();
        sandbox.add_people("people", 1..=people, 1..=3);
        sandbox.add("people/s1/masked.png", &masked(1, 4));
        sandbox.run("enroll g people --crops").succeeded();
        for person in 2..=16 {
            sandbox.add(&format!("others/{person}.png"), &masked(person, 6));
        }
        let rows = sandbox.identify("g others");
        assert!(
            !column(&rows, "person").contains(&"s1"),
            "{people} people: {:?}",
            column(&rows, "person")
        );
    }
}

#[test]
fn pictures_without_a_face_are_never_a_match() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for (people, options) in [
        (1, ""),
        (10, ""),
        (12, "--method mmpcanet-krls --false-alarms 0.2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.add_people("people", 1..=people, 1..=3);
        sandbox
            .run(&format!("enroll g people --crops {options}"))
            .succeeded();
        for seed in 0..10 {
            let scenery = cover(orl(1, 1).view(), Region::Square, 1.0, Fill::Texture, seed)
                .unwrap()
                .image;
            sandbox.add(&format!("none/scenery{seed}.png"), &scenery);
            sandbox.add(
                &format!("none/noise{seed}.png"),
                &Array2::from_shape_simple_fn((112, 92), || random.random()),
            );
        }
        let rows = sandbox.identify("g none");
        assert_eq!(named(&rows), 0);
        assert!(
            rows.iter()
                .all(|row| row["score"].parse::<f32>().unwrap().is_finite())
        );
        sandbox.add(
            "sky.png",
            &Array2::from_shape_fn((112, 92), |(row, _)| 2 * row as u8),
        );
        sandbox
            .run("verify g s1 sky.png")
            .ended(3, "too little of the face is left");
        sandbox.add("flat.png", &Array2::from_elem((112, 92), 128));
        sandbox
            .run("verify g s1 flat.png")
            .ended(3, "flat.png: the image is flat");
    }
}

#[test]
fn a_method_that_cannot_keep_the_promise_names_nobody() {
    let sandbox = Sandbox::new();
    sandbox.add_people("people", 1..=25, 1..=4);
    sandbox
        .run("enroll g people --crops --method pca")
        .ended(0, "pca needs 124 enrolled people");
    let run = sandbox
        .run("identify g people --format csv")
        .ended(0, "names nobody");
    assert_eq!(named(&run.rows()), 0);

    assert_eq!(named(&sandbox.identify("g people --false-alarms 0.1")), 100);
    sandbox
        .run("enroll g people --false-alarms 0.1")
        .succeeded();
    assert_eq!(named(&sandbox.identify("g people")), 100);
}

#[test]
fn a_calibrated_method_keeps_the_rate_over_all_bundled_people_as_strangers() {
    let sandbox = Sandbox::new();
    for eighth in 0..8 {
        sandbox.add_people(&format!("{eighth}"), 5 * eighth + 1..=5 * eighth + 5, 1..=4);
    }
    let false_alarms = (0..8).map(|strangers| {
        let known: String = (0..8)
            .filter(|eighth| *eighth != strangers)
            .map(|eighth| format!("{eighth} "))
            .collect();
        sandbox
            .run(&format!(
                "enroll g{strangers} {known} --crops --method pca --false-alarms 0.1"
            ))
            .succeeded();
        named(&sandbox.identify(&format!("g{strangers} {strangers}")))
    });
    assert!(false_alarms.sum::<usize>() <= 16);
}

#[test]
fn a_shared_flaw_fools_no_method_and_not_verify() {
    let sandbox = Sandbox::new();
    let flawed = |person, photo| {
        Flaw::Fence
            .apply(orl(person, photo).view(), 1)
            .unwrap()
            .image
    };
    sandbox.add_people("people", 1..=14, 1..=3);
    sandbox.add("people/s1/flawed.png", &flawed(1, 4));
    (21..=40).for_each(|person| sandbox.add(&format!("others/{person}.png"), &flawed(person, 1)));
    for method in ["local-krls", "pca", "mmpcanet-krls"] {
        sandbox
            .run(&format!(
                "enroll {method} people --crops --method {method} --false-alarms 0.1"
            ))
            .succeeded();
        assert!(
            named(&sandbox.identify(&format!("{method} others"))) <= 2,
            "{method}"
        );
        assert!(
            named(&sandbox.identify(&format!("{method} people/s2"))) > 0,
            "{method}"
        );
        sandbox
            .run(&format!("verify {method} s1 others"))
            .ended(4, "");
    }
}

#[test]
fn a_face_with_too_little_left_is_unusable_with_the_cause() {
    let sandbox = Sandbox::with_gallery(2);
    let mut hidden = orl(1, 6);
    hidden.slice_mut(s![6.., ..]).fill(0);
    sandbox.add("hidden.png", &hidden);
    let run = sandbox
        .run("identify g hidden.png people/s1/1.png --format csv")
        .ended(3, "blank or covered");
    assert_eq!(column(&run.rows(), "status"), ["unusable", "match"]);
    let run = sandbox
        .run("enroll g hidden.png people/s1/1.png --name s1")
        .ended(3, "blank or covered");
    assert!(run.out.contains("Added 0 photos"));
}

#[test]
fn evaluate_shows_rank_1_named_and_false_alarms_apart() {
    let sandbox = Sandbox::new();
    sandbox.add_people("people", 21..=30, 1..=4);
    sandbox.add_people("outside", 31..=40, 1..=5);
    sandbox.add_people("inside", 21..=25, 5..=6);
    let figures = |options: &str| {
        sandbox
            .run(&format!("evaluate people --crops --folds 2 {options}"))
            .succeeded();
        let row = &parse_csv(&sandbox.read("evaluation/results.csv"))[0];
        ["accuracy", "named", "false_alarms"].map(|name| row[name].parse::<f64>().unwrap())
    };
    let [rank1, named, false_alarms] = figures("");
    assert!(
        rank1 > named && named > 50.0 && false_alarms < 3.0,
        "{rank1} {named} {false_alarms}"
    );
    let [same_rank1, more_named, more_alarms] = figures("--false-alarms 0.5");
    assert!(same_rank1 == rank1 && more_named > named && more_alarms > 5.0);
    assert!(figures("--strangers outside")[2] < 3.0);
    // These "strangers" are members, so the figure shows that they were really probed.
    assert!(figures("--strangers inside")[2] > 40.0);
}
