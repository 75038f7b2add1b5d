//! What the commands print, and how.

pub mod count_line;
pub mod progress;
pub mod solutions;
mod streams;
pub mod terminal;
pub mod verdict;

pub use crate::wording::figures::{duration, figure, percent, rate};
pub use crate::wording::{plural, ranges, table};
pub use streams::{TextOrJson, csv, nobody_reads, print, print_json, stream, tell, warn};
