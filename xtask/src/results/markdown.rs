//! Tables as Markdown, aligned so that they also read well in a terminal.

use face_eval::{Cell, Table};

use super::{Row, tables};
use crate::experiments::Experiment;

/// All of an experiment's tables.
pub(crate) fn markdown_tables(experiment: &Experiment, rows: &[Row]) -> String {
    Vec::from_iter(
        tables(experiment, rows)
            .iter()
            .map(|table| markdown(table, false)),
    )
    .join("\n")
}

/// A table with its caption under it, and its strong cells in bold if that is wanted.
pub(crate) fn markdown(table: &Table, bold: bool) -> String {
    let text = |cell: &Cell| {
        let stars = if bold && cell.strong { "**" } else { "" };
        format!("{stars}{}{stars} {}", escaped(&cell.text), cell.detail)
            .trim_end()
            .to_owned()
    };
    let body = Vec::from_iter(
        table
            .rows
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(text))),
    );
    let width = |column: usize| {
        let lines = body.iter().chain([&table.header]);
        lines
            .map(|line| line[column].chars().count())
            .fold(3, usize::max)
    };
    let widths = Vec::from_iter((0..table.header.len()).map(width));
    let rule = Vec::from_iter(widths.iter().map(|&width| "-".repeat(width)));
    let lines = [&table.header, &rule].into_iter().chain(&body).map(|line| {
        let cells = line
            .iter()
            .zip(&widths)
            .map(|(text, &width)| format!("| {text:width$} "));
        String::from_iter(cells) + "|\n"
    });
    format!("{}\n{}\n", String::from_iter(lines), table.caption)
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| {
        if "\\|<*_`[".contains(letter) {
            format!("\\{letter}")
        } else {
            letter.into()
        }
    };
    text.chars().map(escape).collect()
}
