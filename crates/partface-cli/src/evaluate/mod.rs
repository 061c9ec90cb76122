//! `evaluate`: cross-validation on the user's own folder.

mod report;
mod sample;
mod trial;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use face_data::Split;
use face_eval::Spread;
use partface::Method;
use partface::gallery::{Finder, FoundFace, Framing, Options, Suspect, suspects};

use self::sample::Sample;
use self::trial::Trial;
use crate::arguments::Evaluate;
use crate::ending::{Ending, Failure, Result};
use crate::photos::{Listing, for_each_batch, list_probes};
use crate::terminal::{printable, say, spinning};

/// All that an evaluation found.
struct Findings<'a> {
    sample: Sample<'a>,
    splits: Vec<Split>,
    trials: Vec<(&'static Method, Result<Trial>)>,
    suspects: Result<Vec<Suspect>>,
}

pub(crate) fn evaluate(arguments: &Evaluate, detector: Option<&Path>) -> Result<Ending> {
    let listing = Listing::new(std::slice::from_ref(&arguments.path), None)?;
    let options = Options {
        seed: arguments.seed,
        false_alarms: arguments.false_alarms,
        ..Options::new(if arguments.crops {
            Framing::Crops
        } else {
            Framing::Photos
        })
    };
    let finder = Finder::new(&options, detector)?;
    let strangers = arguments
        .strangers
        .as_ref()
        .map(|folder| read_strangers(folder, &finder));
    let (strangers, ending) = strangers.transpose()?.unzip();
    let faces = listing.read(&finder, |face| face)?;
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

    let trials = arguments.methods.iter().map(|&method| {
        (
            method,
            Trial::run(
                &sample,
                &splits,
                strangers.as_deref(),
                Options { method, ..options },
            ),
        )
    });
    let trials = trials.collect();
    let suspects = spinning("Looking for misfiled photos", || {
        Ok(suspects(
            &Vec::from_iter(sample.faces.iter().map(|face| face.image.view())),
            &sample.people,
        )?)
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
    Ok(faces.ending().max(ending.unwrap_or(Ending::Done)))
}

/// Every face under `folder`, and whether each image gave one.
fn read_strangers(folder: &Path, finder: &Finder) -> Result<(Vec<FoundFace>, Ending)> {
    let mut strangers = Vec::new();
    let ending = for_each_batch(finder, &list_probes(&[folder.into()])?, |batch, _| {
        strangers.extend(
            batch
                .iter()
                .flat_map(|(_, faces)| faces.iter().flatten().cloned()),
        );
        Ok(())
    })?;
    if strangers.is_empty() {
        return Err(Failure::Refused(format!(
            "--strangers {} gives no face",
            folder.display()
        )));
    }
    Ok((strangers, ending))
}

impl Findings<'_> {
    fn print(&self) -> io::Result<()> {
        let mut out = io::stdout();
        writeln!(
            out,
            "{:18}  rank-1   named  false alarms     sd  train_s  test_ms",
            "method"
        )?;
        for (method, trial) in &self.trials {
            match trial {
                Ok(trial) => {
                    let (Spread { mean, deviation }, [named, false_alarms]) =
                        (trial.accuracy, trial.decided());
                    let Trial {
                        train_seconds,
                        test_milliseconds,
                        ..
                    } = trial;
                    writeln!(
                        out,
                        "{:18}  {mean:6.2}  {named:>6}  {false_alarms:>12}  {deviation:5.2}  {train_seconds:7.2}  {test_milliseconds:7.2}",
                        method.name()
                    )?;
                    trial
                        .silence
                        .iter()
                        .for_each(|reason| say(format_args!("warning: {reason}")));
                }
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
