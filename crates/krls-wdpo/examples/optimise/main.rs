//! Compares WDPO with random search: the median best value of 11 runs of 10,000 evaluations.

mod problems;

use krls_wdpo::Wdpo;

fn main() -> krls_wdpo::Result<()> {
    println!(
        "{:<12}{:>10}{:>12}{:>15}",
        "function", "dimensions", "WDPO", "random search"
    );
    for problem in &problems::PROBLEMS {
        for dimensions in [10, 30] {
            let runs = (0..11).map(|seed| {
                problem.race(
                    dimensions,
                    Wdpo {
                        seed,
                        ..Wdpo::default()
                    },
                )
            });
            let (dogs, random) = runs.collect::<krls_wdpo::Result<(Vec<_>, Vec<_>)>>()?;
            println!(
                "{:<12}{dimensions:>10}{:>12.2e}{:>15.2e}",
                problem.name,
                median(dogs),
                median(random)
            );
        }
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
