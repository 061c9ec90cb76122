//! Enrolled people, the file that keeps them, and decisions about new faces.
//!
//! A [`Finder`] turns photos into faces, a [`Gallery`] enrols and identifies them, and a
//! [`GalleryLock`] lets several processes change one file.

mod calibration;
mod decision;
mod error;
mod file;
mod finder;
mod fitted;
mod format;
mod options;
mod suspects;

use std::fmt;

use bytes::Bytes;
use face_data::{Size, person_name, resize};
pub use face_match::TooLittle;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

pub use self::decision::{Candidate, Identification};
pub use self::error::{GalleryError, Unusable};
pub use self::file::GalleryLock;
pub use self::finder::{Finder, FoundFace};
use self::fitted::Fitted;
pub use self::options::{DEFAULT_FALSE_ALARMS, Framing, Options};
pub use self::suspects::{Suspect, suspects};
use crate::Settings;

type Result<T, E = GalleryError> = std::result::Result<T, E>;

/// The most photos that a gallery may hold.
pub const MAX_PHOTOS: usize = 100_000;
const MAX_NAME_BYTES: usize = 1024;

/// Enrolled people with a model fitted to their faces.
///
/// It keeps each face, so changing it never needs the old photos. A change that fails leaves it as it was.
pub struct Gallery {
    options: Options,
    /// In order of name.
    people: Vec<Person>,
    /// In order of person, then of pixels, so that the order of enrolment leaves no trace.
    photos: Vec<Photo>,
    /// Absent while nobody is enrolled.
    fitted: Option<Fitted>,
}

/// Someone who is enrolled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    /// The name, in composed Unicode.
    pub name: String,
    /// How many photos of them the gallery holds.
    pub photos: usize,
}

/// What became of one face that was offered to [`Gallery::enroll`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Enrolment {
    /// It is new.
    Added,
    /// The person already had it, so it changed nothing.
    Repeated,
    /// It was added, but the person named here has the very same photo.
    AlsoShows(String),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Photo {
    name: String,
    /// The face at the working size, row by row.
    pixels: Bytes,
}

impl Gallery {
    /// A gallery with nobody in it.
    pub fn new(options: Options) -> Result<Self> {
        options.check()?;
        Ok(Self {
            options,
            people: Vec::new(),
            photos: Vec::new(),
            fitted: None,
        })
    }

    /// How the gallery works. The size is resolved by the first enrolment.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The method's resolved settings, once somebody is enrolled.
    pub fn settings(&self) -> Option<&Settings> {
        self.fitted.as_ref().map(|fitted| fitted.model.settings())
    }

    /// Who is enrolled, in order of name.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// The place of a person in [`Gallery::people`].
    pub fn find(&self, name: &str) -> Result<usize> {
        let name = person_name(name);
        let place = self
            .people
            .binary_search_by(|person| person.name.cmp(&name));
        place.map_err(|_| GalleryError::NoSuchPerson(name))
    }

    /// Adds faces, each with its person's name, and tells what became of each.
    pub fn enroll(&mut self, faces: &[(&str, ArrayView2<u8>)]) -> Result<Vec<Enrolment>> {
        check_count(faces.len())?;
        let views: Vec<_> = faces.iter().map(|(_, face)| face.view()).collect();
        finder::check_faces(&views)?;
        let names = faces
            .iter()
            .map(|(name, _)| checked_name(name))
            .collect::<Result<Vec<_>>>()?;
        if faces.is_empty() {
            return Ok(Vec::new());
        }
        let size = self
            .options
            .size
            .unwrap_or_else(|| self.options.method.working_size());
        let new = names.into_par_iter().zip(&views).map(|(name, face)| {
            let (pixels, _) = resize(face.view(), size)?.into_raw_vec_and_offset();
            Ok(Photo {
                name,
                pixels: pixels.into(),
            })
        });
        let new = new.collect::<Result<Vec<_>>>()?;

        let outcomes = outcomes(&self.photos, &new);
        if outcomes
            .iter()
            .any(|outcome| *outcome != Enrolment::Repeated)
        {
            let mut photos = [&self.photos[..], &new].concat();
            photos.sort();
            photos.dedup();
            self.replace_photos(photos, size)?;
        }
        Ok(outcomes)
    }

    /// Forgets people, with their faces and all that was fitted to them.
    pub fn remove(&mut self, names: &[&str]) -> Result<()> {
        let leaving = names
            .iter()
            .map(|name| Ok(&self.people[self.find(name)?].name));
        let leaving = leaving.collect::<Result<std::collections::HashSet<_>>>()?;
        let staying = self
            .photos
            .iter()
            .filter(|photo| !leaving.contains(&photo.name));
        match self.options.size {
            Some(size) if !names.is_empty() => {
                self.replace_photos(staying.cloned().collect(), size)
            }
            _ => Ok(()),
        }
    }

    /// The method's features, one row a face.
    pub fn features(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        finder::check_faces(faces)?;
        Ok(self.fitted()?.model.features(faces)?)
    }

    fn fitted(&self) -> Result<&Fitted> {
        self.fitted.as_ref().ok_or(GalleryError::Empty)
    }

    /// Brings everything in line with another sorted list of photos.
    fn replace_photos(&mut self, photos: Vec<Photo>, size: Size) -> Result<()> {
        check_count(photos.len())?;
        let options = Options {
            size: Some(size),
            ..self.options
        };
        options.check()?;
        self.fitted = if photos.is_empty() {
            None
        } else {
            Some(self.fit(&photos, size)?)
        };
        self.options = options;
        self.people = people_of(&photos);
        self.photos = photos;
        Ok(())
    }

    fn fit(&self, photos: &[Photo], size: Size) -> Result<Fitted> {
        let (faces, people) = training_set(photos, size);
        let Options {
            method,
            seed,
            false_alarms,
            ..
        } = self.options;
        let model = match &self.fitted {
            Some(old) if old.has_own_threshold() => {
                let was: Vec<_> = photos
                    .iter()
                    .map(|photo| self.photos.binary_search(photo).ok())
                    .collect();
                old.model.update(&faces, &people, &was)?
            }
            // Settings follow from all the photos, so that the order of enrolment leaves no trace in them.
            _ => Settings {
                size,
                ..method.settings(&faces, &people, seed)
            }
            .fit(&faces, &people)?,
        };
        let mut fitted = Fitted::new(model);
        fitted.calibrate(&faces, &people, false_alarms)?;
        Ok(fitted)
    }
}

impl fmt::Debug for Gallery {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Gallery");
        fields
            .field("options", &self.options)
            .field("people", &self.people)
            .finish_non_exhaustive()
    }
}

fn check_count(photos: usize) -> Result<()> {
    if photos > MAX_PHOTOS {
        return Err(GalleryError::TooManyPhotos(photos));
    }
    Ok(())
}

fn checked_name(name: &str) -> Result<String> {
    let name = person_name(name);
    if name.trim().is_empty() || name.len() > MAX_NAME_BYTES {
        return Err(GalleryError::BadName(name.chars().take(40).collect()));
    }
    Ok(name)
}

fn outcomes(old: &[Photo], new: &[Photo]) -> Vec<Enrolment> {
    let mut owners = std::collections::BTreeMap::<&Bytes, Vec<&str>>::new();
    for photo in old {
        owners.entry(&photo.pixels).or_default().push(&photo.name);
    }
    let outcome = new.iter().map(|photo| {
        let owners = owners.entry(&photo.pixels).or_default();
        if owners.contains(&photo.name.as_str()) {
            return Enrolment::Repeated;
        }
        owners.push(&photo.name);
        match owners[..] {
            [other, _, ..] => Enrolment::AlsoShows(other.into()),
            _ => Enrolment::Added,
        }
    });
    outcome.collect()
}

fn people_of(photos: &[Photo]) -> Vec<Person> {
    let runs = photos.chunk_by(|a, b| a.name == b.name);
    runs.map(|run| Person {
        name: run[0].name.clone(),
        photos: run.len(),
    })
    .collect()
}

/// Numbers names from zero, in their sorted order.
fn labels<Name: Ord>(names: &[Name]) -> Vec<usize> {
    let mut sorted: Vec<_> = names.iter().collect();
    sorted.sort();
    sorted.dedup();
    names
        .iter()
        .map(|name| sorted.partition_point(|other| *other < name))
        .collect()
}

fn training_set(photos: &[Photo], size: Size) -> (Vec<ArrayView2<'_, u8>>, Vec<usize>) {
    let faces = photos.iter().map(|photo| {
        ArrayView2::from_shape(size.shape(), &photo.pixels[..])
            .expect("photos have the working size")
    });
    let names: Vec<_> = photos.iter().map(|photo| &photo.name).collect();
    (faces.collect(), labels(&names))
}
