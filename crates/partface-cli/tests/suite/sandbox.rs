//! A temporary folder to run the command in.

use std::collections::HashMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, Output};

use face_data::{encode_png, read_image, sets::bundled_orl_folder};
use image::GrayImage;
use ndarray::Array2;
use tempfile::TempDir;

pub(crate) const PARTFACE: &str = env!("CARGO_BIN_EXE_partface");

pub(crate) struct Sandbox(TempDir);

/// How a run ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) type Row = HashMap<String, String>;

pub(crate) fn orl(person: usize, photo: usize) -> Array2<u8> {
    read_image(bundled_orl_folder().join(format!("s{person}/{photo}.png"))).unwrap()
}

pub(crate) fn grey(image: &Array2<u8>) -> GrayImage {
    GrayImage::from_vec(
        image.ncols() as u32,
        image.nrows() as u32,
        image.iter().copied().collect(),
    )
    .unwrap()
}

pub(crate) fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

pub(crate) fn parse_csv(text: &[u8]) -> Vec<Row> {
    csv::Reader::from_reader(text)
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// The number in an environment variable, which makes a test longer.
pub(crate) fn length(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().unwrap())
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a gallery `g` of the first five photos of the first `people`, enrolled from `people/`.
    pub(crate) fn with_gallery(people: usize) -> Self {
        let sandbox = Self::new();
        sandbox.add_people("people", 1..=people, 1..=5);
        sandbox.run("enroll g people --crops").succeeded();
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn add(&self, name: &str, image: &Array2<u8>) {
        self.write(name, encode_png(image.view()).unwrap());
    }

    /// Copies bundled faces to `folder/sPERSON/PHOTO.png`.
    pub(crate) fn add_people(
        &self,
        folder: &str,
        people: RangeInclusive<usize>,
        photos: RangeInclusive<usize>,
    ) {
        for name in people.flat_map(|person| {
            photos
                .clone()
                .map(move |photo| format!("s{person}/{photo}.png"))
        }) {
            self.write(
                &format!("{folder}/{name}"),
                fs::read(bundled_orl_folder().join(&name)).unwrap(),
            );
        }
    }

    /// The command with arguments that are parted by spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = self.program(PARTFACE);
        command.args(line.split_whitespace());
        command
    }

    /// The command, started by a shell after `setup`.
    #[cfg(unix)]
    pub(crate) fn run_after(&self, setup: &str, line: &str) -> Run {
        let script = format!("{setup}; exec \"$0\" {line}");
        self.program("sh")
            .args(["-c", &script, PARTFACE])
            .env("RAYON_NUM_THREADS", "2")
            .output()
            .unwrap()
            .into()
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    pub(crate) fn identify(&self, line: &str) -> Vec<Row> {
        self.run(&format!("identify {line} --format csv"))
            .succeeded()
            .rows()
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // No test may download the detector.
        let detector = std::env::var_os("PARTFACE_DETECTOR").unwrap_or("absent.onnx".into());
        command
            .current_dir(self.0.path())
            .env("PARTFACE_DETECTOR", detector);
        command
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn succeeded(self) -> Self {
        self.ended(0, "")
    }

    /// Asserts the exit code, and a part of the messages.
    #[track_caller]
    pub(crate) fn ended(self, code: i32, message: &str) -> Self {
        assert!(
            self.code == Some(code) && self.err.contains(message),
            "wanted {code} and {message:?}: {self:?}"
        );
        self
    }

    pub(crate) fn rows(&self) -> Vec<Row> {
        parse_csv(self.out.as_bytes())
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            out,
            err,
        }
    }
}
