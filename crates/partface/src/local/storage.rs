//! The model as bytes: a header, then each photo's template and directions as they lie in memory.

use std::io;

use array_algebra::MAX_CLASSES;
use block_vote::{Projection, RANK};
use bytes::Bytes;

use super::texture::Block;
use super::{Describer, Learned, LocalModel, LocalSettings, Photo};
use crate::{Error, Result, Size};

/// Each photo's person, and whether it taught the projections.
type Roll = Vec<(usize, bool)>;

impl LocalModel {
    pub(crate) fn write(&self, out: &mut dyn io::Write) -> Result<()> {
        let roll: Roll = self
            .photos
            .iter()
            .map(|photo| (photo.person, photo.taught))
            .collect();
        out.write_all(&postcard::to_stdvec(&(&self.learned, roll))?)?;
        for photo in &self.photos {
            out.write_all(&photo.template)?;
            out.write_all(&photo.directions)?;
        }
        Ok(())
    }

    /// Loads what `write` saved. The photos stay in `bytes`, and are not copied.
    pub(crate) fn read(settings: LocalSettings, size: Size, bytes: Bytes) -> Result<Self> {
        settings.check()?;
        let describer = Describer::new(size)?;
        let ((learned, roll), records) = postcard::take_from_bytes::<(Learned, Roll)>(&bytes)?;
        let (blocks, template_len) = (
            &describer.texture.blocks,
            describer.codes.grid.template_len(),
        );
        let record_len = template_len + 2 * blocks.len() * RANK;
        let is_whole = !roll.is_empty()
            && roll.len().checked_mul(record_len) == Some(records.len())
            && roll.iter().all(|&(person, _)| person < MAX_CLASSES)
            && learned
                .projections
                .iter()
                .map(Projection::features)
                .eq(blocks.iter().map(Block::features));
        if !is_whole {
            return Err(Error::Damaged(postcard::Error::DeserializeBadEncoding));
        }
        let photo = |((person, taught), record): ((usize, bool), &[u8])| Photo {
            person,
            taught,
            template: bytes.slice_ref(&record[..template_len]),
            directions: bytes.slice_ref(&record[template_len..]),
        };
        let photos = roll
            .into_iter()
            .zip(records.chunks_exact(record_len))
            .map(photo)
            .collect();
        Ok(Self::new(settings, describer, learned, photos))
    }
}
