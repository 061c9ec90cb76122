//! What an experiment is. They are all listed in [`table`].

mod entrants;
mod open_set;
mod photos;
mod protocols;
pub(crate) mod published;
pub(crate) mod scenes;
pub(crate) mod sets;
mod table;
mod trial;

pub(crate) use entrants::{Entrant, Entrants};
pub(crate) use open_set::STRANGERS_A_GALLERY;
pub(crate) use sets::Set;
pub(crate) use table::EXPERIMENTS;
pub(crate) use trial::{Change, Condition, Cover, Photo, Stock, Trial};

use face_data::FaceSet;

use crate::Result;

/// One table of results.
pub(crate) struct Experiment {
    /// What the command line and `results.csv` call it.
    pub(crate) name: &'static str,
    /// Its protocol, in a sentence or two for the report.
    pub(crate) summary: &'static str,
    pub(crate) photos: Photos,
    pub(crate) entrants: Entrants,
    /// How many runs it makes when it is asked for by name.
    pub(crate) runs: usize,
    pub(crate) view: View,
}

/// Where an experiment's trials come from.
pub(crate) enum Photos {
    /// A data set, divided by a protocol.
    From(&'static Set, Protocol),
    /// Several of those.
    Several(&'static [(&'static Set, Protocol)]),
    /// Some conditions of other experiments.
    Borrowed(&'static [(&'static str, &'static [&'static str])]),
}

/// Gives the trials of one run.
pub(crate) type Protocol = fn(&FaceSet, Run) -> Result<Vec<Trial>>;

/// One repetition of an experiment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// The seed from the command line.
    pub(crate) first_seed: u64,
    /// Its number, from 0.
    pub(crate) index: usize,
}

/// What goes with an experiment's table.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    /// Nothing.
    Table,
    /// A column of means, as in the paper.
    Mean,
    /// A plot of accuracy against the number in each condition's name, with this axis label.
    Curve(&'static str),
    /// A plot of accuracy ÷ training time a sample, against the number of samples.
    Alpha,
    /// Nothing, and its figure is not rank-1 but the share named at a threshold that is set afterwards.
    OpenSet,
    /// In its place, what whole galleries decided with their own thresholds.
    Decisions,
}

impl Experiment {
    pub(crate) fn named(name: &str) -> Result<&'static Self, String> {
        let found = EXPERIMENTS
            .iter()
            .find(|experiment| experiment.name == name);
        found.ok_or_else(|| {
            let names: Vec<_> = EXPERIMENTS
                .iter()
                .map(|experiment| experiment.name)
                .collect();
            format!(
                "no experiment is called {name:?}; choose from {}",
                names.join(", ")
            )
        })
    }

    /// What it does on each of its data sets.
    pub(crate) fn parts(&self) -> Vec<Part> {
        let part = |&(set, protocol): &(&'static Set, Protocol)| Part {
            set,
            protocol,
            runs: self.runs,
            borrowed: None,
        };
        match self.photos {
            Photos::From(set, protocol) => vec![part(&(set, protocol))],
            Photos::Several(parts) => parts.iter().map(part).collect(),
            Photos::Borrowed(loans) => {
                let parts = loans.iter().flat_map(|&loan| {
                    let lender =
                        Self::named(loan.0).expect("the table borrows from its own experiments");
                    let borrow = move |part: Part| Part {
                        borrowed: Some(loan),
                        runs: part.runs.min(self.runs),
                        ..part
                    };
                    lender.parts().into_iter().map(borrow)
                });
                parts.collect()
            }
        }
    }
}

/// An experiment's work on one data set.
pub(crate) struct Part {
    pub(crate) set: &'static Set,
    pub(crate) runs: usize,
    protocol: Protocol,
    borrowed: Option<(&'static str, &'static [&'static str])>,
}

impl Part {
    /// The trials of one run, without conditions that the faces at hand cannot fill.
    pub(crate) fn trials(&self, faces: &FaceSet, run: Run) -> Result<Vec<Trial>> {
        let mut trials = (self.protocol)(faces, run)?;
        for trial in &mut trials {
            trial.drop_unanswerable(faces);
            if let Some((lender, wanted)) = self.borrowed {
                trial
                    .conditions
                    .retain(|condition| wanted.contains(&condition.name.as_str()));
                for condition in &mut trial.conditions {
                    condition.name = format!("{lender} {}", condition.name);
                }
            }
        }
        trials.retain(|trial| !trial.conditions.is_empty());
        Ok(trials)
    }
}

impl Run {
    /// The seed of this run's splits, occluders and methods.
    pub(crate) fn seed(self) -> u64 {
        self.first_seed.wrapping_add(self.index as u64)
    }
}
