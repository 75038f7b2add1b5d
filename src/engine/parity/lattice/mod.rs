//! Fills tables by climbing the lattice of column sets. It is the fastest way on a large board for
//! a colour with about half the queens, where each cell has hundreds of placements.
//!
//! A colour has two classes of queens. Those on the even columns are *listed*, with
//! every placement of them on one column set. Those on the odd columns are *searched*, over all
//! their column sets at once. A *state* is a partial placement, reduced to the diagonals that it
//! takes: 32 bits for the falling ones and 32 for the rising ones.
//!
//! ```text
//!   listed       level 1       level 2             the last three rows
//!                  {a} ------> {a, b} ---- planes ----> {a, b} + {c, d, e}
//!   states --->          \ /                        \-> {a, b} + {c, d, f}
//!                  {b} ---X--> {b, c} ---- planes ----> ...
//! ```
//!
//! 1. **Levels.** The rows of the [`Core`], which are all the searched rows but three, get their
//!    queens one row at a time. States are kept together by the set of columns that those queens
//!    take. The states of a set come from filtering those of each set with one column fewer.
//! 2. **Planes.** The states of each set of the last level are transposed, so that a vector has one
//!    bit from each state: whether it takes one diagonal.
//! 3. **Endings.** Three more queens fit a state if three squares are free. So the AND of three
//!    planes, and a count of its bits, finishes up to 512 states at once. Tables that have the core
//!    in common and differ in their last three rows share steps 1 and 2.
//!
//! Several listed column sets go through together, each in a *slot*: one or more lanes of a vector.
//!
//! Dropping states that leave a later row no square gains only 4% to 17%, and only where the
//! search is faster anyway.
//!
//! Nothing here knows of tasks, weights or colours.

mod climber;
mod core;
mod ending;
mod level;
mod planes;
mod subsets;

pub use self::core::{Core, LAST_ROWS};
pub use climber::Climber;
pub use subsets::Subsets;
