//! From a face to one score a person: the shortlist's codes vote, and texture adds its own votes.

use block_vote::{Cohort, ElasticProbe, Prior};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip};
use pca_conv::Scratch;
use rayon::prelude::*;

use super::LocalModel;
use super::cells::{blur, quantile};
use super::shortlist::{Shortlist, TextureProbe};
use super::strangers::standing;
use crate::Result;

/// How alike two people's cells usually are, at their best shift.
const PRIOR: Prior = Prior {
    mean: 0.25,
    deviation: 0.07,
    candidates: 2.0,
};
/// A cell that is more similar than this counts no more, so that no small region decides alone.
pub(super) const SURE: f32 = 0.55;
/// How far the codes' leader stands out by chance.
const CHANCE_LEAD: f32 = 1.1;
/// If the leader stands out less than this, the face gets a second look.
const CLEAR_LEAD: f32 = 1.6;
/// How many times as long the shortlist is for a second look.
const SECOND_LOOK: usize = 5;
/// Puts the codes' mean vote on the scale of the texture's score.
const CODE_SCALE: f32 = 157.0;

/// All that a face says about the people on its shortlist. Maps have one entry a cell of codes.
pub(super) struct Evidence {
    pub(super) shortlist: Shortlist,
    /// Each candidate's votes by codes and by texture, blended. People are ranked by it.
    pub(super) totals: Array1<f32>,
    pub(super) code_totals: Array1<f32>,
    pub(super) texture_totals: Array1<f32>,
    /// The candidate with the highest total.
    pub(super) leader: usize,
    /// The leader's similarities, not held down to `SURE`.
    pub(super) leader_similarities: Array2<f32>,
    /// One row a candidate and one column a cell.
    pub(super) similarities: Array2<f32>,
    pub(super) cohort: Cohort,
    /// The share of each cell that is not flat.
    pub(super) textured: Array2<f32>,
    /// The logarithm of how unlike the enrolled photos the texture around each cell is.
    pub(super) strangeness: Array2<f32>,
    /// What each cell's vote counts for.
    pub(super) weights: Array2<f32>,
}

impl LocalModel {
    /// One row a face, which has the working size, and one column a label.
    pub(crate) fn score(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((faces.len(), self.labels()));
        let rows: Vec<_> = scores.outer_iter_mut().collect();
        rows.into_par_iter().zip(faces).try_for_each_init(
            Scratch::default,
            |scratch, (mut row, face)| -> Result<()> {
                let evidence = self.evidence(face.view(), scratch)?;
                let (ranking, totals) = (&evidence.shortlist.ranking, &evidence.totals);
                // Those off the shortlist follow those on it, in their rough order.
                let floor = totals.fold(f32::MAX, |lowest, &total| lowest.min(total))
                    - ranking[totals.len() - 1].1;
                row.fill(floor - 1.0);
                for (place, &(label, rough)) in ranking.iter().enumerate() {
                    row[label] = totals.get(place).copied().unwrap_or(floor + rough);
                }
                row *= evidence.score_unit()?;
                Ok(())
            },
        )?;
        Ok(scores)
    }

    /// The texture of each face, which is the same in every gallery.
    pub(crate) fn features(&self, faces: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
        let textures = self.describer.texture.textures(faces)?;
        let values = textures.into_iter().flatten().collect();
        Ok(
            Array2::from_shape_vec((faces.len(), super::texture::LENGTH), values)
                .expect("textures are equally long"),
        )
    }

    pub(super) fn evidence(&self, face: ArrayView2<u8>, scratch: &mut Scratch) -> Result<Evidence> {
        let (codes, settings) = (&self.describer.codes, self.settings);
        let maps = codes.maps(face, scratch)?;
        let textured = codes.grid.textured_share(maps.view())?;
        let texture = self.texture_probe(face, textured.view(), scratch)?;
        let mut probe = codes.probe(maps.view(), settings.reach)?;
        let evidence = self.weigh(&texture, &mut probe, textured.view(), settings.shortlist)?;
        if standing(evidence.totals.view(), evidence.leader) > CLEAR_LEAD
            || self.photos.len() <= settings.shortlist
        {
            return Ok(evidence);
        }
        self.weigh(
            &texture,
            &mut probe,
            textured.view(),
            settings.shortlist.saturating_mul(SECOND_LOOK),
        )
    }

    /// The evidence from a shortlist of at most `room` photos.
    fn weigh(
        &self,
        texture: &TextureProbe,
        probe: &mut ElasticProbe,
        textured: ArrayView2<f32>,
        room: usize,
    ) -> Result<Evidence> {
        let (settings, shortlist) = (self.settings, self.shortlist(texture, room)?);
        let mut found = Array2::from_elem((shortlist.candidates.len(), textured.len()), -1.0);
        for (candidate, row) in shortlist.candidates.iter().zip(found.outer_iter_mut()) {
            let row = row.into_slice().expect("rows are contiguous");
            for &photo in &candidate.photos {
                probe.compare(&self.photos[photo].template, row)?;
            }
        }
        let similarities = found.mapv(|similarity| similarity.min(SURE));
        let best = similarities.fold_axis(Axis(0), 0.0, |&best, &similarity| {
            f32::max(best, similarity)
        });
        let strangeness = self.describer.texture.spread(
            texture.strangeness.ln().clamp(-1.0, 2.0).view(),
            textured.dim(),
        );
        let mut weights = Array2::from_elem(textured.dim(), CODE_SCALE * settings.code_weight);
        if settings.discount_covered {
            weights *= &clearness(
                self.on_grid(best).view(),
                textured.view(),
                strangeness.view(),
            );
        } else {
            weights *= SURE * PRIOR.mean;
        }

        let cohort = Cohort::new(similarities.view(), PRIOR)?;
        let by_texture = shortlist
            .candidates
            .iter()
            .map(|candidate| candidate.texture_score);
        let texture_totals = settings.texture_weight * Array1::from_iter(by_texture);
        let code_totals = cohort.tally(similarities.view(), weights.flatten().view())?;
        // Texture is the more easily misled by a cover, so it yields where the codes are sure.
        let sureness =
            (standing(code_totals.view(), highest(code_totals.view())) - CHANCE_LEAD).max(0.0);
        let totals = &code_totals + (-0.8 * sureness).exp() * &texture_totals;
        let leader = highest(totals.view());
        let leader_similarities = self.on_grid(found.row(leader).to_owned());
        Ok(Evidence {
            shortlist,
            totals,
            code_totals,
            texture_totals,
            leader,
            leader_similarities,
            similarities,
            cohort,
            textured: textured.to_owned(),
            strangeness,
            weights,
        })
    }

    pub(super) fn on_grid(&self, cells: Array1<f32>) -> Array2<f32> {
        cells
            .into_shape_with_order(self.describer.codes.grid.shape())
            .expect("one value a cell")
    }
}

fn highest(totals: ArrayView1<f32>) -> usize {
    array_algebra::best_columns(totals.insert_axis(Axis(0)))[0]
}

/// A cell counts by how well it matches anybody. It counts less where it is stranger
/// than the rest of the face, which hard light makes strange all over, and not at all where it is flat.
fn clearness(
    best: ArrayView2<f32>,
    textured: ArrayView2<f32>,
    strangeness: ArrayView2<f32>,
) -> Array2<f32> {
    let usual = quantile(strangeness, 0.5).max(0.0);
    Zip::from(best)
        .and(&blur(textured, 1))
        .and(strangeness)
        .map_collect(|best, textured, strangeness| {
            best.powi(2) * textured.powi(6) * (-3.0 * (strangeness - usual).max(0.0)).exp()
        })
}
