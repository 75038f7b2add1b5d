//! Fills tables by a join: for two lists, it counts the pairs of placements with no diagonal in
//! common, by their column sets. It is the fastest way on a small board, unless the colour is crowded.
//!
//! One list, or several together, becomes a [`Tree`]. The other's placements are *probes*, and
//! those with one column set are a *run*. The [`Sieve`] takes probes down the tree to its blocks,
//! where a scanner finds their partners and adds them to a [`Tally`].

mod adders;
mod flush;
mod lookups;
mod meeting;
mod probes;
mod scanner;
mod sieve;
mod splitter;
mod tally;
mod target;
mod tree;

pub use meeting::Meeting;
pub use sieve::Sieve;
pub use tally::{CHUNK, MAX_RUNS, MAX_TALLY_ROWS, Tally};
pub use tree::Tree;
