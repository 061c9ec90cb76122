//! Matching by texture: who is worth a closer look, and in which of their photos.

use block_vote::{Cohort, DirectionProbe, Prior};
use ndarray::{Array1, Array2, ArrayView2, Zip};
use pca_conv::Scratch;

use super::texture::{Kind, POINTS, SIDES};
use super::{LocalModel, Person};
use crate::Result;

/// The fewest people on a shortlist that cannot hold the whole gallery, if there are that many.
const CANDIDATES: usize = 23;
/// The most photos of one person on such a shortlist.
const PHOTOS_A_CANDIDATE: usize = 5;
/// How alike two people's blocks usually are.
const PRIOR: Prior = Prior {
    mean: 0.0,
    deviation: 0.125,
    candidates: 1.0,
};

/// A face's texture. Its arrays have an entry for each block's left side and then its right.
pub(super) struct TextureProbe {
    directions: DirectionProbe,
    /// How unlike the enrolled photos each block is. Their own blocks come to about 1.
    pub(super) strangeness: Array1<f32>,
    /// How far each block seems to be uncovered, from 0 to 1.
    clearness: Array1<f32>,
}

/// The people whom texture favours.
pub(super) struct Shortlist {
    /// Everybody's label and rough score, best first.
    pub(super) ranking: Vec<(usize, f32)>,
    /// The first people of `ranking`.
    pub(super) candidates: Vec<Candidate>,
}

pub(super) struct Candidate {
    /// Their photos that are most like the probe.
    pub(super) photos: Vec<usize>,
    pub(super) texture_score: f32,
}

impl LocalModel {
    /// Describes `face`, where `textured` holds the share of each of its cells that is not flat.
    pub(super) fn texture_probe(
        &self,
        face: ArrayView2<u8>,
        textured: ArrayView2<f32>,
        scratch: &mut Scratch,
    ) -> Result<TextureProbe> {
        let projected = self.describer.project(
            &self.learned,
            &self.describer.texture.texture(face, scratch)?,
        )?;
        let strangeness: Array1<_> = projected
            .iter()
            .flatten()
            .map(|side| side.strangeness.clamp(1e-3, 1e3))
            .collect();

        let cell =
            |point: usize, points: usize, cells: usize| (2 * point + 1) * cells / (2 * points);
        let textured = Array2::from_shape_fn(POINTS, |(row, column)| {
            textured[[
                cell(row, POINTS.0, textured.nrows()),
                cell(column, POINTS.1, textured.ncols()),
            ]]
        });
        let blocks = self
            .describer
            .texture
            .blocks
            .iter()
            .flat_map(|block| SIDES.map(|side| block.points(side)));
        let clearness = blocks.zip(&strangeness).map(|(points, strangeness)| {
            let share = 1.0 / points.len() as f32;
            let textured: f32 = points.map(|point| textured[point] * share).sum();
            if self.settings.discount_covered {
                textured.powi(4) / strangeness.max(1.0).powi(2)
            } else {
                1.0
            }
        });
        Ok(TextureProbe {
            directions: DirectionProbe::new(
                projected
                    .iter()
                    .map(|sides| sides.map(|side| side.direction)),
            ),
            clearness: clearness.collect(),
            strangeness,
        })
    }

    /// The people most like `probe`, with at most `room` photos in all.
    pub(super) fn shortlist(&self, probe: &TextureProbe, mut room: usize) -> Result<Shortlist> {
        let blocks = probe.clearness.len();
        let mut cosines = Array2::zeros((self.people.len(), blocks));
        for (person, row) in self.people.iter().zip(cosines.outer_iter_mut()) {
            let (pairs, _) = row
                .into_slice()
                .expect("rows are contiguous")
                .as_chunks_mut();
            probe.directions.cosines(&person.directions, pairs)?;
        }
        let cohort = Cohort::new(cosines.view(), PRIOR)?;
        let rough = cohort.tally(cosines.view(), probe.clearness.view())?;
        let mut order: Vec<_> = rough.into_iter().enumerate().collect();
        order.sort_by(|a, b| b.1.total_cmp(&a.1));

        let each = if self.photos.len() <= room {
            room
        } else {
            (room / CANDIDATES).clamp(1, PHOTOS_A_CANDIDATE)
        };
        let (linear, squared) = self.block_weights(probe);
        let mut candidates = Vec::new();
        for &(person, _) in &order {
            if room == 0 {
                break;
            }
            let (photos, nearest) =
                self.nearest_photos(probe, &self.people[person], each.min(room))?;
            let blocks = (nearest + cosines.row(person)) / 2.0;
            let texture_score =
                blocks.dot(&linear) + blocks.mapv(|cosine| cosine.max(0.0).powi(2)).dot(&squared);
            room -= photos.len();
            candidates.push(Candidate {
                photos,
                texture_score,
            });
        }
        let ranking = order
            .into_iter()
            .map(|(person, rough)| (self.people[person].label, rough))
            .collect();
        Ok(Shortlist {
            ranking,
            candidates,
        })
    }

    /// The `count` photos of `person` that are most like the probe, and each block's best cosine
    /// with either side of any of their photos.
    fn nearest_photos(
        &self,
        probe: &TextureProbe,
        person: &Person,
        count: usize,
    ) -> Result<(Vec<usize>, Array1<f32>)> {
        let mut nearest = Array1::from_elem(probe.clearness.len(), -1.0);
        let mut likeness = Vec::new();
        let [mut left, mut right] = [(); 2].map(|()| vec![[0.0; 2]; person.directions.len()]);
        for &photo in &person.photos {
            for (side, cosines) in self.photos[photo]
                .sides()
                .into_iter()
                .zip([&mut left, &mut right])
            {
                probe.directions.cosines(side, cosines)?;
            }
            let best = Zip::from(left.as_flattened())
                .and(right.as_flattened())
                .map_collect(|&a, &b| f32::max(a, b));
            nearest.zip_mut_with(&best, |nearest, &best| *nearest = best.max(*nearest));
            likeness.push((photo, best.dot(&probe.clearness)));
        }
        likeness.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok((
            likeness
                .into_iter()
                .take(count)
                .map(|(photo, _)| photo)
                .collect(),
            nearest,
        ))
    }

    /// What each block's cosine adds to a score, and what its square does. Small blocks count wherever
    /// they are clear. Large ones straddle any cover, so they count only on a face that is mostly clear,
    /// and fully only where several photos a person have shown how a face varies.
    fn block_weights(&self, probe: &TextureProbe) -> (Array1<f32>, Array1<f32>) {
        let kinds = self
            .describer
            .texture
            .blocks
            .iter()
            .flat_map(|block| [block.kind; 2]);
        let variety = (self.photos.len() as f32 / self.people.len() as f32 / 3.0).min(1.0);
        let trust = variety * probe.clearness.mean().unwrap_or(0.0).powi(2);
        let (linear, squared): (Vec<_>, Vec<_>) = kinds
            .zip(&probe.clearness)
            .map(|(kind, clear)| match kind {
                Kind::Small => (2.5 * clear.powf(2.5), 0.0),
                Kind::Medium => (0.0, 45.0 * clear * trust),
                Kind::Wide => (0.0, 90.0 * clear * trust),
            })
            .unzip();
        (linear.into(), squared.into())
    }
}
