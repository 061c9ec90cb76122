//! From a face to one score a person: a shortlist by texture, then votes by texture and by codes.

use block_vote::{Cohort, DirectionProbe, Prior};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip, aview1, s};
use pca_conv::Scratch;
use rayon::prelude::*;

use super::cover::blur;
use super::texture::{Kind, POINTS, SIDES};
use super::{LocalModel, Person};
use crate::Result;

/// The most photos of one person that are on a shortlist which cannot hold the whole gallery.
const PHOTOS_A_CANDIDATE: usize = 3;
/// How alike two people's blocks of texture usually are.
const TEXTURE_PRIOR: Prior = Prior {
    mean: 0.0,
    deviation: 0.125,
    candidates: 1.0,
};
/// How alike two people's cells of codes usually are, at their best shift.
const CODE_PRIOR: Prior = Prior {
    mean: 0.3,
    deviation: 0.06,
    candidates: 2.0,
};

/// All that a face says about the people on its shortlist.
pub(super) struct Evidence {
    /// Everybody's place in `LocalModel::people` with their rough score, best first.
    pub(super) ranking: Vec<(usize, f32)>,
    /// The score of each candidate. Candidates are the first of `ranking`.
    pub(super) scores: Array1<f32>,
    /// One row a candidate and one column a cell of codes.
    pub(super) similarities: Array2<f32>,
    pub(super) cohort: Cohort,
    /// The share of each cell that is not flat.
    pub(super) textured: Array2<f32>,
    /// How much each cell's vote counts.
    pub(super) cell_weights: Array1<f32>,
    pub(super) lab: (Array2<f32>, Array1<f32>, Vec<f32>),
}

/// A face's texture. Blocks alternate between its left side and its right.
struct TextureProbe {
    directions: DirectionProbe,
    /// How far each block seems to be uncovered, from 0 to 1.
    clearness: Array1<f32>,
    strangeness: Vec<f32>,
}

impl LocalModel {
    /// One row a face, which has the working size, and one column a label.
    pub(crate) fn score(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((faces.len(), self.labels()));
        let rows: Vec<_> = scores.outer_iter_mut().collect();
        rows.into_par_iter().zip(faces).try_for_each_init(
            Scratch::default,
            |scratch, (mut row, face)| -> Result<()> {
                let Evidence {
                    ranking, scores, ..
                } = self.evidence(face.view(), scratch)?;
                // Those off the shortlist follow those on it, in their rough order.
                let lowest = scores.fold(f32::MAX, |lowest, &score| lowest.min(score));
                let cut = ranking[scores.len() - 1].1;
                row.fill(lowest - cut - 1.0);
                for (place, &(person, rough)) in ranking.iter().enumerate() {
                    row[self.people[person].label] =
                        scores.get(place).copied().unwrap_or(lowest + rough - cut);
                }
                Ok(())
            },
        )?;
        Ok(scores)
    }

    /// The texture of each face, which is the same in every gallery.
    pub(crate) fn features(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        let texture = |scratch: &mut Scratch, face: &ArrayView2<u8>| {
            self.describer.texture.texture(face.view(), scratch)
        };
        let textures: Vec<_> = faces
            .par_iter()
            .map_init(Scratch::default, texture)
            .collect::<Result<_>>()?;
        let length = textures.first().map_or(0, |texture| texture.len());
        let values = textures.into_iter().flatten().collect();
        Ok(Array2::from_shape_vec((faces.len(), length), values)
            .expect("textures are equally long"))
    }

    pub(super) fn evidence(&self, face: ArrayView2<u8>, scratch: &mut Scratch) -> Result<Evidence> {
        let (codes, settings) = (&self.describer.codes, self.settings);
        let maps = codes.maps(face, scratch)?;
        let textured =
            Array2::from_shape_vec(codes.grid.shape(), codes.grid.textured_share(maps.view())?)
                .expect("one share a cell");
        let texture = self.texture_probe(face, textured.view(), scratch)?;
        let (ranking, cosines) = self.rank_by_texture(&texture)?;

        let mut probes = vec![codes.probe(maps.view(), settings.reach)?];
        if settings.mirror {
            probes.push(codes.mirrored_probe(
                codes.maps(face.slice(s![.., ..;-1]), scratch)?.view(),
                settings.reach,
            )?);
        }
        let each = if self.photos.len() <= settings.shortlist {
            usize::MAX
        } else {
            PHOTOS_A_CANDIDATE
        };
        let (mut room, mut block_rows, mut cell_rows) = (
            settings.shortlist,
            Array2::zeros((0, cosines.ncols())),
            Array2::zeros((0, textured.len())),
        );
        for &(person, _) in &ranking {
            if room == 0 {
                break;
            }
            let (photos, nearest) =
                self.nearest_photos(&texture, &self.people[person], each.min(room))?;
            let (mut direct, mut mirrored) =
                (vec![-1.0; textured.len()], vec![-1.0; textured.len()]);
            for &photo in &photos {
                for (probe, best) in probes.iter_mut().zip([&mut direct, &mut mirrored]) {
                    probe.compare(&self.photos[photo].template, best)?;
                }
            }
            let rows = direct
                .chunks_exact_mut(textured.ncols())
                .zip(mirrored.chunks_exact(textured.ncols()));
            for (best, &mirrored) in
                rows.flat_map(|(direct, mirrored)| direct.iter_mut().zip(mirrored.iter().rev()))
            {
                *best = f32::max(*best, mirrored);
            }
            room -= photos.len();
            block_rows
                .push_row(((nearest + cosines.row(person)) / 2.0).view())
                .expect("one cosine a block");
            cell_rows
                .push_row(aview1(&direct))
                .expect("one similarity a cell");
        }

        let cohort = Cohort::new(cell_rows.view(), CODE_PRIOR)?;
        let cell_weights = self.cell_weights(cell_rows.view(), textured.view());
        let score = |(blocks, cells): (ArrayView1<f32>, ArrayView1<f32>)| {
            let by_codes = cohort.votes(cells)?.dot(&cell_weights) / cells.len() as f32;
            Ok(settings.code_weight * 157.0 * by_codes
                + settings.texture_weight * self.texture_score(blocks, texture.clearness.view()))
        };
        let scores = block_rows
            .outer_iter()
            .zip(cell_rows.outer_iter())
            .map(score)
            .collect::<Result<_>>()?;
        Ok(Evidence {
            ranking,
            scores,
            similarities: cell_rows,
            cohort,
            textured,
            cell_weights,
            lab: (block_rows, texture.clearness, texture.strangeness),
        })
    }

    fn texture_probe(
        &self,
        face: ArrayView2<u8>,
        textured: ArrayView2<f32>,
        scratch: &mut Scratch,
    ) -> Result<TextureProbe> {
        let projected = self.describer.project(
            &self.learned,
            &self.describer.texture.texture(face, scratch)?,
        )?;
        let textured_at = |(row, column): (usize, usize)| {
            textured[[
                (2 * row + 1) * textured.nrows() / (2 * POINTS.0),
                (2 * column + 1) * textured.ncols() / (2 * POINTS.1),
            ]]
        };
        let mut clearness = Vec::new();
        for (block, sides) in self.describer.texture.blocks.iter().zip(&projected) {
            for (side, projected) in SIDES.into_iter().zip(sides) {
                let textured = block.points(side).map(textured_at).sum::<f32>()
                    / block.points(side).count() as f32;
                let clear = textured.powi(4) / projected.strangeness.clamp(1.0, 1e3).powi(2);
                clearness.push(if self.settings.discount_covered {
                    clear
                } else {
                    1.0
                });
            }
        }
        let directions = DirectionProbe::new(
            projected
                .iter()
                .map(|sides| sides.map(|side| side.direction)),
        );
        Ok(TextureProbe {
            directions,
            clearness: clearness.into(),
            strangeness: projected.iter().flatten().map(|p| p.strangeness).collect(),
        })
    }

    /// Everybody with their rough score, best first, and each block's cosine with each person's mean.
    fn rank_by_texture(&self, probe: &TextureProbe) -> Result<(Vec<(usize, f32)>, Array2<f32>)> {
        let mut cosines = Array2::zeros((self.people.len(), probe.clearness.len()));
        for (person, row) in self.people.iter().zip(cosines.outer_iter_mut()) {
            let (pairs, _) = row
                .into_slice()
                .expect("rows are contiguous")
                .as_chunks_mut();
            probe.directions.cosines(&person.directions, pairs)?;
        }
        let cohort = Cohort::new(cosines.view(), TEXTURE_PRIOR)?;
        let rough = |(person, row)| {
            Ok((
                person,
                cohort.votes(row)?.dot(&probe.clearness) / probe.clearness.len() as f32,
            ))
        };
        let mut ranking: Vec<(usize, f32)> = cosines
            .outer_iter()
            .enumerate()
            .map(rough)
            .collect::<Result<_>>()?;
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok((ranking, cosines))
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

    /// A cell counts by how well its neighbourhood matches anybody, and not at all where it is flat.
    fn cell_weights(
        &self,
        similarities: ArrayView2<f32>,
        textured: ArrayView2<f32>,
    ) -> Array1<f32> {
        if !self.settings.discount_covered {
            return Array1::from_elem(textured.len(), CODE_PRIOR.mean.powi(2));
        }
        let best = similarities.fold_axis(Axis(0), 0.0, |&best, &similarity| {
            f32::max(best, similarity)
        });
        let best = best
            .into_shape_with_order(textured.dim())
            .expect("one similarity a cell");
        let (best, textured) = (blur(best.view(), 2), blur(textured, 1));
        best.iter()
            .zip(&textured)
            .map(|(best, textured)| best.powi(2) * textured.powi(6))
            .collect()
    }

    fn texture_score(&self, cosines: ArrayView1<f32>, clearness: ArrayView1<f32>) -> f32 {
        let kinds = self
            .describer
            .texture
            .blocks
            .iter()
            .flat_map(|block| [block.kind; 2]);
        let visible = clearness.mean().unwrap_or(0.0).powi(2);
        let vote = |((kind, &cosine), &clear): ((Kind, &f32), &f32)| match kind {
            Kind::Small => 114.0 / 48.0 * cosine * clear.powf(2.5),
            Kind::Medium | Kind::Wide => 250.0 / 40.0 * cosine.max(0.0).powi(2) * clear * visible,
        };
        kinds.zip(&cosines).zip(&clearness).map(vote).sum()
    }

    pub(crate) fn lab(&self, face: ArrayView2<u8>) -> Vec<Vec<f32>> {
        let e = self.evidence(face, &mut Scratch::default()).unwrap();
        vec![
            e.ranking[..e.scores.len()]
                .iter()
                .map(|r| self.people[r.0].label as f32)
                .collect(),
            e.scores.to_vec(),
            e.similarities.into_iter().collect(),
            e.textured.into_iter().collect(),
            e.lab.0.into_iter().collect(),
            e.lab.1.to_vec(),
            e.lab.2,
        ]
    }
}
