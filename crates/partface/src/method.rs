//! The table of methods. Each is put together here and nowhere else.

use std::collections::HashSet;

use face_baselines::{Baseline, IcaParams, Lasso, LdaParams, NnaodlParams, PcaParams, SvmParams};
use face_match::LocalSettings;
use fcm_prune::PruneParams;
use forest::{ForestParams, ObliqueParams};
use gabor_fft::GaborParams;
use hash_hist::Blocks;
use krls_wdpo::{Kernel, KrlsParams};
use ndarray::ArrayView2;
use pca_conv::{Learner, NetworkParams};

use crate::{Classifier, CodeFeatures, Error, Features, GaborFeatures, Result, Settings, Size};

/// A named way to recognise faces.
#[derive(Debug)]
pub struct Method {
    name: &'static str,
    summary: &'static str,
    origin: Origin,
    recipe: fn(&Photos) -> Recipe,
}

type Recipe = (Size, Features, Classifier);

/// Whose design a method is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// As a paper describes it.
    Paper,
    /// This project's own.
    Ours,
    /// A published method whose formulas could not be had, so ours stand in for them.
    StandIn,
}

static METHODS: &[Method] = &[
    Method {
        name: "local-krls",
        summary: "Small regions of the face vote, and covered ones abstain",
        origin: Origin::Ours,
        recipe: |_| {
            (
                face_match::SIZE,
                Features::Pixels,
                Classifier::Local(LocalSettings::default()),
            )
        },
    },
    Method {
        name: "mmpcanet",
        summary: "Fused PCANet with a spatial pyramid, and a random forest",
        origin: Origin::Paper,
        recipe: |photos| photos.mmpcanet(PAPER_PIXELS, forest()),
    },
    Method {
        name: "mmpcanet-oblique",
        summary: "MMPCANet's features, and a forest of oblique trees",
        origin: Origin::Ours,
        recipe: |photos| photos.mmpcanet(COMPACT_PIXELS, oblique_forest()),
    },
    Method {
        name: "mmpcanet-krls",
        summary: "MMPCANet's features, and linear kernel least squares",
        origin: Origin::Ours,
        recipe: |photos| photos.mmpcanet(COMPACT_PIXELS, krls(Kernel::Linear, None)),
    },
    Method {
        name: "mmpcanet-svm",
        summary: "MMPCANet's features, and a linear SVM",
        origin: Origin::Paper,
        recipe: |photos| photos.mmpcanet(PAPER_PIXELS, svm()),
    },
    Method {
        name: "mpcanet",
        summary: "PCANet with multi-layer fusion, and a random forest",
        origin: Origin::Paper,
        recipe: |photos| photos.mpcanet(NetworkParams::mpcanet(), BLOCK_PIXELS),
    },
    Method {
        name: "mpcanet3",
        summary: "MPCANet with a third stage",
        origin: Origin::Paper,
        recipe: |photos| photos.mpcanet(NetworkParams::mpcanet3(), DEEP_PIXELS),
    },
    Method {
        name: "pcanet",
        summary: "PCANet, with a linear SVM, or chi-square for one photo a person",
        origin: Origin::Paper,
        recipe: |photos| photos.pcanet(Learner::Pca),
    },
    Method {
        name: "2dpcanet",
        summary: "PCANet with filters from 2DPCA",
        origin: Origin::Paper,
        recipe: |photos| photos.pcanet(Learner::TwoDimensional),
    },
    Method {
        name: "l1-2d2pcanet",
        summary: "PCANet with filters from two-directional 2DPCA in the L1 norm",
        origin: Origin::Paper,
        recipe: |photos| photos.pcanet(Learner::L1TwoDimensional),
    },
    Method {
        name: "fourier-gabor",
        summary: "Selected Gabor magnitudes, and kernel least squares tuned by WDPO",
        origin: Origin::StandIn,
        recipe: |_| fourier_gabor(None),
    },
    Method {
        name: "fourier-gabor-fcm",
        summary: "Fourier-Gabor, after fuzzy c-means has deleted or mended anomalous photos",
        origin: Origin::StandIn,
        recipe: |_| fourier_gabor(Some(PruneParams::default())),
    },
    Method {
        name: "gabor-svm",
        summary: "Gabor magnitudes, and a linear SVM",
        origin: Origin::Paper,
        recipe: |_| (GABOR_SIZE, gabor(None), svm()),
    },
    Method {
        name: "pca",
        summary: "Eigenfaces",
        origin: Origin::Paper,
        recipe: |photos| photos.pixels(SUBSPACE_PIXELS, Baseline::Pca(PcaParams::default())),
    },
    Method {
        name: "lda",
        summary: "Fisherfaces",
        origin: Origin::Paper,
        recipe: |photos| photos.pixels(SUBSPACE_PIXELS, Baseline::Lda(LdaParams::default())),
    },
    Method {
        name: "ica",
        summary: "Independent components after PCA",
        origin: Origin::Paper,
        recipe: |photos| photos.pixels(SUBSPACE_PIXELS, Baseline::Ica(IcaParams::default())),
    },
    Method {
        name: "src",
        summary: "Sparse representation, with an identity block for occlusion",
        origin: Origin::Paper,
        recipe: |photos| photos.pixels(SRC_PIXELS, Baseline::Src(SRC_LASSO)),
    },
    Method {
        name: "esrc",
        summary: "Sparse representation, with variation that all people share",
        origin: Origin::Paper,
        recipe: |photos| photos.pixels(REGRESSION_PIXELS, Baseline::Esrc(ESRC_LASSO)),
    },
    Method {
        name: "nnaodl",
        summary: "Nuclear-norm regression with learned error images",
        origin: Origin::StandIn,
        recipe: |photos| {
            let shape = photos.at_most(REGRESSION_PIXELS).shape();
            photos.pixels(
                REGRESSION_PIXELS,
                Baseline::Nnaodl(NnaodlParams::new(shape)),
            )
        },
    },
];

impl Method {
    /// Every method.
    pub fn all() -> &'static [Self] {
        METHODS
    }

    /// The method to use when none is named: the first in the table.
    pub fn default_method() -> &'static Self {
        &METHODS[0]
    }

    /// The method with this name.
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = METHODS.iter().find(|method| method.name == name);
        found.ok_or_else(|| Error::UnknownMethod(name.to_owned()))
    }

    /// Its name, as the command line takes it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in one line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Whose design it is.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Its settings for this training set. They depend on the faces' sizes and counts alone.
    pub fn settings(&self, faces: &[ArrayView2<u8>], people: &[usize], seed: u64) -> Settings {
        let (size, features, classifier) = (self.recipe)(&Photos::new(faces, people));
        Settings {
            size,
            seed,
            features,
            classifier,
        }
    }

    /// The size that a gallery keeps its faces at, whichever photos come first.
    pub(crate) fn working_size(&self) -> Size {
        let usual = Photos {
            median_size: face_match::SIZE,
            one_each: false,
        };
        (self.recipe)(&usual).0
    }

    pub(crate) fn names() -> String {
        METHODS
            .iter()
            .map(Self::name)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The paper's largest images are 150×200.
const PAPER_PIXELS: usize = 150 * 200;
/// Fewer blocks in each cell of the pyramid lose less to its maximum, and cost less.
const COMPACT_PIXELS: usize = 92 * 112;
/// Without a pyramid, features grow with the image.
const BLOCK_PIXELS: usize = 64 * 88;
/// One photo a person leaves room for more detail.
const MATCHING_PIXELS: usize = 1 << 15;
/// Three stages give nine times the code maps of two.
const DEEP_PIXELS: usize = 23 * 28;
const SUBSPACE_PIXELS: usize = 46 * 56;
/// Each probe costs a regression on this many pixels.
const REGRESSION_PIXELS: usize = 30 * 42;
/// The size of SRC's published figures. Its identity block fails under a scarf at a smaller one.
const SRC_PIXELS: usize = 60 * 83;
/// The ranking settles in half the steps that the objective needs.
const ESRC_LASSO: Lasso = Lasso {
    penalty: 0.001,
    identity_block: true,
    iterations: 50,
};
/// Twice the side halves each pixel of a unit image, and the penalty with it.
const SRC_LASSO: Lasso = Lasso {
    penalty: 0.0005,
    ..ESRC_LASSO
};
const PYRAMID_LEVELS: usize = 3;
const GABOR_SIZE: Size = Size::new(40, 40);
const GABOR_KEPT: usize = 80_000;

/// All that a recipe may know of a training set.
struct Photos {
    median_size: Size,
    one_each: bool,
}

impl Photos {
    fn new(faces: &[ArrayView2<u8>], people: &[usize]) -> Self {
        let median = |side: fn(&ArrayView2<u8>) -> usize| {
            let mut sides: Vec<usize> = faces.iter().map(side).collect();
            sides.sort_unstable();
            sides.get(sides.len() / 2).map_or(1, |&side| side.max(1))
        };
        Self {
            median_size: Size::new(median(|face| face.ncols()), median(|face| face.nrows())),
            one_each: HashSet::<&usize>::from_iter(people).len() == people.len(),
        }
    }

    /// The faces' own size, shrunk in proportion to about so many `pixels` if it has more.
    fn at_most(&self, pixels: usize) -> Size {
        let scale = (pixels as f64 / self.median_size.pixels() as f64)
            .sqrt()
            .min(1.0);
        let side = |side: usize| ((side as f64 * scale).round() as usize).clamp(8, 1024);
        Size::new(side(self.median_size.width), side(self.median_size.height))
    }

    fn mmpcanet(&self, pixels: usize, classifier: Classifier) -> Recipe {
        let features = codes(NetworkParams::mmpcanet(), 7, Some(PYRAMID_LEVELS));
        (self.at_most(pixels), features, classifier)
    }

    fn mpcanet(&self, network: NetworkParams, pixels: usize) -> Recipe {
        (self.at_most(pixels), codes(network, 7, None), forest())
    }

    /// With one photo a person an SVM has nothing to learn, so PCANet's authors match by chi-square.
    fn pcanet(&self, learner: Learner) -> Recipe {
        let network = NetworkParams {
            learner,
            ..NetworkParams::pcanet()
        };
        if self.one_each {
            let nearest = Classifier::Baseline(Baseline::ChiSquare);
            return (
                self.at_most(MATCHING_PIXELS),
                codes(network, 8, None),
                nearest,
            );
        }
        (self.at_most(BLOCK_PIXELS), codes(network, 7, None), svm())
    }

    fn pixels(&self, pixels: usize, baseline: Baseline) -> Recipe {
        (
            self.at_most(pixels),
            Features::Pixels,
            Classifier::Baseline(baseline),
        )
    }
}

fn codes(network: NetworkParams, block: usize, pyramid_levels: Option<usize>) -> Features {
    let blocks = Blocks::overlapping((block, block), 0.0).expect("the table's blocks are valid");
    Features::Codes(CodeFeatures {
        network,
        blocks,
        pyramid_levels,
    })
}

fn fourier_gabor(pruning: Option<PruneParams>) -> Recipe {
    (
        GABOR_SIZE,
        gabor(Some(GABOR_KEPT)),
        krls(KrlsParams::default().kernel, pruning),
    )
}

fn gabor(keep: Option<usize>) -> Features {
    Features::Gabor(GaborFeatures {
        bank: GaborParams::default(),
        keep,
    })
}

fn krls(kernel: Kernel, pruning: Option<PruneParams>) -> Classifier {
    Classifier::Krls {
        params: KrlsParams {
            kernel,
            ..KrlsParams::default()
        },
        pruning,
    }
}

fn svm() -> Classifier {
    Classifier::Baseline(Baseline::Svm(SvmParams::default()))
}

fn forest() -> Classifier {
    Classifier::Forest(ForestParams::default())
}

/// Each tree draws some of the pyramid's 21 cells, whose 256 bins recur in every code map.
fn oblique_forest() -> Classifier {
    let cells = ObliqueParams {
        groups: 21,
        run: Some(256),
        ..ObliqueParams::default()
    };
    Classifier::Forest(ForestParams::oblique(cells))
}
