//! Fitting the model, and changing who is in it.

use block_vote::{Projected, Projection};
use bytes::Bytes;
use ndarray::ArrayView2;
use pca_conv::Scratch;
use rayon::prelude::*;

use super::texture::{Block, SIDES, Texture};
use super::{Describer, Learned, LocalModel, LocalSettings, Photo, photos_by_person};
use crate::{Result, Size};

/// Learning looks at no more people and photos than this, so its cost has a bound.
const MAX_TEACHING_PEOPLE: usize = 256;
pub(super) const MAX_TEACHING_PHOTOS: usize = 2048;
/// Past this many photos, a change keeps the projections for as long as they are fair to the gallery.
const ALWAYS_RELEARNED: usize = 2000;

impl LocalModel {
    /// Enrols `faces`, which have the working `size`.
    pub(crate) fn fit(
        settings: LocalSettings,
        size: Size,
        faces: &[ArrayView2<u8>],
        people: &[usize],
    ) -> Result<Self> {
        Self::learn(settings, size, faces, people, &vec![None; faces.len()])
    }

    /// The model for a changed list of photos, where `was` gives each one's index in the old list.
    ///
    /// It is the model that `fit` gives, unless the gallery is large. Then only the new photos are
    /// looked at, until the gallery has grown by half or a photo that taught the projections leaves.
    pub(crate) fn update(
        &self,
        faces: &[ArrayView2<u8>],
        people: &[usize],
        was: &[Option<usize>],
    ) -> Result<Self> {
        let old: Vec<_> = (0..faces.len())
            .map(|photo| self.photos.get((*was.get(photo)?)?))
            .collect();
        let teachers = self.photos.iter().filter(|photo| photo.taught).count();
        let teachers_left = old.iter().flatten().filter(|photo| photo.taught).count();
        let is_fair =
            teachers_left == teachers && faces.len() <= self.learned.photos.saturating_mul(3) / 2;
        if faces.len() <= ALWAYS_RELEARNED || !is_fair {
            return Self::learn(self.settings, self.describer.size, faces, people, &old);
        }
        let describer = Describer::new(self.describer.size)?;
        let photo = |scratch: &mut Scratch, index: usize| match old[index] {
            Some(old) => Ok(Photo {
                person: people[index],
                ..old.clone()
            }),
            None => describer.photo(
                &self.learned,
                faces[index],
                people[index],
                None,
                None,
                scratch,
            ),
        };
        let photos = (0..faces.len())
            .into_par_iter()
            .map_init(Scratch::default, photo)
            .collect::<Result<_>>()?;
        Ok(Self::new(
            self.settings,
            describer,
            self.learned.clone(),
            photos,
        ))
    }

    fn learn(
        settings: LocalSettings,
        size: Size,
        faces: &[ArrayView2<u8>],
        people: &[usize],
        old: &[Option<&Photo>],
    ) -> Result<Self> {
        settings.check()?;
        let describer = Describer::new(size)?;
        let teachers = teaching_photos(people);
        let teaching_faces: Vec<_> = teachers.iter().map(|&photo| faces[photo].view()).collect();
        let textures = describer.texture.textures(&teaching_faces)?;
        let classes: Vec<_> = teachers
            .iter()
            .flat_map(|&photo| [people[photo]; 2])
            .collect();
        let fit = |block| fit_block(block, &textures, &classes, settings.ridge);
        let projections = describer
            .texture
            .blocks
            .par_iter()
            .map(fit)
            .collect::<Result<_>>()?;
        let learned = Learned {
            projections,
            photos: faces.len(),
        };

        let photo = |scratch: &mut Scratch, index: usize| {
            let texture = teachers
                .binary_search(&index)
                .ok()
                .map(|place| &textures[place]);
            let template = old[index].map(|old| old.template.clone());
            describer.photo(
                &learned,
                faces[index],
                people[index],
                texture,
                template,
                scratch,
            )
        };
        let photos = (0..faces.len())
            .into_par_iter()
            .map_init(Scratch::default, photo)
            .collect::<Result<_>>()?;
        Ok(Self::new(settings, describer, learned, photos))
    }
}

impl Describer {
    /// Describes a face. `taught` is its texture if it is a teaching photo; a known `template` is kept.
    fn photo(
        &self,
        learned: &Learned,
        face: ArrayView2<u8>,
        person: usize,
        taught: Option<&Texture>,
        template: Option<Bytes>,
        scratch: &mut Scratch,
    ) -> Result<Photo> {
        let blocks = match taught {
            Some(texture) => self.project(learned, texture)?,
            None => self.project(learned, &self.texture.texture(face, scratch)?)?,
        };
        let side = |side: usize| blocks.iter().map(move |block| block[side].direction);
        let directions: Vec<_> = side(0).chain(side(1)).collect();
        let template = match template {
            Some(template) => template,
            None => self
                .codes
                .grid
                .template(self.codes.maps(face, scratch)?.view())?
                .into(),
        };
        let directions = Bytes::copy_from_slice(bytemuck::cast_slice(directions.as_flattened()));
        Ok(Photo {
            person,
            taught: taught.is_some(),
            template,
            directions,
        })
    }

    /// Each block of `texture`, on the left side and on the right.
    pub(super) fn project(
        &self,
        learned: &Learned,
        texture: &Texture,
    ) -> Result<Vec<[Projected; 2]>> {
        let mut features = Vec::new();
        let project = |(block, projection): (&Block, &Projection)| {
            features.clear();
            SIDES
                .iter()
                .for_each(|&side| block.read(texture, side, &mut features));
            Ok(projection.project(features.split_at(block.features()).into())?)
        };
        self.texture
            .blocks
            .iter()
            .zip(&learned.projections)
            .map(project)
            .collect()
    }
}

/// The photos to learn from, in order: those of the people who have most, each giving in turn.
fn teaching_photos(people: &[usize]) -> Vec<usize> {
    let mut albums = photos_by_person(people);
    albums.sort_by_key(|photos| std::cmp::Reverse(photos.len()));
    albums.truncate(MAX_TEACHING_PEOPLE);
    let turns = 0..albums.first().map_or(0, Vec::len);
    let in_turn = turns.flat_map(|turn| {
        albums
            .iter()
            .filter_map(move |photos| photos.get(turn).copied())
    });
    let mut teachers: Vec<_> = in_turn.take(MAX_TEACHING_PHOTOS).collect();
    teachers.sort_unstable();
    teachers
}

fn fit_block(
    block: &Block,
    textures: &[Texture],
    classes: &[usize],
    ridge: f32,
) -> Result<Projection> {
    let mut samples = Vec::with_capacity(classes.len() * block.features());
    for texture in textures {
        SIDES
            .iter()
            .for_each(|&side| block.read(texture, side, &mut samples));
    }
    let samples = ArrayView2::from_shape((classes.len(), block.features()), &samples)
        .expect("two rows a photo");
    Ok(Projection::fit(samples, classes, ridge)?)
}
