//! Criterion benchmarks, with their peers.
