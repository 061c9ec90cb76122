//! Finding the images in a folder, and whose they are.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::decode::has_image_content;
use crate::{Error, Result};

/// A file so named is meant as a photo, so it is reported if it cannot be read, not passed over.
const PHOTO_EXTENSIONS: [&str; 23] = [
    "arw", "avif", "bmp", "cr2", "cr3", "dng", "gif", "heic", "heif", "jfif", "jp2", "jpe", "jpeg",
    "jpg", "jxl", "nef", "pgm", "png", "pnm", "ppm", "tif", "tiff", "webp",
];

/// What a folder with a subfolder a person holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct People {
    /// Those who have at least one image, in order of name.
    pub people: Vec<Person>,
    /// Images that lie in the folder itself, and so belong to nobody.
    pub loose: Vec<PathBuf>,
}

/// One person's images.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    /// The subfolder's name, through [`person_name`].
    pub name: String,
    /// The images at any depth in the subfolder.
    pub photos: Vec<PathBuf>,
}

/// The images at any depth under a folder, in natural order (`2` before `10`); a file gives itself.
///
/// Hidden files and folders are passed over, as are files that are images neither by name nor by content.
/// What cannot be entered is listed, so that reading it gives the cause.
///
/// # Errors
/// If `path` itself cannot be read.
pub fn find_images(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let path = path.as_ref();
    let mut files = find_files(path)?;
    files.retain(|file| {
        file == path || has_photo_name(file) || has_image_content(file) || is_closed_folder(file)
    });
    Ok(files)
}

/// The people of a folder that has a subfolder a person. No image is decoded.
///
/// # Errors
/// If `folder` cannot be read.
pub fn find_people(folder: impl AsRef<Path>) -> Result<People> {
    let folder = folder.as_ref();
    let mut by_name = BTreeMap::<String, Vec<PathBuf>>::new();
    let mut loose = Vec::new();
    for photo in find_images(folder)? {
        let mut parts = photo.strip_prefix(folder).into_iter().flat_map(Path::iter);
        match (parts.next().map(person_name), parts.next()) {
            (Some(name), Some(_)) => by_name.entry(name).or_default().push(photo),
            _ => loose.push(photo),
        }
    }
    let people = by_name
        .into_iter()
        .map(|(name, photos)| Person { name, photos });
    let mut people: Vec<Person> = people.collect();
    people.sort_by_cached_key(|person| natural_key(&person.name));
    Ok(People { people, loose })
}

/// A name in composed Unicode, so that `José` typed and `José` from a macOS folder are one person.
///
/// Bytes that are not UTF-8 are spelled `\xE9`, which keeps different names different.
pub fn person_name(name: impl AsRef<OsStr>) -> String {
    let chunks = name.as_ref().as_encoded_bytes().utf8_chunks();
    let spelled = chunks.map(|chunk| {
        let invalid = chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}"));
        chunk.valid().nfc().collect::<String>() + &invalid.collect::<String>()
    });
    spelled.collect()
}

/// Every visible file under a path, with whatever could not be entered, in natural order.
pub(crate) fn find_files(path: &Path) -> Result<Vec<PathBuf>> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .follow_links(true)
        .into_iter()
        .filter_entry(visible)
    {
        match entry {
            // A pipe inside a folder would block whoever reads it; one that the user names is wanted.
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(entry) if entry.depth() == 0 && !entry.file_type().is_dir() => {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) if error.depth() == 0 => {
                let cause = error
                    .into_io_error()
                    .unwrap_or_else(|| io::ErrorKind::Other.into());
                return Err(Error::Unreadable {
                    path: path.into(),
                    cause,
                });
            }
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => files.extend(error.path().map(Path::to_owned)),
        }
    }
    files.sort_by_cached_key(|file| natural_key(&file.to_string_lossy()));
    Ok(files)
}

pub(crate) fn has_photo_name(path: &Path) -> bool {
    let is_photo = |found: &OsStr| {
        PHOTO_EXTENSIONS
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_photo)
}

/// [`find_files`] lists a folder only if it could not enter it.
fn is_closed_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Orders runs of digits by their value, by padding them; the text itself breaks ties.
pub(crate) fn natural_key(text: &str) -> (Vec<u8>, String) {
    const DIGITS: usize = 20;
    let mut padded = Vec::new();
    for run in text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            padded.resize(padded.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        padded.extend_from_slice(run);
    }
    (padded, text.to_owned())
}
