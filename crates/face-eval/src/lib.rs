//! Recognition metrics, plots and a self-contained HTML report.
