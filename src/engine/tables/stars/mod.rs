//! Fills many tables at once.
//!
//! A *state* is a partial placement, reduced to the diagonals that it leaves free: one word of 32 bits
//! for each direction. Tables whose rows agree in all but two are a *star*, and the rows that they
//! share are its *core*.
//!
//! ```text
//!   start        level 1       level 2               the last two rows
//!                  {a} ------> {a, b} ---- planes ----> {a, b} + {c, d}
//!   states --->          \ /                        \-> {a, b} + {c, e}
//!                  {b} ---X--> {b, c} ---- planes ----> ...
//! ```
//!
//! 1. **Levels.** The rows of the core get their queens one at a time. States are kept together by the
//!    set of columns that they take, so those of a set come from filtering those of each set with one
//!    column fewer. Cores that begin with the same rows share those levels. [`levels`] says how
//!    they stay in the caches.
//! 2. **Planes.** The states of each set of the last level are transposed. A plane is a vector for one
//!    square, with a bit for each state that leaves it free.
//! 3. **Endings.** Two more queens fit a state if both squares are free. So the AND of two planes, and
//!    a count of its bits, finishes hundreds of states at once, for one table of the star after another.
//!    [`layout`] says how their counters stay small, and [`lane_endings`] has another way for small sets.
//!
//! Several lists of starting states can go through together, each in a *slot* with cells of its own.
//! The finished tables leave in [batches](super::batch). Where the levels would outgrow their room, the
//! lists go through in [portions](portion).
//!
//! A [`Geometry`] says where the diagonals lie.

mod aligned;
mod buckets;
mod cores;
mod counters;
mod endings;
mod filter;
mod forecast;
mod gathered;
mod geometry;
mod kernels;
mod lane_endings;
mod last_rows;
mod lattice;
mod layout;
mod level;
mod levels;
mod parents;
mod planes;
mod portion;
mod star_filler;

pub use cores::{Cores, count_cores};
pub use geometry::{Geometry, MAX_LINES, Queens, State, children};
pub use kernels::{Kernels, StarKernels};
pub use lattice::Lattice;
pub use star_filler::StarFiller;
