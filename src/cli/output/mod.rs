//! What the commands print, and how.

pub mod count_line;
mod figures;
pub mod progress;
pub mod solutions;
mod streams;
pub mod table;
pub mod terminal;
pub mod verdict;

pub use crate::wording::{plural, ranges};
pub use figures::{duration, figure, percent, rate};
pub use streams::{TextOrJson, csv, nobody_reads, print, print_json, stream, tell, warn};
