//! Prints the faces in a photo and saves each as `face-N.png`.
//!
//! `cargo run -p face-align --example crop_faces -- yunet_n_dynamic.onnx photo.jpg`

use face_align::Detector;
use ndarray::Array2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [detector, photo] = &arguments[..] else {
        return Err("usage: crop_faces DETECTOR PHOTO".into());
    };
    let grey = image::open(photo)?.into_luma8();
    let photo = Array2::from_shape_vec(
        (grey.height() as usize, grey.width() as usize),
        grey.into_raw(),
    )?;

    for (face, number) in Detector::open(detector)?
        .detect(photo.view())?
        .iter()
        .zip(1..)
    {
        println!("{number}: {face:?}");
        let (pixels, _) = face
            .crop(photo.view(), (176, 128))
            .into_raw_vec_and_offset();
        image::save_buffer(
            format!("face-{number}.png"),
            &pixels,
            128,
            176,
            image::ColorType::L8,
        )?;
    }
    Ok(())
}
