//! Which parts of a face voted, and which seem to be covered.

use ndarray::{ArrayView2, Axis};
use pca_conv::Scratch;

use super::LocalModel;
use super::cells::{blur, enlarge, quantile};
use crate::{Explanation, Result};

/// The spread between candidates that a cell usually has, as a share of its best similarity.
const USUAL_SPREAD: f32 = 0.17;

impl LocalModel {
    pub(crate) fn explain(&self, face: ArrayView2<u8>) -> Result<Explanation> {
        let evidence = self.evidence(face, &mut Scratch::default())?;
        let leader = evidence.similarities.row(evidence.leader);
        let votes = self.on_grid(evidence.cohort.votes(leader)?) * &evidence.weights;

        // A cover matches the leader worse than the face around it does, and matches everybody alike.
        let count = evidence.similarities.nrows() as f32;
        let squares =
            evidence.similarities.var_axis(Axis(0), 0.0) * count + (&leader * USUAL_SPREAD).pow2();
        let spread = blur(self.on_grid((squares / count).sqrt()).view(), 8);
        let matched = blur(self.on_grid(leader.to_owned()).view(), 8);
        // The weights are those of a logistic regression on squares of texture.
        let face_level = 6.8 + 6.1 * quantile(matched.view(), 0.9);
        let odds = face_level - 11.3 * matched - 140.0 * spread + 1.5 * evidence.strangeness;
        // A flat region needs no weighing, and its edge is sharp.
        let flat =
            enlarge(blur(evidence.textured.view(), 1).view(), face.dim()).mapv(|share| share < 0.7);
        Ok(Explanation {
            votes: enlarge(votes.view(), face.dim()),
            covered: enlarge(blur(odds.view(), 2).view(), face.dim()).mapv(|odds| odds > 0.0)
                | flat,
        })
    }
}
