//! `evaluate`: cross-validation on the user's own folder.

mod report;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use face_data::{Split, originals};
use face_eval::{Ranking, Spread};
use ndarray::ArrayView2;
use partface::Method;
use partface::gallery::{Finder, Framing, Options, Suspect, suspects};

use crate::arguments::Evaluate;
use crate::ending::{Ending, Failure, Result};
use crate::photos::{Faces, Listing};
use crate::terminal::{printable, progress, say, spinning};

/// The distinct faces of a folder, and what was set aside.
struct Sample<'a> {
    names: Vec<&'a str>,
    paths: Vec<&'a Path>,
    faces: Vec<ArrayView2<'a, u8>>,
    people: Vec<usize>,
    /// Each photo that repeats an earlier one, with that one.
    copies: Vec<[&'a Path; 2]>,
}

/// How a method did over all folds.
struct Trial {
    accuracy: Spread,
    /// Of the test photos, fold after fold.
    ranking: Ranking,
    train_seconds: f64,
    test_milliseconds: f64,
}

/// All that an evaluation found.
struct Findings<'a> {
    sample: Sample<'a>,
    splits: Vec<Split>,
    trials: Vec<(&'static Method, Result<Trial>)>,
    suspects: Result<Vec<Suspect>>,
}

pub(crate) fn evaluate(arguments: &Evaluate, detector: Option<&Path>) -> Result<Ending> {
    let listing = Listing::new(std::slice::from_ref(&arguments.path), None)?;
    let options = Options::new(if arguments.crops {
        Framing::Crops
    } else {
        Framing::Photos
    });
    let faces = listing.read(&Finder::new(&options, detector)?)?;
    let sample = Sample::of(&faces);
    for [copy, original] in &sample.copies {
        say(format_args!(
            "{}: the same photo as {}, so it is left out",
            copy.display(),
            original.display()
        ));
    }
    let distinct: Vec<_> = (0..sample.faces.len()).collect();
    let splits = Split::folds(&sample.people, &distinct, arguments.folds, arguments.seed)?;
    if sample.names.len() < 2 || splits.is_empty() {
        return Err(Failure::Refused(
            "evaluating needs two people or more, and two different photos of one of them".into(),
        ));
    }
    fs::create_dir_all(&arguments.out).map_err(Failure::writing(&arguments.out))?;

    let trials = arguments
        .methods
        .iter()
        .map(|&method| (method, sample.try_method(method, &splits, arguments.seed)));
    let trials = trials.collect();
    let suspects = spinning("Looking for misfiled photos", || {
        Ok(suspects(&sample.faces, &sample.people)?)
    });
    let findings = Findings {
        sample,
        splits,
        trials,
        suspects,
    };
    let files = [
        (
            "report.html",
            findings
                .report(arguments, &faces.skipped)?
                .to_html()
                .into_bytes(),
        ),
        ("results.csv", findings.results_csv()),
        ("suspects.csv", findings.suspects_csv()),
    ];
    for (name, content) in files {
        let path = arguments.out.join(name);
        fs::write(&path, content).map_err(Failure::writing(&path))?;
    }
    findings.print()?;
    say(format_args!(
        "The report is {}",
        arguments.out.join("report.html").display()
    ));
    if findings.trials.iter().any(|(_, trial)| trial.is_err()) {
        return Err(Failure::Refused("not every method could run".into()));
    }
    Ok(faces.ending())
}

impl<'a> Sample<'a> {
    fn of(Faces { usable, .. }: &'a Faces) -> Self {
        let mut sample = Self {
            names: vec![],
            paths: vec![],
            faces: vec![],
            people: vec![],
            copies: vec![],
        };
        let all: Vec<_> = usable.iter().map(|(_, face)| face.image.view()).collect();
        for (index, original) in originals(&all).into_iter().enumerate() {
            let (photo, _) = &usable[index];
            if original != index {
                sample.copies.push([&photo.path, &usable[original].0.path]);
                continue;
            }
            // A folder's photos come person by person.
            if sample.names.last() != Some(&photo.name.as_str()) {
                sample.names.push(&photo.name);
            }
            sample.people.push(sample.names.len() - 1);
            sample.paths.push(&photo.path);
            sample.faces.push(all[index]);
        }
        sample
    }

    fn try_method(&self, method: &'static Method, splits: &[Split], seed: u64) -> Result<Trial> {
        let pick = |photos: &[usize]| -> (Vec<_>, Vec<_>) {
            photos
                .iter()
                .map(|&photo| (self.faces[photo], self.people[photo]))
                .unzip()
        };
        let (mut ranking, mut accuracies) = (Ranking::default(), Vec::new());
        let (mut training, mut testing) = (0.0, 0.0);
        for split in progress(method.name(), splits.len()).wrap_iter(splits.iter()) {
            let ((faces, people), (probes, truth)) = (pick(&split.train), pick(&split.test));
            let start = Instant::now();
            let model = method
                .settings(&faces, &people, seed)
                .fit(&faces, &people)?;
            training += start.elapsed().as_secs_f64();
            let start = Instant::now();
            let scores = model.score(&probes)?;
            testing += start.elapsed().as_secs_f64();
            let fold = Ranking::new(scores.view(), &truth)?;
            accuracies.push(fold.rate(1).percent());
            ranking.append(&fold);
        }
        Ok(Trial {
            accuracy: Spread::of(&accuracies).expect("there is at least one split"),
            train_seconds: training / splits.len() as f64,
            test_milliseconds: 1000.0 * testing / ranking.rate(1).total as f64,
            ranking,
        })
    }
}

impl Findings<'_> {
    fn print(&self) -> io::Result<()> {
        let mut out = io::stdout();
        writeln!(out, "{:18}  accuracy     sd  train_s  test_ms", "method")?;
        for (method, trial) in &self.trials {
            match trial {
                Ok(Trial {
                    accuracy: Spread { mean, deviation },
                    train_seconds,
                    test_milliseconds,
                    ..
                }) => writeln!(
                    out,
                    "{:18}  {mean:8.2}  {deviation:5.2}  {train_seconds:7.2}  {test_milliseconds:7.2}",
                    method.name()
                )?,
                Err(cause) => writeln!(out, "{:18}  not run: {cause}", method.name())?,
            }
        }
        if let Err(cause) = &self.suspects {
            say(format_args!(
                "warning: misfiled photos could not be looked for: {cause}"
            ));
        }
        for [path, person, other] in self.suspect_rows() {
            writeln!(
                out,
                "{}",
                printable(&format!(
                    "suspect: {path} is filed under {person}, but looks like {other}"
                ))
            )?;
        }
        Ok(())
    }

    /// Each suspect's path, the person it is filed under, and the one it resembles.
    fn suspect_rows(&self) -> impl Iterator<Item = [String; 3]> {
        self.suspects
            .iter()
            .flatten()
            .map(|suspect| self.sample.mistake(suspect.photo, suspect.resembles))
    }
}

impl Sample<'_> {
    fn mistake(&self, photo: usize, other: usize) -> [String; 3] {
        [
            self.paths[photo].display().to_string(),
            self.names[self.people[photo]].into(),
            self.names[other].into(),
        ]
    }
}
