//! Counts the solutions that a half or a quarter turn leaves unchanged, on a folded board.
//!
//! Such a solution's queens come in *orbits* of two or four. Folding lays each row on its opposite, and
//! each column too, which leaves N/2 *lines* of each kind. They are numbered from the edge inwards, and
//! sets of them are bit masks. An orbit whose lines are a and b from the middle takes the diagonals
//! that are a + b and |a - b| from it. Those two distances are its *values*.
//!
//! `docs/folding.md` has the method.

mod auditor;
mod even_cells;
mod folded_plan;
mod folded_worker;
mod half_turn;
mod quarter_audit;
mod quarter_turn;
mod symmetric;
#[cfg(test)]
mod tests;

pub use auditor::Auditor;
pub use folded_plan::{FoldedPlan, SCHEME, check_size};
pub use folded_worker::FoldedWorker;
pub use symmetric::{Turn, guess_half_turns, search_unchanged};
