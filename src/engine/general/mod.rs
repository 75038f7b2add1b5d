//! The bitmask engine for any board: other pieces, a torus, given queens and blocked squares.
//!
//! An open board goes row by row, by the search in `by_rows`. A tight or wide one goes to a search
//! that picks its next row or column.

mod general_plan;
mod general_worker;
mod solving;
#[cfg(test)]
mod tests;
mod tight;

pub use general_plan::{GeneralPlan, SCHEME};
pub use general_worker::{Auditor, new_worker};
