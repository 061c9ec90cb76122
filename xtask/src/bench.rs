//! `cargo xtask bench`: the criterion benchmarks beside their Python peers.

mod page;
mod record;
mod runner;

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::{fs, io};

use crate::workspace::root;
use record::Measurements;

const PAGE: &str = "docs/performance.md";
const MEASUREMENTS: &str = "benches/measurements.json";

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// The files of benches/benches to run; the others keep their rows [default: all]
    #[arg(value_name = "TOPIC")]
    topics: Vec<String>,
    /// An interpreter that has benches/peers/requirements.txt installed
    #[arg(long, env = "PARTFACE_PYTHON", default_value = "python3")]
    python: PathBuf,
    /// Run nothing, and fail unless docs/performance.md matches the stored measurements
    #[arg(long, conflicts_with_all = ["topics", "page_only"])]
    check: bool,
    /// Run nothing, and write docs/performance.md from the stored measurements
    #[arg(long, conflicts_with = "topics")]
    page_only: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("there is no topic `{0}`; the topics are {1}")]
    UnknownTopic(String, String),
    #[error(
        "the Python peers cannot run with {python}: {cause}\n\
         Install them, and name that interpreter with --python or PARTFACE_PYTHON:\n    \
         python3 -m venv target/peers && target/peers/bin/pip install -r benches/peers/requirements.txt\n    \
         cargo xtask bench --python target/peers/bin/python"
    )]
    PeersMissing { python: PathBuf, cause: String },
    #[error("{0} ended with {1}")]
    Failed(String, ExitStatus),
    #[error("{PAGE} does not match {MEASUREMENTS}; run `cargo xtask bench --page-only`")]
    StalePage,
    #[error("{0}: {1}")]
    File(PathBuf, io::Error),
    #[error("{0}: {1}")]
    Json(PathBuf, serde_json::Error),
}

type Result<T> = std::result::Result<T, Error>;

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (page_path, stored_path) = (root().join(PAGE), root().join(MEASUREMENTS));
    let known = runner::topics()?;
    let mut measurements: Measurements = read_json(&stored_path)?;
    measurements.retain(|topic, _| known.contains(topic));
    if arguments.check {
        let is_current = read(&page_path)?
            .lines()
            .eq(page::render(&measurements).lines());
        return is_current.then_some(()).ok_or(Error::StalePage);
    }
    if arguments.page_only {
        return write(&page_path, &page::render(&measurements));
    }

    if let Some(unknown) = arguments.topics.iter().find(|topic| !known.contains(topic)) {
        return Err(Error::UnknownTopic(unknown.clone(), known.join(", ")));
    }
    let topics = if arguments.topics.is_empty() {
        &known
    } else {
        &arguments.topics
    };
    runner::prepare(topics, &arguments.python)?;
    for topic in topics {
        measurements.insert(topic.clone(), runner::measure(topic, &arguments.python)?);
        // Saved after each topic, so that a later failure loses nothing.
        let json = serde_json::to_string_pretty(&measurements)
            .map_err(|error| Error::Json(stored_path.clone(), error))?;
        write(&stored_path, &(json + "\n"))?;
        write(&page_path, &page::render(&measurements))?;
    }
    measurements.retain(|topic, _| topics.contains(topic));
    println!("\n{}", page::ratios(&measurements));
    eprintln!("Wrote {PAGE}.");
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|error| Error::File(path.into(), error))
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read(path)?).map_err(|error| Error::Json(path.into(), error))
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).map_err(|error| Error::File(path.into(), error))
}
