//! Numbers as messages spell them.

use std::fmt::Display;

use crate::task_set::TaskSet;

/// A number and its noun, such as "1 task" or "2 tasks".
pub fn plural(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Increasing numbers as `sbatch --array` and `queens audit --task` take them.
pub fn ranges(numbers: impl Iterator<Item = u64>) -> String {
    TaskSet::of_sorted(numbers).to_string()
}
