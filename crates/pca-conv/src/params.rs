//! What a network looks like before it is learned.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(crate) const MAX_SIDE: usize = 21;
pub(crate) const MAX_FILTERS: usize = 256;
pub(crate) const MAX_STAGES: usize = 16;
pub(crate) const MAX_CODE_MAPS: usize = 8192;

/// The settings of a network. [`fit`](Self::fit) checks them and learns the filters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetworkParams {
    /// The stages, first to last.
    pub stages: Vec<StageShape>,
    /// How filters are found.
    pub learner: Learner,
    /// What lies beyond an image's edge.
    pub border: Border,
    /// Which maps feed which stage, and which are hashed.
    pub wiring: Wiring,
}

/// The number and size of one stage's filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StageShape {
    /// The number of filters.
    pub filters: usize,
    /// A filter's height.
    pub rows: usize,
    /// A filter's width.
    pub columns: usize,
}

/// How a stage's filters are found from the centred patches of its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Learner {
    /// The leading eigenvectors of the patches' scatter.
    #[default]
    Pca,
    /// 2DPCA: outer products of the eigenvectors of Σ PPᵀ and Σ PᵀP, ranked by response energy.
    TwoDimensional,
    /// L1-2D²PCA: the same, from directions that maximise Σ|w·r| over the rows and the columns of
    /// an even sample of the patches.
    L1TwoDimensional,
}

/// What a filter sees beyond the edge of its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Border {
    /// Zeros, as in PCANet.
    #[default]
    Zero,
    /// The nearest pixel.
    Replicate,
}

/// How stages are joined. The default is PCANet's plain chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wiring {
    /// Multi-layer fusion: a stage filters the outputs of the two stages before it, where the
    /// image counts as the output of stage 0.
    pub fused: bool,
    /// The first stage's responses are hashed too, and come first among the code maps.
    pub multi_scale: bool,
}

impl NetworkParams {
    /// PCANet as published: two stages of eight 5×5 filters.
    pub fn pcanet() -> Self {
        Self {
            stages: vec![StageShape::square(8, 5); 2],
            learner: Learner::Pca,
            border: Border::Zero,
            wiring: Wiring::default(),
        }
    }

    /// PCANet with multi-layer fusion.
    pub fn mpcanet() -> Self {
        let mut params = Self::pcanet();
        params.wiring.fused = true;
        params
    }

    /// MPCANet with a third stage.
    pub fn mpcanet3() -> Self {
        let mut params = Self::mpcanet();
        params.stages.push(params.stages[0]);
        params
    }

    /// MPCANet with the first stage's code map as well.
    pub fn mmpcanet() -> Self {
        let mut params = Self::mpcanet();
        params.wiring.multi_scale = true;
        params
    }

    /// Says whether these settings can be learned.
    pub fn check(&self) -> Result<()> {
        self.wiring.check(&self.stages)?;
        self.stages.iter().try_for_each(|shape| {
            let (filters, dimensions) = (shape.filters, shape.taps() - 1);
            if filters > dimensions {
                return Err(Error::MoreFiltersThanDimensions {
                    filters,
                    dimensions,
                });
            }
            Ok(())
        })
    }

    /// The number of code maps that an image gives.
    pub fn code_maps(&self) -> usize {
        self.wiring.code_maps(&self.stages)
    }

    /// The width of the widest code.
    pub fn code_bits(&self) -> usize {
        self.wiring.code_bits(&self.stages)
    }
}

impl StageShape {
    /// `filters` filters of `side`×`side` taps.
    pub const fn square(filters: usize, side: usize) -> Self {
        Self {
            filters,
            rows: side,
            columns: side,
        }
    }

    pub(crate) fn taps(&self) -> usize {
        self.rows * self.columns
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.rows > MAX_SIDE || self.columns > MAX_SIDE || self.taps() < 2 {
            return Err(Error::FilterSize(self.rows, self.columns));
        }
        if !(1..=MAX_FILTERS).contains(&self.filters) {
            return Err(Error::FilterCount(self.filters));
        }
        Ok(())
    }

    pub(crate) fn check_image(&self, image: (usize, usize)) -> Result<()> {
        if image.0 < self.rows || image.1 < self.columns {
            return Err(Error::ImageTooSmall {
                image,
                filter: (self.rows, self.columns),
            });
        }
        Ok(())
    }
}

impl Wiring {
    pub(crate) fn check(self, stages: &[StageShape]) -> Result<()> {
        if !(1..=MAX_STAGES).contains(&stages.len()) {
            return Err(Error::StageCount(stages.len()));
        }
        stages.iter().try_for_each(StageShape::check)?;
        check_bits::<u16>(self.code_bits(stages))?;
        match self.code_maps(stages) {
            maps if maps > MAX_CODE_MAPS => Err(Error::TooManyCodeMaps(maps)),
            _ => Ok(()),
        }
    }

    /// The number of maps that feed the stage after `earlier`.
    pub(crate) fn inputs_after(self, earlier: &[StageShape]) -> usize {
        let (mut inputs, mut previous_outputs) = (1_usize, 1);
        for shape in earlier {
            let outputs = inputs.saturating_mul(shape.filters);
            inputs = outputs.saturating_add(if self.fused { previous_outputs } else { 0 });
            previous_outputs = outputs;
        }
        inputs
    }

    pub(crate) fn code_maps(self, stages: &[StageShape]) -> usize {
        let earlier = &stages[..stages.len().saturating_sub(1)];
        let first = self.multi_scale && !earlier.is_empty();
        self.inputs_after(earlier)
            .saturating_add(usize::from(first))
    }

    pub(crate) fn code_bits(self, stages: &[StageShape]) -> usize {
        let hashed = [stages.first().filter(|_| self.multi_scale), stages.last()];
        hashed
            .into_iter()
            .flatten()
            .map(|shape| shape.filters)
            .max()
            .unwrap_or(0)
    }
}

pub(crate) fn check_bits<Code>(bits: usize) -> Result<()> {
    let allowed = 8 * size_of::<Code>();
    if bits > allowed {
        return Err(Error::TooManyBits { bits, allowed });
    }
    Ok(())
}
