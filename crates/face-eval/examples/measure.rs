//! Measures a few scores in each way, and prints a report: `cargo run -p face-eval --example measure > report.html`.

use face_eval::{Block, Plot, Ranking, Report, Roc, Section, Series, Table};
use ndarray::array;

fn main() -> face_eval::Result<()> {
    let scores = array![
        [0.9, 0.2, 0.1],
        [0.3, 0.1, 0.8],
        [0.2, 0.4, 0.7],
        [0.1, 0.6, 0.5]
    ];
    let truth = [0, 0, 2, 1];
    let ranking = Ranking::new(scores.view(), &truth)?;
    let (low, high) = ranking.rate(1).interval();
    let equal_error = 100.0 * Roc::of_all_claims(scores.view(), &truth)?.equal_error_rate();

    let figures = [ranking.rate(1).percent(), low, high, equal_error];
    let table = Table {
        caption: "In percent.".into(),
        header: ["accuracy", "at least", "at most", "equal error rate"]
            .map(String::from)
            .into(),
        rows: vec![figures.map(|figure| format!("{figure:.1}").into()).into()],
    };
    let mut plot = Plot::new("Cumulative match", "rank", "found (%)");
    plot.series
        .push(Series::new("my method", ranking.cumulative_match(3)));

    let mut report = Report::new("A small trial", "Four probes against three people.");
    report.sections.push(Section::new(
        "Results",
        vec![Block::Table(table), Block::Plots(vec![plot])],
    ));
    println!("{}", report.to_html());
    Ok(())
}
