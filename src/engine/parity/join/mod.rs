//! The join: for two lists, the pairs of placements with no diagonal in common, counted by their
//! column sets. One list, or several together, becomes a [`Tree`]; the other's placements are
//! *probes*, and those with one column set are a *run*.

mod aligned;
mod block;
mod cell;
mod flush;
mod hits;
mod list;
mod planes;
mod probes;
mod sieve;
mod splitter;
mod tables;
mod tally;
mod target;
mod tree;
mod words;

pub use block::Scan;
pub use cell::Cell;
pub use flush::{Nibbles, flush, group};
pub use list::{Class, Lister};
pub use sieve::{Join, Sieve};
pub use tally::{MAX_TALLY_ROWS, Tally};
pub use target::{RowStarts, Target};
pub use tree::Tree;
pub use words::Words;
