//! An evaluation's findings as a page and as CSV.

use std::path::PathBuf;

use face_data::{Size, encode_png, resize};
use face_eval::{Block, Cell, Picture, Plot, Report, Section, Series, Table};
use partface::Method;

use super::{Findings, Trial};
use crate::arguments::Evaluate;
use crate::ending::Result;
use crate::rows::csv_line;

const THUMBNAIL: Size = Size::new(80, 110);
/// The most faces shown under one heading.
const MAX_PICTURES: usize = 60;
const LAST_RANK: usize = 10;

impl Findings<'_> {
    /// The columns of `cargo xtask reproduce`, so that one script reads both.
    pub(super) fn results_csv(&self) -> Vec<u8> {
        let header = "experiment,condition,method,runs,accuracy,sd,published,train_s,test_ms,named,false_alarms";
        let rows = self.finished().map(|(method, trial)| {
            let Trial { accuracy, train_seconds, test_milliseconds, .. } = trial;
            let (name, folds, mean, deviation) = (method.name(), self.splits.len(), accuracy.mean, accuracy.deviation);
            format!("evaluate,{folds}-fold,{name},{folds},{mean:.2},{deviation:.2},,{train_seconds:.3},{test_milliseconds:.3},{}\n", trial.decided().join(","))
        });
        format!("{header}\n{}", rows.collect::<String>()).into_bytes()
    }

    pub(super) fn suspects_csv(&self) -> Vec<u8> {
        [
            csv_line(["path", "person", "resembles"]),
            self.suspect_rows().flat_map(csv_line).collect(),
        ]
        .concat()
    }

    pub(super) fn report(
        &self,
        arguments: &Evaluate,
        skipped: &[(PathBuf, String)],
    ) -> Result<Report> {
        let mut report = Report::new(
            format!("partface on {}", arguments.path.display()),
            "Each photo meets a gallery that was enrolled without it. Rank-1 is how often its best candidate is right, and \
             named how often it also passes the threshold, as in `identify`. False alarms are strangers who get a name.",
        );
        let facts = [
            ("People", self.sample.names.len().to_string()),
            ("Photos", self.sample.faces.len().to_string()),
            ("Folds", self.splits.len().to_string()),
            (
                "Strangers",
                arguments
                    .strangers
                    .as_ref()
                    .map_or("people left out in turn".into(), |folder| {
                        folder.display().to_string()
                    }),
            ),
            ("False alarms allowed", arguments.false_alarms.to_string()),
            ("Seed", arguments.seed.to_string()),
            ("Version", env!("CARGO_PKG_VERSION").into()),
        ];
        report.facts = facts.map(|(name, value)| (name.into(), value)).into();
        let copies = self.sample.copies.iter().map(|[copy, original]| {
            [
                copy.display().to_string(),
                format!("the same photo as {}", original.display()),
            ]
        });
        let left_out = skipped
            .iter()
            .map(|(path, cause)| [path.display().to_string(), cause.clone()])
            .chain(copies);
        report.sections = vec![
            Section::new("Accuracy", self.accuracy()),
            Section::new("Mistakes", self.mistakes()?),
            Section::new("Photos that may be misfiled", self.misfiled()?),
            Section::new("Photos left out", vec![table(["Photo", "Cause"], left_out)]),
        ];
        Ok(report)
    }

    fn finished(&self) -> impl Iterator<Item = (&Method, &Trial)> {
        self.trials
            .iter()
            .filter_map(|(method, trial)| Some((*method, trial.as_ref().ok()?)))
    }

    fn accuracy(&self) -> Vec<Block> {
        let best = self
            .finished()
            .map(|(_, trial)| trial.accuracy.mean)
            .fold(0.0, f64::max);
        let rows = self.finished().map(|(method, trial)| {
            let Trial {
                accuracy,
                train_seconds,
                test_milliseconds,
                ..
            } = trial;
            let [named, false_alarms] = trial.decided();
            let figure = Cell {
                detail: format!("± {:.2}", accuracy.deviation),
                bar: Some(accuracy.mean),
                strong: accuracy.mean == best,
                ..format!("{:.2}", accuracy.mean).into()
            };
            let name = Cell {
                detail: method.summary().into(),
                ..method.name().into()
            };
            [
                name,
                figure,
                named.into(),
                false_alarms.into(),
                format!("{train_seconds:.2}").into(),
                format!("{test_milliseconds:.2}").into(),
            ]
        });
        let last_rank = LAST_RANK.min(self.sample.names.len());
        let curves = self.finished().map(|(method, trial)| {
            Series::new(method.name(), trial.ranking.cumulative_match(last_rank))
        });
        let plot = Plot {
            series: curves.collect(),
            ..Plot::new("Right person among the best", "Rank", "Photos (%)")
        };
        let failures = self.trials.iter().filter_map(|(method, trial)| {
            Some(Block::Warning(format!(
                "{} could not run: {}",
                method.name(),
                trial.as_ref().err()?
            )))
        });
        let figures = table(
            [
                "Method",
                "Rank-1 (%)",
                "Named (%)",
                "False alarms (%)",
                "Training (s)",
                "A probe (ms)",
            ],
            rows,
        );
        let silences = self
            .finished()
            .filter_map(|(_, trial)| Some(Block::Warning(trial.silence.as_ref()?.to_string())));
        failures
            .chain(silences)
            .chain([figures, Block::Plots(vec![plot])])
            .collect()
    }

    fn mistakes(&self) -> Result<Vec<Block>> {
        let tested: Vec<_> = self.splits.iter().flat_map(|split| &split.test).collect();
        let folded = self.finished().map(|(method, trial)| {
            let misses = trial
                .ranking
                .misses()
                .iter()
                .map(|miss| (*tested[miss.probe], miss.taken_for));
            let title = format!("{}: {} of {}", method.name(), misses.len(), tested.len());
            Ok(Block::Folded(
                title,
                self.confusions(&misses.collect::<Vec<_>>())?,
            ))
        });
        folded.collect()
    }

    fn misfiled(&self) -> Result<Vec<Block>> {
        match &self.suspects {
            Ok(suspects) => {
                let text = "Fuzzy c-means puts these photos with another person than the one they are filed under.";
                let pairs: Vec<_> = suspects
                    .iter()
                    .map(|suspect| (suspect.photo, suspect.resembles))
                    .collect();
                Ok([vec![Block::Text(text.into())], self.confusions(&pairs)?].concat())
            }
            Err(cause) => Ok(vec![Block::Warning(format!(
                "They could not be looked for: {cause}"
            ))]),
        }
    }

    /// Lists and shows photos, each with the person whom it was taken for.
    fn confusions(&self, pairs: &[(usize, usize)]) -> Result<Vec<Block>> {
        let rows = pairs
            .iter()
            .map(|&(photo, other)| self.sample.mistake(photo, other));
        let pictures = pairs.iter().take(MAX_PICTURES).map(|&(photo, other)| {
            let [_, person, other] = self.sample.mistake(photo, other);
            let png = encode_png(resize(self.sample.faces[photo].image.view(), THUMBNAIL)?.view())?;
            Ok(Picture {
                png,
                height: THUMBNAIL.height,
                caption: format!("{person}, taken for {other}"),
            })
        });
        let pictures = pictures.collect::<Result<Vec<_>>>()?;
        let shown = (!pictures.is_empty()).then(|| Block::Pictures("The faces".into(), pictures));
        Ok([table(["Photo", "Filed under", "Taken for"], rows)]
            .into_iter()
            .chain(shown)
            .collect())
    }
}

fn table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl Iterator<Item = [impl Into<Cell>; COLUMNS]>,
) -> Block {
    let rows: Vec<_> = rows.map(|row| row.map(Into::into).into()).collect();
    if rows.is_empty() {
        return Block::Text("None.".into());
    }
    Block::Table(Table {
        header: header.map(String::from).into(),
        rows,
        ..Table::default()
    })
}
