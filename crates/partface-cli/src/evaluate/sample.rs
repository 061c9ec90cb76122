//! The photos that an evaluation uses.

use std::path::Path;

use face_data::originals;
use partface::gallery::FoundFace;

use crate::photos::Faces;

/// The distinct faces of a folder, and what was set aside.
pub(super) struct Sample<'a> {
    pub(super) names: Vec<&'a str>,
    pub(super) paths: Vec<&'a Path>,
    pub(super) faces: Vec<&'a FoundFace>,
    pub(super) people: Vec<usize>,
    /// Each photo that repeats an earlier one, with that one.
    pub(super) copies: Vec<[&'a Path; 2]>,
}

impl<'a> Sample<'a> {
    pub(super) fn of(Faces { usable, .. }: &'a Faces<FoundFace>) -> Self {
        let mut sample = Self {
            names: vec![],
            paths: vec![],
            faces: vec![],
            people: vec![],
            copies: vec![],
        };
        let all: Vec<_> = usable.iter().map(|(_, face)| face.image.view()).collect();
        for (index, original) in originals(&all).into_iter().enumerate() {
            let (photo, face) = &usable[index];
            if original != index {
                sample.copies.push([&photo.path, &usable[original].0.path]);
                continue;
            }
            // A folder's photos come person by person.
            if sample.names.last() != Some(&photo.name.as_str()) {
                sample.names.push(&photo.name);
            }
            sample.people.push(sample.names.len() - 1);
            sample.paths.push(&photo.path);
            sample.faces.push(face);
        }
        sample
    }

    /// A photo's path, the person it is filed under, and the `other`.
    pub(super) fn mistake(&self, photo: usize, other: usize) -> [String; 3] {
        [
            self.paths[photo].display().to_string(),
            self.names[self.people[photo]].into(),
            self.names[other].into(),
        ]
    }
}
