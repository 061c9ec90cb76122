//! Tests of `cargo xtask`, through its command line, on folders made from the bundled faces.

mod docs;
mod reproduce;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

type Row = HashMap<String, String>;

/// Runs a command line in a folder. Gives its messages: as `Ok` if it succeeded, and as `Err` if not.
fn xtask(folder: &Path, line: &str) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(line.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    if output.status.success() {
        Ok(messages)
    } else {
        Err(messages)
    }
}

fn rows(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Files a bundled photo of a person, from 1 to 40, under another set's name.
fn plant(folder: &Path, name: &str, person: usize, photo: usize) {
    let source =
        face_data::sets::bundled_orl_folder().join(format!("s{person}/{}.png", photo % 10 + 1));
    write(folder, name, fs::read(source).unwrap());
}
