#![doc = include_str!("../README.md")]

mod decisions;
mod error;
mod open_set;
mod plot;
mod ranking;
mod rate;
mod report;
mod roc;
mod spreadsheet;

pub use decisions::Decisions;
pub use error::{Error, Result};
pub use open_set::OpenSet;
pub use plot::{Plot, Series};
pub use ranking::{Miss, Ranking};
pub use rate::{Rate, Spread};
pub use report::{Block, Cell, Picture, Report, Section, Table};
pub use roc::{Roc, RocPoint};
pub use spreadsheet::spreadsheet_text;
