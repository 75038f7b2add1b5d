//! What one process has to do.

use std::sync::Mutex;
use std::time::Duration;

use super::deal::Deal;
use super::progress::Progress;
use super::runner::lock;
use crate::checkpoint::Ledger;
use crate::engine::plan::Plan;
use crate::engine::shard::Shard;
use crate::error::{self, Result};

/// A shard's tasks, less those that a checkpoint has.
pub struct Workload {
    deal: Deal,
    pub shard: Shard,
    /// All recorded tasks, in order.
    recorded: Vec<u64>,
    pub tasks: u64,
    pub cost: f64,
    pub resumed: Progress,
    /// The number and the sum of the finished tasks.
    pub finished: Mutex<(u64, u128)>,
}

impl Workload {
    pub fn new(plan: &Plan, shard: Shard, ledger: &Ledger) -> Result<Self> {
        let deal = Deal::new(plan, shard.of);
        let ours = |task: u64| deal.shard_of(task) == shard.index;
        let (tasks, cost) = match shard {
            Shard::WHOLE => (plan.tasks(), plan.total_cost()),
            _ => (0..plan.tasks())
                .filter(|&task| ours(task))
                .fold((0, 0.0), |(tasks, cost), task| (tasks + 1, cost + plan.cost(task))),
        };
        let entries = ledger.settled()?;
        let done = || entries.iter().filter(|entry| ours(entry.task));
        let share = done().fold(0.0, |share, entry| share + plan.cost(entry.task) / cost).min(1.0);
        let earlier = ledger.counters().filter(|process| {
            shard == Shard::WHOLE
                || [process.header.shard, process.header.shards] == [shard.index, shard.of]
        });
        let earlier =
            Duration::try_from_secs_f64(earlier.map(|process| process.wall_seconds).sum())
                .unwrap_or_default();
        let finished = Mutex::new((done().count() as u64, Ledger::sum(done())?));
        let resumed = Progress { share, resumed_share: share, earlier, elapsed: Duration::ZERO };
        Ok(Self {
            recorded: entries.iter().map(|entry| entry.task).collect(),
            deal,
            shard,
            tasks,
            cost,
            resumed,
            finished,
        })
    }

    pub fn has(&self, task: u64) -> bool {
        self.deal.shard_of(task) == self.shard.index
    }

    pub fn is_pending(&self, task: u64) -> bool {
        self.has(task) && self.recorded.binary_search(&task).is_err()
    }

    /// Notes a finished task.
    pub fn add(&self, count: u128) -> Result<()> {
        let mut finished = lock(&self.finished);
        *finished = (finished.0 + 1, error::add(finished.1, count)?);
        Ok(())
    }

    pub fn is_finished(&self) -> bool {
        lock(&self.finished).0 == self.tasks
    }
}
