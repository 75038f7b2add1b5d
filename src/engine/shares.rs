//! Finds a task by its place in the total cost.

use std::ops::Range;

/// The task that holds this much `cost`, counting from the first. `stretches` has ranges of tasks, each
/// with the cost of one of them.
pub fn task_at(mut cost: f64, stretches: impl Iterator<Item = (Range<u64>, f64)>) -> u64 {
    let mut last = 0;
    for (tasks, cost_of_each) in stretches {
        let task = tasks.start + (cost / cost_of_each) as u64;
        if task < tasks.end {
            return task;
        }
        cost -= cost_of_each * (tasks.end - tasks.start) as f64;
        last = tasks.end.saturating_sub(1);
    }
    last
}
