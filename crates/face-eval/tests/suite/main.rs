//! Tests of `face-eval`.

mod metrics;
mod pages;
