//! Fills tables by search. It is the fastest way for a crowded colour, where few placements fit.
//!
//! The placements of one class on one column set are listed. Each leaves some squares of the other
//! class free. Those are searched, over all columns at once, and each finished placement adds one
//! to its cell.
//!
//! The search goes level by level, with a buffer of states for each number of rows left. In a
//! *pass*, the last states of a level each give up the lowest free square of their next row. A
//! child is dropped as soon as any of its rows has no free square.
//!
//! A state with n rows left has n + 1 fields of 16 bits, two to a word:
//!
//! ```text
//!   word 0                      word 1
//!   | last row | open columns | | third last row | second last row | ...
//! ```
//!
//! So the late levels, which do most of the work, move only one to three words.

mod level;
mod searcher;

pub use searcher::Searcher;
