//! The balance: a sum over a task's cells that cancels within its group.
//!
//! Transposing the board swaps rows with columns and keeps the number of solutions. Where the rows
//! and the columns have the same major key, the cut counts a cell and its transpose both, nearly
//! always in different tasks. Each is given a factor that changes sign under transposing, so the
//! balances of all the tasks with one layer and one key add up to zero, modulo 2^64.

use crate::engine::parity::plan::sets::mix;
use crate::engine::parity::plan::{ByParity, Cut};

/// The minor key of these dark columns, if their major key is the highest that the cut admits. Their
/// cells then count towards the balance, on rows with that major key.
pub fn minor_key(cut: Cut, columns: ByParity<u32>) -> Option<u16> {
    let (major, minor) = cut.keys.major_and_minor(columns);
    (major == cut.top_key(columns.even)).then_some(minor)
}

/// For rows and columns that have one major key, and these minor keys.
pub fn factor(major: u16, of_rows: u16, of_columns: u16) -> u64 {
    hash([major, of_rows, of_columns]).wrapping_sub(hash([major, of_columns, of_rows]))
}

/// Checkpoints hang on this.
fn hash([major, first, second]: [u16; 3]) -> u64 {
    mix(u64::from(major) << 32 | u64::from(first) << 16 | u64::from(second))
}
