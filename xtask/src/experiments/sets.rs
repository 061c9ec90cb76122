//! The data sets: who owns each, how large it is, and how it is cut to faces.

use std::path::{Path, PathBuf};

use face_data::{FaceSet, Size, resize, sets};
use ndarray::s;

/// A data set.
pub(crate) struct Set {
    /// Its folder under `--data`.
    pub(crate) folder: &'static str,
    /// Where to get it.
    pub(crate) owner: &'static str,
    /// How many people a whole copy has.
    people: usize,
    /// At least how many photos a whole copy gives.
    photos: usize,
    pub(crate) read: fn(&Path) -> face_data::Result<FaceSet>,
}

pub(crate) static ORL: Set = Set {
    folder: "orl",
    owner: "AT&T Laboratories Cambridge",
    people: 40,
    photos: 400,
    read: sets::orl,
};
pub(crate) static AR: Set = Set {
    folder: "ar",
    owner: "the AR Face Database, cropped, from Aleix Martinez (Ohio State University), on application",
    people: 100,
    photos: 2600,
    read: sets::ar,
};
pub(super) static YALE: Set = Set {
    folder: "yale",
    owner: "the Yale Face Database, from Yale University",
    people: 15,
    photos: 165,
    read: sets::yale,
};
pub(crate) static YALE_B: Set = Set {
    folder: "yaleb",
    owner: "the Extended Yale Face Database B, cropped, from the UC San Diego vision group",
    people: 38,
    photos: 2414,
    read: sets::yale_b,
};
pub(super) static LFW: Set = Set {
    folder: "lfw",
    owner: "Labeled Faces in the Wild, deep-funneled, from the University of Massachusetts Amherst",
    people: 158,
    photos: 1580,
    read: |folder| cropped_lfw(folder, 10),
};
/// Everybody in LFW who has a photo to enrol and another to be named in.
pub(crate) static LFW_PAIRS: Set = Set {
    people: 1680,
    photos: 9164,
    read: |folder| cropped_lfw(folder, 2),
    ..LFW
};
pub(super) static FACES95: Set = Set {
    folder: "faces95",
    owner: "Faces95, from Libor Spacek (University of Essex)",
    people: 72,
    photos: 1440,
    read: sets::faces95,
};
pub(super) static IFD: Set = Set {
    folder: "ifd",
    owner: "the Indian Face Database, from Vidit Jain and Amitabha Mukherjee (IIT Kanpur)",
    people: 61,
    photos: 61,
    read: sets::ifd,
};
pub(super) static FERET: Set = Set {
    folder: "feret",
    owner: "FERET, from NIST, on application",
    people: 1196,
    photos: 3307,
    read: sets::feret,
};
pub(super) static CELEBA: Set = Set {
    folder: "celeba",
    owner: "CelebA, aligned, from the Multimedia Laboratory of the Chinese University of Hong Kong",
    people: 100,
    photos: 100,
    read: resized_celeba,
};

impl Set {
    /// Its folder, if it is at hand.
    pub(crate) fn find(&self, data: Option<&Path>) -> Option<PathBuf> {
        let brought = data
            .map(|data| data.join(self.folder))
            .filter(|folder| folder.exists());
        brought.or_else(|| self.is_bundled().then(sets::bundled_orl_folder))
    }

    pub(crate) fn is_bundled(&self) -> bool {
        self.folder == ORL.folder
    }

    /// What a copy lacks, if it is not whole.
    pub(crate) fn shortfall(&self, copy: &FaceSet) -> Option<String> {
        let counts = [
            (copy.people.len(), self.people, "people"),
            (copy.faces.len(), self.photos, "photos"),
        ];
        let (found, whole, kind) = counts.into_iter().find(|(found, whole, _)| found < whole)?;
        Some(format!("partial set: {found} of {whole} {kind}"))
    }
}

/// The same box of every 250×250 photo, in which the labelled face is the central one.
fn cropped_lfw(folder: &Path, least_photos: usize) -> face_data::Result<FaceSet> {
    let mut set = sets::lfw(folder, least_photos)?;
    for face in &mut set.faces {
        face.image = resize(face.image.view(), Size::new(250, 250))?
            .slice(s![65..=199, 76..=173])
            .to_owned();
    }
    Ok(set)
}

fn resized_celeba(folder: &Path) -> face_data::Result<FaceSet> {
    let mut set = sets::celeba(folder, CELEBA.people)?;
    for face in &mut set.faces {
        face.image = resize(face.image.view(), Size::new(150, 200))?;
    }
    Ok(set)
}
