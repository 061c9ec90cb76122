//! Experiments and benchmarks.

fn main() {}
