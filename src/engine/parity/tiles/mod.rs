//! Has a task's tables filled, a piece at a time, inside a memory budget.
//!
//! A *tile* is some of a task's units on some even halves of its columns. Nothing here may change a count,
//! and everything is free to tune.

mod choice_of_method;
mod colour_tables;
pub mod sampling;
mod tile;
mod tuning;

pub use choice_of_method::methods;
pub use colour_tables::{ColourTables, Filled, ListedSets};
pub use tile::Tile;
pub use tuning::Tuning;
