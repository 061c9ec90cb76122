//! Finding faces of any size: a search of the shrunk photo, then a close look at each find.

use std::{fmt, path::Path};

use ndarray::{ArrayView2, s};
use ureq::Proxy;

use crate::{
    Bounds, Error, Face, Result,
    download::YUNET,
    face::FRAME,
    network::{Network, merge},
    similarity::Point,
    warp::{resize, warp},
};

/// The photo is searched with its longer side shrunk to each of these: the network misses faces of
/// more than about 300 pixels, and of fewer than 10.
const SEARCH_SIDES: [usize; 2] = [640, 160];
/// The upright pictures in which a find is looked at again, until one shows a face. Landmarks are
/// steadiest in the first; a face behind both glasses and a scarf needs the second.
const CLOSE_UPS: [CloseUp; 2] = [
    CloseUp {
        side: 160,
        scale: 1.1,
    },
    CloseUp {
        side: 256,
        scale: 2.3,
    },
];
/// The score that a face must reach.
const LEAST_SCORE: f32 = 0.7;
/// The best finds that get a close look.
const MAX_FACES: usize = 500;

/// The YuNet face detector. One may be shared between threads.
pub struct Detector {
    network: Network,
}

struct CloseUp {
    side: usize,
    /// Pixels to one unit of the crop's frame.
    scale: f32,
}

impl Detector {
    /// Loads a local copy of `yunet_n_dynamic.onnx`, after checking its SHA-256.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self {
            network: Network::load(YUNET.read(path.as_ref())?)?,
        })
    }

    /// Loads the copy in `partface` in the user's cache folder. On first use it is downloaded
    /// (0.3 MB) from its makers' repository and checked against its SHA-256.
    pub fn cached() -> Result<Self> {
        let cache = dirs::cache_dir().ok_or(Error::NoCache)?.join("partface");
        Ok(Self {
            network: Network::load(YUNET.cached(&cache, Proxy::try_from_env())?)?,
        })
    }

    /// The faces in a grey photo, largest first.
    pub fn detect(&self, photo: ArrayView2<u8>) -> Result<Vec<Face>> {
        if photo.is_empty() {
            return Ok(Vec::new());
        }
        let mut faces = Vec::new();
        for rough in self.search(photo)?.iter().take(MAX_FACES) {
            let looks = CLOSE_UPS
                .iter()
                .map(|close_up| self.look_closely(photo, rough, close_up));
            let face = looks.filter_map(Result::transpose).next().transpose()?;
            faces.extend(face.or_else(|| (rough.score >= LEAST_SCORE).then(|| rough.clone())));
        }
        let mut faces = merge(faces);
        faces.sort_by(|a, b| b.bounds.area().total_cmp(&a.bounds.area()));
        Ok(faces)
    }

    fn search(&self, photo: ArrayView2<u8>) -> Result<Vec<Face>> {
        let longer = photo.nrows().max(photo.ncols());
        let mut finds = Vec::new();
        let mut shrunk = ndarray::CowArray::from(photo);
        for side in SEARCH_SIDES {
            if side < longer {
                let shrink = |length: usize| (length * side / longer).max(1);
                shrunk = resize(
                    shrunk.view(),
                    (shrink(photo.nrows()), shrink(photo.ncols())),
                )
                .into();
            }
            let across = photo.ncols() as f32 / shrunk.ncols() as f32;
            let down = photo.nrows() as f32 / shrunk.nrows() as f32;
            let faces = self.network.faces(shrunk.view())?;
            finds.extend(
                faces
                    .iter()
                    .map(|face| moved(face, |[x, y]| [x * across, y * down])),
            );
            if longer <= 2 * SEARCH_SIDES[1] {
                break;
            }
        }
        Ok(merge(finds))
    }

    /// Finds a face again, upright, at a fixed size and also mirrored, so that its landmarks depend
    /// little on the photo's size and tilt. Finds that are no faces fail here.
    fn look_closely(
        &self,
        photo: ArrayView2<u8>,
        rough: &Face,
        close_up: &CloseUp,
    ) -> Result<Option<Face>> {
        let side = close_up.side as f32;
        let frame_to_photo = rough.frame_to_photo();
        let to_photo = |point: Point| {
            frame_to_photo.apply(
                [0, 1].map(|axis| (point[axis] - side / 2.0) / close_up.scale + FRAME[axis] / 2.0),
            )
        };
        let picture = warp(photo, (close_up.side, close_up.side), to_photo);
        let central = |image| -> Result<_> {
            Ok(self
                .network
                .faces(image)?
                .into_iter()
                .find(|face| face.bounds.contains([side / 2.0; 2])))
        };
        let mirrored = central(picture.slice(s![.., ..;-1]))?.map(|face| {
            let mut face = moved(&face, |[x, y]| [side - x, y]);
            face.landmarks = [1, 0, 2, 4, 3].map(|point| face.landmarks[point]);
            face
        });
        let best = merge(
            central(picture.view())?
                .into_iter()
                .chain(mirrored)
                .collect(),
        )
        .into_iter()
        .next();
        Ok(best
            .filter(|face| face.score >= LEAST_SCORE)
            .map(|face| moved(&face, to_photo)))
    }
}

impl fmt::Debug for Detector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Detector").finish_non_exhaustive()
    }
}

/// A face in other coordinates. Its box stays upright.
fn moved(face: &Face, place: impl Fn(Point) -> Point) -> Face {
    let (origin, unit) = (place([0.0, 0.0]), place([1.0, 0.0]));
    let scale = (unit[0] - origin[0]).hypot(unit[1] - origin[1]);
    let Face {
        bounds,
        landmarks,
        score,
    } = *face;
    Face {
        bounds: Bounds::around(
            place(bounds.centre()),
            bounds.width * scale,
            bounds.height * scale,
        ),
        landmarks: landmarks.map(place),
        score,
    }
}
