//! The library through its public interface.

mod conformance;
mod pipelines;
