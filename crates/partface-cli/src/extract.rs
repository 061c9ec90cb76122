//! `extract`: features as a NumPy array, with the face behind each row.

use std::io::{self, Seek, Write};
use std::path::Path;

use partface::Gallery;
use partface::gallery::Finder;
use tempfile::NamedTempFile;

use crate::arguments::Extract;
use crate::ending::{Ending, Failure, Result};
use crate::photos::{for_each_batch, list_probes};
use crate::rows::csv_line;
use crate::terminal::count;

pub(crate) fn extract(arguments: &Extract, detector: Option<&Path>) -> Result<Ending> {
    let gallery = Gallery::open(&arguments.gallery)?;
    let images = list_probes(&arguments.paths)?;
    let finder = Finder::new(gallery.options(), detector)?;
    let (array_path, list_path) = (&arguments.out, arguments.out.with_extension("paths.csv"));
    let failed = Failure::writing(array_path);

    let mut array = NamedTempFile::new_in(array_path.with_file_name(".")).map_err(&failed)?;
    array.write_all(&npy_header(0, 0)).map_err(&failed)?;
    let mut list = csv_line(["path", "face"]);
    let (mut rows, mut columns) = (0, 0);
    let ending = for_each_batch(&finder, &images, |batch, _| {
        let mut views = Vec::new();
        for (path, faces) in batch {
            for (face, number) in faces.iter().flatten().zip(1..) {
                list.extend(csv_line([
                    path.to_string_lossy().as_ref(),
                    &format!("{number}"),
                ]));
                views.push(face.image.view());
            }
        }
        if !views.is_empty() {
            let features = gallery.features(&views)?;
            (rows, columns) = (rows + features.nrows(), features.ncols());
            for row in features.rows() {
                let bytes: Vec<_> = row.iter().map(|value| value.to_le_bytes()).collect();
                array.write_all(bytes.as_flattened()).map_err(&failed)?;
            }
        }
        Ok(())
    })?;
    if rows == 0 {
        return Err(Failure::Refused("none of the images gives a face".into()));
    }
    array
        .rewind()
        .and_then(|()| array.write_all(&npy_header(rows, columns)))
        .map_err(&failed)?;
    array
        .persist(array_path)
        .map_err(|error| failed(error.error))?;
    std::fs::write(&list_path, list).map_err(Failure::writing(&list_path))?;

    let (faces, array_path, list_path) = (
        count(rows, "face", "faces"),
        array_path.display(),
        list_path.display(),
    );
    writeln!(
        io::stdout(),
        "Wrote {columns} features of {faces} to {array_path}, and their paths to {list_path}."
    )?;
    Ok(ending)
}

/// The header of a version 1.0 file of 32-bit floats. It is 128 bytes for any shape, so it can be written last.
fn npy_header(rows: usize, columns: usize) -> Vec<u8> {
    let description =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    [
        &b"\x93NUMPY\x01\x00"[..],
        &118u16.to_le_bytes(),
        format!("{description:117}\n").as_bytes(),
    ]
    .concat()
}
