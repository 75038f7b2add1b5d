//! The bitmask engine: the classic search, row by row.
//!
//! It has two plans. [`BitmaskPlan`] is for queens on an empty flat board, and [`BoardPlan`] for other pieces,
//! a torus, given queens and blocked squares. One worker counts both. An open board goes to `any_piece`, or
//! to `recursive` if it is the ordinary one and has no vectors. A tight or wide board goes to `tight`.

mod any_piece;
mod auditors;
mod bitmask_plan;
#[cfg(test)]
mod bitmask_tests;
mod board_plan;
mod masks;
mod recursive;
mod rows_worker;
mod sampling;
mod solutions;
mod solving;
#[cfg(test)]
mod tests;
mod tight;

pub use auditors::{BitmaskAuditor, BoardAuditor};
pub use bitmask_plan::{BitmaskPlan, SPLIT_DEPTHS, default_split_depth};
pub use board_plan::BoardPlan;
pub use recursive::tree_nodes;
pub use rows_worker::{RowsWorker, is_tight};
pub use sampling::{guess_count, random_path};
pub use solutions::Solutions;
pub use tight::Tight;
