//! Enrols one watermarked photo, and probes it with that person and with strangers, all watermarked alike.

use face_data::{Flaw, sets};
use face_match::{Calibration, LocalSettings, Matcher, Tries};

fn main() -> Result<(), face_match::Error> {
    let orl = sets::orl(&sets::bundled_orl_folder())?;
    let marked = |face: usize| {
        Flaw::Watermark
            .apply(orl.faces[face].image.view(), 1)
            .map(|marked| marked.image)
    };
    let calibration = Calibration::shipped();
    let matcher = Matcher::fit(
        LocalSettings::default(),
        calibration,
        &[marked(230)?.view()],
        &[0],
    )?;

    println!("threshold {:5.2}", calibration.threshold(0.01, Tries::One));
    for face in [231, 232, 300, 310, 320] {
        let score = matcher.score(&[marked(face)?.view()])?[[0, 0]];
        println!("{:9} {score:5.2}", orl.people[orl.faces[face].person]);
    }
    Ok(())
}
