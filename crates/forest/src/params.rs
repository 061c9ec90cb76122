//! The settings of a forest.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How to grow a forest. The default is Breiman's, with 100 unpruned trees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ForestParams {
    /// How many trees vote.
    pub trees: usize,
    /// How a node divides its samples.
    pub splits: Splits,
    /// The most splits on the way to a leaf; `None` grows until the leaves are pure.
    pub max_depth: Option<usize>,
    /// Whether each tree draws its samples with replacement, which gives an out-of-bag error.
    pub bootstrap: bool,
    /// The same seed gives the same forest on any number of threads.
    pub seed: u64,
}

/// The kinds of tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Splits {
    /// The threshold on one feature that lowers Gini impurity most.
    Breiman {
        /// How many features each node draws; `None` is the square root of their number.
        features_per_node: Option<usize>,
    },
    /// A ridge direction between two halves of the node's classes; probes go down both sides.
    Oblique(ObliqueParams),
    /// Trees grown by linfa-trees. It breaks ties in hash order, so a seed does not fix them.
    LinfaTrees {
        /// How many features each tree draws; `None` is the square root of their number.
        features_per_tree: Option<usize>,
    },
}

/// The settings of oblique trees. Feature `f` belongs to group `f / run % groups`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ObliqueParams {
    /// How many groups the features form, such as the cells of a spatial pyramid.
    pub groups: usize,
    /// How many features in a row share a group; `None` makes each group one stretch.
    pub run: Option<usize>,
    /// How many groups each tree draws.
    pub groups_per_tree: usize,
    /// The ridge penalty, as a share of the mean squared distance of a node's samples from their
    /// centre.
    pub ridge: f32,
    /// The slope of the logistic that shares a probe between two sides whose targets are ±1.
    pub sharpness: f32,
}

impl Default for ForestParams {
    fn default() -> Self {
        Self {
            trees: 100,
            splits: Splits::Breiman {
                features_per_node: None,
            },
            max_depth: None,
            bootstrap: true,
            seed: 0,
        }
    }
}

impl Default for ObliqueParams {
    fn default() -> Self {
        Self {
            groups: 21,
            run: None,
            groups_per_tree: 2,
            ridge: 0.01,
            sharpness: 4.0,
        }
    }
}

impl ForestParams {
    /// An oblique forest whose trees each see every sample, as suits classes of a few samples.
    pub fn oblique(splits: ObliqueParams) -> Self {
        Self {
            splits: Splits::Oblique(splits),
            bootstrap: false,
            ..Self::default()
        }
    }

    /// Checks each setting's range, as fitting does first.
    pub fn check(&self) -> Result<()> {
        expect_count("trees", Some(self.trees), 100_000)?;
        expect_count("max_depth", self.max_depth, ANY)?;
        match &self.splits {
            Splits::Breiman { features_per_node } => {
                expect_count("features_per_node", *features_per_node, ANY)
            }
            Splits::LinfaTrees { features_per_tree } => {
                expect_count("features_per_tree", *features_per_tree, ANY)
            }
            Splits::Oblique(oblique) => oblique.check(),
        }
    }
}

impl ObliqueParams {
    pub(crate) fn check(&self) -> Result<()> {
        expect_count("groups", Some(self.groups), 128)?;
        expect_count("run", self.run, ANY)?;
        expect_count("groups_per_tree", Some(self.groups_per_tree), self.groups)?;
        expect_within("ridge", self.ridge.into(), 0.0005, 1e6)?;
        expect_within("sharpness", self.sharpness.into(), 0.001, 1e3)
    }
}

const ANY: usize = 1 << 30;

fn expect_count(name: &'static str, count: Option<usize>, most: usize) -> Result<()> {
    count.map_or(Ok(()), |count| {
        expect_within(name, count as f64, 1.0, most as f64)
    })
}

fn expect_within(name: &'static str, value: f64, least: f64, most: f64) -> Result<()> {
    let is_allowed = (least..=most).contains(&value);
    is_allowed.then_some(()).ok_or(Error::Setting {
        name,
        value,
        least,
        most,
    })
}
