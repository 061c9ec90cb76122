//! `pca-conv`'s code maps, counted by `hash-hist` while they are in the cache.

use array_algebra::{OwnedSamples, SparseCounts, SparseRow};
use hash_hist::{Blocks, Count, Histograms, Pyramid};
use ndarray::{Array2, ArrayView2};
use pca_conv::{Network, NetworkParams, Scratch, Stage};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Row;
use crate::{Error, Result, Size};

/// The features of PCANet and its relatives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeFeatures {
    /// The filters to learn.
    pub network: NetworkParams,
    /// The blocks in which codes are counted.
    pub blocks: Blocks,
    /// The levels of the pyramid that pools the blocks, or `None` to keep every block. Features
    /// run by code map, then cell or block, then bin.
    pub pyramid_levels: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct CodeExtractor {
    pub(crate) network: Network,
    settings: CodeFeatures,
}

impl CodeFeatures {
    pub(super) fn with_network(&self, network: Network) -> Result<CodeExtractor> {
        let shapes = network.stages().iter().map(Stage::shape);
        if !shapes.eq(self.network.stages.iter().copied())
            || network.code_maps() != self.network.code_maps()
        {
            return Err(Error::Unsuitable(
                "the model is damaged: its filters do not match its settings",
            ));
        }
        Ok(CodeExtractor {
            network,
            settings: self.clone(),
        })
    }

    pub(super) fn row(&self, size: Size) -> Result<Row> {
        self.network.check()?;
        let (histograms, maps) = (self.histograms()?, self.network.code_maps());
        let unpooled = histograms.length(size.shape())?;
        if let Some(levels) = self.pyramid_levels {
            let bytes_each = if self.counts_fit_a_byte() {
                1
            } else {
                size_of::<f32>()
            };
            return Ok(Row::dense(
                maps * Pyramid::new(histograms, levels)?.length(),
                bytes_each,
            ));
        }
        // Neighbouring pixels share codes, so a block seldom uses more bins than half its area.
        let used = self.blocks.area().div_ceil(2).min(histograms.bins());
        let stored = (unpooled / histograms.bins() * used).saturating_mul(maps);
        let bytes = stored as f64 * (size_of::<u32>() + size_of::<u16>()) as f64;
        Ok(Row {
            length: unpooled.saturating_mul(maps),
            stored,
            bytes,
        })
    }

    fn histograms(&self) -> Result<Histograms> {
        Ok(Histograms::new(self.blocks, self.network.code_bits())?)
    }

    fn counts_fit_a_byte(&self) -> bool {
        self.blocks.area() <= u8::LIMIT
    }
}

impl CodeExtractor {
    pub(super) fn extract(&self, faces: &[ArrayView2<u8>], size: Size) -> Result<OwnedSamples> {
        let histograms = self.settings.histograms()?;
        let Some(levels) = self.settings.pyramid_levels else {
            let features = self.settings.row(size)?.length;
            let rows = self.sparse_rows(faces, histograms)?;
            return Ok(OwnedSamples::Sparse(SparseCounts { features, rows }));
        };
        let pyramid = Pyramid::new(histograms, levels)?;
        Ok(if self.settings.counts_fit_a_byte() {
            OwnedSamples::Bytes(self.pooled_rows(faces, pyramid)?)
        } else {
            OwnedSamples::Reals(self.pooled_rows::<u16>(faces, pyramid)?.mapv(f32::from))
        })
    }

    fn sparse_rows(
        &self,
        faces: &[ArrayView2<u8>],
        histograms: Histograms,
    ) -> Result<Vec<SparseRow>> {
        let memory = <(Scratch, hash_hist::SparseCounts)>::default;
        let rows = faces
            .par_iter()
            .map_init(memory, |(scratch, sparse), &face| {
                sparse.clear();
                self.count(face, scratch, |_, codes| {
                    histograms.append_sparse(codes, sparse)
                })?;
                Ok(SparseRow {
                    indices: sparse.indices().to_vec(),
                    counts: sparse.counts().to_vec(),
                })
            });
        rows.collect()
    }

    fn pooled_rows<N: Count + Send>(
        &self,
        faces: &[ArrayView2<u8>],
        pyramid: Pyramid,
    ) -> Result<Array2<N>> {
        let (part, length) = (
            pyramid.length(),
            self.network.code_maps() * pyramid.length(),
        );
        let mut rows = vec![N::default(); faces.len() * length];
        rows.par_chunks_mut(length).zip(faces).try_for_each_init(
            Scratch::default,
            |scratch, (row, &face)| {
                self.count(face, scratch, |map, codes| {
                    pyramid.pool_into(codes, &mut row[map * part..][..part])
                })
            },
        )?;
        Ok(Array2::from_shape_vec((faces.len(), length), rows).expect("one row a face"))
    }

    fn count(
        &self,
        face: ArrayView2<u8>,
        scratch: &mut Scratch,
        mut counter: impl FnMut(usize, ArrayView2<u16>) -> hash_hist::Result<()>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        self.network
            .for_each_code_map(face, scratch, |map, codes| {
                if outcome.is_ok() {
                    outcome = counter(map, codes);
                }
            })?;
        Ok(outcome?)
    }
}
