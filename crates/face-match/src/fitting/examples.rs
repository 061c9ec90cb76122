//! Probes whose answer is known.

use face_data::{Size, resize};
use ndarray::{Array2, ArrayView2};

use super::TrialGallery;
use crate::Result;
use crate::evidence::Circumstances;
use crate::regions::{COLUMNS, Map, ROWS, map};

/// What a measure of 1 becomes in 16 bits. That halves the memory of tens of thousands of examples.
const ONE: f32 = 1024.0;

/// What is known of a probe.
#[derive(Clone, Copy, Debug, Default)]
pub struct Truth<'a> {
    /// The label of the person whom it shows, or `None` for a stranger.
    pub person: Option<usize>,
    /// The label of the person whose photos have the same flaw as the probe, if there is one.
    pub shares_flaw_with: Option<usize>,
    /// Which of its pixels are hidden, if that is known.
    pub covered: Option<ArrayView2<'a, bool>>,
}

/// One probe's evidence with its right answer.
#[derive(Debug)]
pub struct Example {
    sources: Vec<Array2<i16>>,
    pub(super) circumstances: Circumstances,
    /// The finalist whom it shows, or `None` for a stranger.
    pub(super) answer: Option<usize>,
    /// The finalist with whom it shares a flaw.
    pub(super) flawed: Option<usize>,
    /// The number of people in its gallery.
    pub(super) people: usize,
    /// The covered share of each region, if that is known.
    pub(super) covered: Option<Map>,
}

impl TrialGallery {
    /// The example that `face` makes. A blank one makes none, nor does that of a member who is no finalist.
    pub fn example(&self, face: ArrayView2<u8>, truth: Truth) -> Result<Option<Example>> {
        let evidence = self.evidence(face)?;
        let place = |label| {
            evidence
                .finalists()
                .iter()
                .position(|&finalist| Some(finalist) == label)
        };
        let (answer, flawed) = (place(truth.person), place(truth.shares_flaw_with));
        if evidence.is_blank || answer.is_some() != truth.person.is_some() {
            return Ok(None);
        }
        let shares = |mask: ArrayView2<bool>| -> Result<Map> {
            let shares = resize(
                mask.mapv(|hidden| 255 * u8::from(hidden)).view(),
                Size::new(COLUMNS, ROWS),
            )?;
            Ok(map(|at| {
                f32::from(shares[[at / COLUMNS, at % COLUMNS]]) / 255.0
            }))
        };
        let fixed = |measures: &Array2<f32>| {
            measures.mapv(|measure| (measure * ONE + 0.5_f32.copysign(measure)) as i16)
        };
        Ok(Some(Example {
            sources: evidence.sources.iter().map(fixed).collect(),
            answer,
            people: evidence.ranking.len(),
            flawed,
            covered: truth.covered.map(shares).transpose()?,
            circumstances: evidence.circumstances,
        }))
    }
}

impl Example {
    /// What each source measured.
    pub(super) fn sources(&self) -> Vec<Array2<f32>> {
        Vec::from_iter(
            self.sources
                .iter()
                .map(|fixed| fixed.mapv(|fixed| f32::from(fixed) * (1.0 / ONE))),
        )
    }
}
