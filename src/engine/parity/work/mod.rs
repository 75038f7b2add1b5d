//! Works out tasks: fills their tables a tile at a time inside a memory budget, and multiplies them.
//!
//! A *tile* is some of a task's units on some even halves of its columns. Threads first fill all its
//! tables of one colour, which are *held*. They then fill the other colour's, and multiply each at once.
//!
//! Nothing here may change a count. `tuning` has the figures that are free to tune.

mod held;
mod lines;
mod members;
mod parity_worker;
mod products;
mod sampling;
mod side;
mod tile;
mod tuning;

#[cfg(test)]
pub use parity_worker::ParityWorker;
pub use parity_worker::new_worker;
pub use tuning::Purpose;
#[cfg(test)]
pub use tuning::Tuning;
