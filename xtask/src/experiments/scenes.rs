//! Random galleries of a given shape, with the members and strangers who probe them.

use face_data::{FaceSet, Flaw, Shot};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::SliceRandom;

use super::photos::unchanged;
use super::{Change, Photo, Set};

/// The shape of a gallery.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scene {
    pub(crate) people: usize,
    /// The photos of each person, as far as they have them.
    pub(crate) each: usize,
    /// The photos of the first person.
    pub(crate) most: usize,
    /// What the first person's photos have in common with some probes.
    pub(crate) shared: Option<(Shared, Extent)>,
    /// Whether covered and badly lit photos are enrolled as readily as plain ones.
    pub(crate) any_photo: bool,
}

/// A flaw that photos of different people have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shared {
    Drawn(Flaw),
    /// One that the set's photos of these shots really have.
    Real(fn(Shot) -> bool),
}

/// Which of a person's enrolled photos have the flaw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    OnePhoto,
    OnePerson,
}

/// A gallery, and the other photos of those in it and outside it. People take turns in each list of probes.
pub(crate) struct Draw {
    pub(crate) train: Vec<Photo>,
    /// Members' probes, and then strangers'.
    pub(crate) probes: [Vec<Photo>; 2],
    /// The same with the shared flaw.
    pub(crate) flawed: [Vec<Photo>; 2],
}

/// The real flaws of AR and Yale B.
pub(crate) const SUNGLASSES: Shared =
    Shared::Real(|shot| matches!(shot, Shot::Numbered(8..=10 | 21..=23)));
pub(crate) const SCARF: Shared =
    Shared::Real(|shot| matches!(shot, Shot::Numbered(11..=13 | 24..=26)));
pub(crate) const SIDE_LIGHT: Shared = Shared::Real(|shot| {
    matches!(
        shot,
        Shot::Lit {
            azimuth: 60..=110,
            ..
        }
    )
});

impl Scene {
    /// So many `people`, with so many plain photos `each`.
    pub(crate) const fn even(people: usize, each: usize) -> Self {
        Self {
            people,
            each,
            most: each,
            shared: None,
            any_photo: false,
        }
    }

    /// The same, but that one person has `most` photos.
    pub(crate) const fn led_by(self, most: usize) -> Self {
        Self { most, ..self }
    }

    pub(crate) const fn sharing(self, shared: Shared, extent: Extent) -> Self {
        Self {
            shared: Some((shared, extent)),
            ..self
        }
    }

    /// Draws it from `albums`, each of which lists one person's faces. Those who can spare a probe are enrolled first.
    pub(crate) fn draw(
        &self,
        set: &Set,
        faces: &FaceSet,
        albums: &[Vec<usize>],
        random: &mut Random,
    ) -> Draw {
        let shot = |face: usize| faces.faces[face].shot;
        let mut albums = albums.to_vec();
        albums.shuffle(random);
        albums.sort_by_key(|album| album.len() <= self.each);
        if let Some(largest) =
            (0..albums.len()).min_by_key(|&at| (self.most + 1).saturating_sub(albums[at].len()))
        {
            albums.swap(0, largest);
        }
        let people = self.people.min(albums.len());
        let (members, strangers) = albums.split_at_mut(people);
        strangers.shuffle(random);
        members
            .iter_mut()
            .chain(&mut *strangers)
            .for_each(|album| album.shuffle(random));

        let (mut train, seed) = (Vec::new(), random.random());
        let with_flaw = |photo: &Photo| match self.shared?.0 {
            Shared::Drawn(flaw) => Some(Photo {
                change: Change::Flaw { flaw, seed },
                ..*photo
            }),
            Shared::Real(has_it) => has_it(shot(photo.face)).then_some(*photo),
        };
        for (place, album) in members.iter_mut().enumerate() {
            let count = if place == 0 { self.most } else { self.each }.min(album.len());
            let flawed = match self.shared {
                Some((_, Extent::OnePerson)) if place == 0 => count,
                Some((_, Extent::OnePhoto)) if place == 0 => 1,
                _ => 0,
            };
            let mut photos = unchanged(album.drain(..));
            photos.sort_by_key(|photo| with_flaw(photo).is_none());
            train.extend(photos.drain(..flawed).filter_map(|photo| with_flaw(&photo)));
            photos.shuffle(random);
            photos.sort_by_key(|photo| !self.any_photo && !(set.is_plain)(shot(photo.face)));
            train.extend(photos.drain(..count - flawed));
            photos.shuffle(random);
            album.extend(photos.iter().map(|photo| photo.face));
        }
        let probes = [members, strangers].map(|albums| unchanged(in_turn(albums)));
        let flawed = probes
            .each_ref()
            .map(|probes| probes.iter().filter_map(with_flaw).collect());
        Draw {
            train,
            probes,
            flawed,
        }
    }
}

/// Everybody's first face, then everybody's second, and so on.
fn in_turn(albums: &[Vec<usize>]) -> Vec<usize> {
    let mut faces = Vec::from_iter(
        albums
            .iter()
            .flat_map(|album| album.iter().copied().enumerate()),
    );
    faces.sort_by_key(|&(turn, _)| turn);
    faces.into_iter().map(|(_, face)| face).collect()
}
