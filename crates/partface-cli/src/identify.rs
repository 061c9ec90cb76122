//! `identify` and `verify`.

use std::path::Path;

use partface::Gallery;
use partface::gallery::{Finder, Identification};

use crate::arguments::{Identify, Probes, Verify};
use crate::ending::{Ending, Result};
use crate::info::warn_if_it_names_nobody;
use crate::photos::{for_each_batch, list_probes};
use crate::rows::{Printer, Row, Status};

/// What is asked of each face.
#[derive(Clone, Copy)]
pub(crate) enum Question<'a> {
    /// Who is it? With so many candidates.
    Who(usize),
    /// Is it this person?
    Is(&'a str),
}

pub(crate) fn identify(arguments: &Identify, detector: Option<&Path>) -> Result<Ending> {
    let gallery = open(&arguments.gallery, &arguments.probes)?;
    answer(
        &gallery,
        &arguments.probes,
        detector,
        Question::Who(arguments.top.get()),
    )
}

pub(crate) fn verify(arguments: &Verify, detector: Option<&Path>) -> Result<Ending> {
    let gallery = open(&arguments.gallery, &arguments.probes)?;
    let claimed = &gallery.people()[gallery.find(&arguments.person)?];
    answer(
        &gallery,
        &arguments.probes,
        detector,
        Question::Is(&claimed.name),
    )
}

impl Question<'_> {
    /// The rows of one face; `number` counts an image's faces from 1.
    pub(crate) fn rows<'a>(
        self,
        path: &'a Path,
        number: usize,
        bounds: [i64; 4],
        found: &Identification<'a>,
    ) -> Vec<Row<'a>> {
        let (status, person) = match (self, found.person) {
            (Self::Is(claimed), person) if person != Some(claimed) => (Status::Rejected, None),
            (_, None) => (Status::Unknown, None),
            (_, person) => (Status::Match, person),
        };
        let listed = found
            .candidates
            .iter()
            .zip(1..)
            .filter(|&(candidate, rank)| match self {
                Self::Who(top) => rank <= top,
                Self::Is(claimed) => candidate.name == claimed,
            });
        let rows = listed.map(|(candidate, rank)| Row {
            face: Some(number),
            person,
            rank: Some(rank),
            candidate: Some(candidate.name),
            score: Some(candidate.score),
            bounds: Some(bounds),
            ..Row::new(path, status)
        });
        rows.collect()
    }
}

fn open(path: &Path, probes: &Probes) -> Result<Gallery> {
    let mut gallery = Gallery::open(path)?;
    if let Some(rate) = probes.false_alarms {
        gallery.set_false_alarms(rate)?;
    }
    warn_if_it_names_nobody(&gallery);
    Ok(gallery)
}

fn answer(
    gallery: &Gallery,
    probes: &Probes,
    detector: Option<&Path>,
    question: Question,
) -> Result<Ending> {
    let images = list_probes(&probes.paths)?;
    let finder = Finder::new(gallery.options(), detector)?;
    let mut printer = Printer::new(probes.format, &images, gallery.people());
    let mut verdict = Ending::Done;
    let ending = for_each_batch(&finder, &images, |batch, bar| {
        let faces = batch.iter().flat_map(|(_, faces)| faces.iter().flatten());
        let mut found = gallery.identify(faces)?.into_iter();
        let mut rows = Vec::new();
        for (path, faces) in batch {
            let first = rows.len();
            match faces {
                Err(cause) => rows.push(Row {
                    cause: Some(cause.to_string()),
                    ..Row::new(path, Status::Unusable)
                }),
                Ok(faces) => {
                    for ((face, number), found) in faces.iter().zip(1..).zip(&mut found) {
                        rows.extend(question.rows(path, number, face.bounds, &found));
                    }
                }
            }
            if rows[first..]
                .iter()
                .all(|row| row.status == Status::Rejected)
            {
                verdict = Ending::NotVerified;
            }
        }
        Ok(bar.suspend(|| printer.print(&rows))?)
    })?;
    printer.finish()?;
    Ok(ending.max(verdict))
}
