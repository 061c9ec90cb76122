//! `local-krls`, the default method: small regions of a face vote for people, and covered ones abstain.
//!
//! A face is described twice. Its texture (Gabor energy) is compared by blocks, on axes that least
//! squares learned from the enrolled photos; that is cheap, bears a change of pose, and picks a
//! shortlist. Its codes (the signs of a two-stage PCANet) are compared by cells of 4×4 pixels, each
//! at its best shift; that bears hard light and needs only a sliver of the face.

mod cells;
mod codes;
mod cover;
mod enrolment;
mod scoring;
mod settings;
mod shortlist;
mod storage;
mod strangers;
mod texture;

use array_algebra::Samples;
use block_vote::{Direction, Projection, mean_direction};
use bytes::Bytes;
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use self::codes::CodeMaker;
pub use self::settings::LocalSettings;
pub(crate) use self::settings::SIZE;
use self::texture::TextureMaker;
use crate::{Error, Result, Size};

/// The enrolled photos, ready to be matched.
#[derive(Debug)]
pub(crate) struct LocalModel {
    settings: LocalSettings,
    describer: Describer,
    learned: Learned,
    photos: Vec<Photo>,
    /// Follows from `photos`. In order of label.
    people: Vec<Person>,
}

/// The fixed filters, which owe nothing to any face.
#[derive(Debug)]
struct Describer {
    size: Size,
    codes: CodeMaker,
    texture: TextureMaker,
}

/// What the enrolled photos taught.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
struct Learned {
    /// One for each texture block.
    projections: Vec<Projection>,
    /// The number of photos that were enrolled at the time.
    photos: usize,
}

#[derive(Clone, Debug)]
struct Photo {
    person: usize,
    /// Whether the projections were fitted to it.
    taught: bool,
    /// The codes.
    template: Bytes,
    /// The direction of each texture block, on the left side of the face and then on the right.
    directions: Bytes,
}

#[derive(Debug)]
struct Person {
    label: usize,
    photos: Vec<usize>,
    /// Each block's mean over their photos and both sides.
    directions: Vec<Direction>,
}

impl LocalModel {
    /// The number of scores that a face gets.
    pub(crate) fn labels(&self) -> usize {
        self.people.last().map_or(0, |person| person.label + 1)
    }

    pub(crate) fn size(&self) -> Size {
        self.describer.size
    }

    fn new(
        settings: LocalSettings,
        describer: Describer,
        learned: Learned,
        photos: Vec<Photo>,
    ) -> Self {
        let person = |members: Vec<usize>| {
            let sides: Vec<_> = members
                .iter()
                .flat_map(|&photo| photos[photo].sides())
                .collect();
            let mean = |block| mean_direction(sides.iter().map(|side| &side[block]));
            Person {
                label: photos[members[0]].person,
                directions: (0..learned.projections.len()).map(mean).collect(),
                photos: members,
            }
        };
        let labels: Vec<_> = photos.iter().map(|photo| photo.person).collect();
        let people = photos_by_person(&labels)
            .into_par_iter()
            .map(person)
            .collect();
        Self {
            settings,
            describer,
            learned,
            photos,
            people,
        }
    }
}

impl Describer {
    fn new(size: Size) -> Result<Self> {
        Ok(Self {
            size,
            codes: CodeMaker::new(size)?,
            texture: TextureMaker::new()?,
        })
    }
}

impl Photo {
    fn sides(&self) -> [&[Direction]; 2] {
        let (directions, _) = bytemuck::cast_slice::<u8, i8>(&self.directions).as_chunks();
        directions.split_at(directions.len() / 2).into()
    }
}

/// The faces that rows of pixels stand for.
pub(crate) fn faces_in(samples: Samples<'_>, size: Size) -> Result<Vec<ArrayView2<'_, u8>>> {
    let faces = match samples {
        Samples::Bytes(rows) => (0..rows.nrows())
            .map(|row| {
                rows.index_axis_move(Axis(0), row)
                    .into_shape_with_order(size.shape())
                    .ok()
            })
            .collect(),
        _ => None,
    };
    faces.ok_or(Error::Unsuitable("local-krls takes pixels as its features"))
}

/// The photos of each person who has any, in order of label.
fn photos_by_person(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut order: Vec<_> = (0..labels.len()).collect();
    order.sort_by_key(|&photo| labels[photo]);
    order
        .chunk_by(|&a, &b| labels[a] == labels[b])
        .map(Vec::from)
        .collect()
}
