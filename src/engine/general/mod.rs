//! The bitmask engine for any board: other pieces, a torus, given queens and blocked squares.
//!
//! An open board goes row by row, in vectors or by recursion. A tight or wide one goes to a search
//! that picks its next row or column. The ordinary problem keeps kernels of its own, which know
//! that every square is free.

mod by_rows;
mod general_plan;
mod general_worker;
mod rows;
mod solving;
#[cfg(test)]
mod tests;
mod tight;

pub use general_plan::{GeneralPlan, SCHEME};
pub use general_worker::{Auditor, new_worker};
