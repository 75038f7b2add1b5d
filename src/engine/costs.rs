//! What a plan's tasks cost.

use std::ops::Range;

/// The tasks of a plan, in *blocks* of neighbours that each cost the same. A cost is a rough CPU time, in
/// any unit. Shards are dealt by it, so it is as frozen as the numbering of the tasks.
#[derive(Default)]
pub struct Costs {
    blocks: Vec<(Range<u64>, f64)>,
    total: f64,
}

impl Costs {
    /// Appends a block.
    pub fn push(&mut self, tasks: u64, cost_of_each: f64) {
        let first = self.tasks();
        self.blocks.push((first..first + tasks, cost_of_each));
        self.total += cost_of_each * tasks as f64;
    }

    pub fn tasks(&self) -> u64 {
        self.blocks.last().map_or(0, |(tasks, _)| tasks.end)
    }

    /// The number of a task's block, and all the tasks of that.
    pub fn block_of(&self, task: u64) -> (usize, Range<u64>) {
        let block = self.blocks.partition_point(|(tasks, _)| tasks.end <= task);
        (block, self.blocks[block].0.clone())
    }

    pub fn of(&self, task: u64) -> f64 {
        self.blocks[self.block_of(task).0].1
    }

    pub fn total(&self) -> f64 {
        self.total
    }

    /// The task that holds this share of the total cost, counting from task 0.
    pub fn task_at_share(&self, share: f64) -> u64 {
        let mut cost = share * self.total;
        let mut last = 0;
        for (tasks, cost_of_each) in self.blocks.iter().filter(|block| block.1 > 0.0) {
            let task = tasks.start + (cost / cost_of_each) as u64;
            if task < tasks.end {
                return task;
            }
            cost -= cost_of_each * (tasks.end - tasks.start) as f64;
            last = tasks.end.saturating_sub(1);
        }
        last
    }
}
