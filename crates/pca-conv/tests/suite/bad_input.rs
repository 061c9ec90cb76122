use ndarray::{Array2, Array3};
use pca_conv::{Border, NetworkParams, Result, Scratch, Stage, StageShape};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: [&str; 2]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn bad_settings_name_the_value_and_what_is_allowed() {
    let image = Array2::zeros((6, 30));
    let fit = |stages| {
        NetworkParams {
            stages,
            ..NetworkParams::pcanet()
        }
        .fit(&[image.view()])
    };
    assert_refused(fit(vec![]), ["0 stages", "1 to 16"]);
    assert_refused(fit(vec![StageShape::square(8, 7)]), ["(6, 30)", "(7, 7)"]);
    assert_refused(
        fit(vec![StageShape::square(9, 3)]),
        ["9 filters", "8 dimensions"],
    );
    assert_refused(fit(vec![StageShape::square(17, 5)]), ["17-bit", "16 bits"]);
    assert_refused(
        fit(vec![StageShape::square(0, 5)]),
        ["0 filters", "1 to 256"],
    );
    assert_refused(fit(vec![StageShape::square(1, 0)]), ["0×0", "1 to 21"]);
    assert_refused(fit(vec![StageShape::square(8, 3); 6]), ["32768", "8192"]);
    assert_refused(
        NetworkParams::pcanet().fit(&[]),
        ["0 training images", "at least 1"],
    );
}

#[test]
fn bad_filters_and_buffers_are_refused() {
    let stage = |count, weight| Stage::new(Array3::from_elem((count, 3, 3), weight), Border::Zero);
    assert_refused(stage(1, f32::NAN), ["NaN", "finite"]);
    let image = Array2::zeros((4, 4));
    let code = |count, length| {
        stage(count, 1.0)?.code_map_into(
            image.view(),
            &mut Scratch::default(),
            &mut vec![0; length],
        )
    };
    assert_refused(code(9, 16), ["9-bit", "8 bits"]);
    assert_refused(code(8, 15), ["15", "16"]);
}
