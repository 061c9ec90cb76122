//! The bytes of a gallery's file, as docs/gallery-format.md lays them out.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use bytes::{Buf, Bytes};
use face_data::Size;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::calibration::Calibration;
use super::file::map;
use super::{
    Fitted, Framing, Gallery, GalleryError, MAX_PHOTOS, Options, Photo, Result, checked_name,
    people_of,
};
use crate::{Method, Model};

pub(super) const MAGIC: [u8; 8] = *b"PARTFACE";
const VERSION: u32 = 1;
/// Goes up when the bytes of `Model::write` change their layout or meaning. Older files are then refitted.
const MODEL_LAYOUT: u32 = 2;

/// The magic, the version, the model layout and the file's length.
const HEADER_BYTES: usize = 24;
const LENGTH_AT: u64 = 16;
const CHECKSUM_CHUNK: usize = 1 << 20;
const MAX_FILE_BYTES: u64 = 64 << 30;

/// All that is small. Its fields change only with `VERSION`.
#[derive(Serialize, Deserialize)]
struct Index {
    method: String,
    framing: Framing,
    /// Width and height.
    size: Option<(usize, usize)>,
    seed: u64,
    false_alarms: f64,
    /// Each name with its number of photos.
    people: Vec<(String, usize)>,
    calibration: Calibration,
}

/// Fills an empty file.
pub(super) fn write(gallery: &Gallery, file: &mut File) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(CHECKSUM_CHUNK, &mut *file);
    out.write_all(
        &[
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &MODEL_LAYOUT.to_le_bytes(),
            &[0; 8],
        ]
        .concat(),
    )?;
    out.write_all(&postcard::to_stdvec(&Index::of(gallery)).map_err(io::Error::other)?)?;
    for photo in &gallery.photos {
        out.write_all(&photo.pixels)?;
    }
    if let Some(fitted) = &gallery.fitted {
        for model in [&fitted.model].into_iter().chain(&fitted.guard) {
            write_model(model, &mut out)?;
        }
    }
    let length = out.stream_position()? + size_of::<u64>() as u64;
    if length > MAX_FILE_BYTES {
        return Err(io::Error::other(past_the_limit(length)));
    }
    out.seek(SeekFrom::Start(LENGTH_AT))?;
    out.write_all(&length.to_le_bytes())?;
    out.seek(SeekFrom::End(0))?;
    drop(out);
    let sum = checksum(&map(file)?);
    file.write_all(&sum)
}

/// Appends a model's length, and then the model.
fn write_model(model: &Model, out: &mut (impl Write + Seek)) -> io::Result<()> {
    let length_at = out.stream_position()?;
    out.write_all(&[0; size_of::<u64>()])?;
    model.write(out).map_err(io::Error::other)?;
    let length = out.stream_position()? - length_at - size_of::<u64>() as u64;
    out.seek(SeekFrom::Start(length_at))?;
    out.write_all(&length.to_le_bytes())?;
    out.seek(SeekFrom::End(0)).map(drop)
}

/// Reads bytes that start with [`MAGIC`]; `path` is for messages.
pub(super) fn read(bytes: Bytes, path: &Path) -> Result<Gallery> {
    parse(bytes).map_err(|fault| match fault {
        Fault::Damaged(cause) => GalleryError::Damaged {
            path: path.into(),
            cause,
        },
        Fault::Newer(what) => GalleryError::Newer {
            path: path.into(),
            what,
        },
        Fault::Refit(error) => error,
    })
}

enum Fault {
    Damaged(String),
    Newer(String),
    Refit(GalleryError),
}

fn damaged(cause: impl ToString) -> Fault {
    Fault::Damaged(cause.to_string())
}

fn parse(bytes: Bytes) -> Result<Gallery, Fault> {
    let (layout, body) = check_envelope(&bytes)?;
    let (index, rest) =
        postcard::take_from_bytes::<Index>(&body[HEADER_BYTES..]).map_err(damaged)?;
    let mut gallery = Gallery::new(index.options()?).map_err(damaged)?;
    let size = gallery.options.size.unwrap_or(Size::new(0, 0));
    let mut rest = body.slice_ref(rest);
    let photos = index.take_photos(size, &mut rest)?;
    if photos.is_empty() {
        return Ok(gallery);
    }
    if layout < MODEL_LAYOUT {
        gallery.replace_photos(photos, size).map_err(Fault::Refit)?;
        return Ok(gallery);
    }
    let mut take_model = || {
        let length = rest.try_get_u64_le().map_err(damaged)?;
        let length = usize::try_from(length)
            .ok()
            .filter(|&length| length <= rest.len());
        let bytes = rest.split_to(length.ok_or_else(|| damaged("it ends within its model"))?);
        let model = Model::read(bytes).map_err(damaged)?;
        let fits = model.settings().size == size && model.people() == index.people.len();
        fits.then_some(model)
            .ok_or_else(|| damaged("its model is of other people"))
    };
    gallery.fitted = Some(Fitted {
        model: take_model()?,
        guard: index
            .calibration
            .is_measured()
            .then(take_model)
            .transpose()?,
        calibration: index.calibration,
    });
    gallery.people = people_of(&photos);
    gallery.photos = photos;
    Ok(gallery)
}

/// Checks the header and the checksum, and returns the model layout with all that precedes the checksum.
fn check_envelope(bytes: &Bytes) -> Result<(u32, Bytes), Fault> {
    let split = bytes
        .split_last_chunk::<8>()
        .filter(|(body, _)| body.len() >= HEADER_BYTES);
    let (body, sum) = split.ok_or_else(|| damaged("it ends within its header"))?;
    let word = |at: usize| u32::from_le_bytes([body[at], body[at + 1], body[at + 2], body[at + 3]]);
    let (version, layout, length) = (
        word(8),
        word(12),
        u64::from(word(16)) | u64::from(word(20)) << 32,
    );
    if version > VERSION {
        return Err(Fault::Newer(format!("format version {version}")));
    }
    if length != bytes.len() as u64 {
        return Err(damaged(format!(
            "it has {} bytes, and its header says {length}",
            bytes.len()
        )));
    }
    if length > MAX_FILE_BYTES {
        return Err(damaged(past_the_limit(length)));
    }
    if checksum(body) != *sum {
        return Err(damaged("its checksum does not match"));
    }
    if layout > MODEL_LAYOUT {
        return Err(Fault::Newer(format!("model layout {layout}")));
    }
    Ok((layout, bytes.slice_ref(body)))
}

fn past_the_limit(length: u64) -> String {
    format!(
        "{length} bytes is past the limit of {} GiB",
        MAX_FILE_BYTES >> 30
    )
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let sums: Vec<_> = bytes
        .par_chunks(CHECKSUM_CHUNK)
        .map(|chunk| xxh3_64(chunk).to_le_bytes())
        .collect();
    xxh3_64(sums.as_flattened()).to_le_bytes()
}

impl Index {
    fn of(gallery: &Gallery) -> Self {
        let Options {
            method,
            framing,
            size,
            seed,
            false_alarms,
        } = gallery.options;
        Self {
            method: method.name().into(),
            framing,
            size: size.map(|size| (size.width, size.height)),
            seed,
            false_alarms,
            people: gallery
                .people
                .iter()
                .map(|person| (person.name.clone(), person.photos))
                .collect(),
            calibration: gallery
                .fitted
                .as_ref()
                .map(|fitted| fitted.calibration.clone())
                .unwrap_or_default(),
        }
    }

    fn options(&self) -> Result<Options, Fault> {
        let unknown = |_| Fault::Newer(format!("the method {:.40?}", self.method));
        Ok(Options {
            method: Method::named(&self.method).map_err(unknown)?,
            framing: self.framing,
            size: self.size.map(|(width, height)| Size::new(width, height)),
            seed: self.seed,
            false_alarms: self.false_alarms,
        })
    }

    /// Takes everyone's photos from the front of `bytes`.
    fn take_photos(&self, size: Size, bytes: &mut Bytes) -> Result<Vec<Photo>, Fault> {
        let mut photos = Vec::new();
        for (name, count) in &self.people {
            let room = bytes
                .len()
                .checked_div(size.pixels())
                .unwrap_or(0)
                .min(MAX_PHOTOS - photos.len());
            if !(1..=room).contains(count) {
                return Err(damaged(format!(
                    "it lists {count} photos of a person, where 1 to {room} fit"
                )));
            }
            let name = checked_name(name).map_err(damaged)?;
            if photos.last().is_some_and(|last: &Photo| last.name >= name) {
                return Err(damaged("its names are out of order"));
            }
            photos.extend((0..*count).map(|_| Photo {
                name: name.clone(),
                pixels: bytes.split_to(size.pixels()),
            }));
        }
        if !photos.is_sorted_by(|a, b| a < b) {
            return Err(damaged("its photos are out of order"));
        }
        Ok(photos)
    }
}
