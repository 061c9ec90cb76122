//! The partface command.

fn main() {}
