//! What one process has to do.

use std::sync::Mutex;
use std::time::Duration;

use crate::engine::shard::Shard;
use crate::error::{self, Result};
use crate::evidence::Weighing;
use crate::run::deal::Deal;
use crate::run::progress::Progress;
use crate::run::runner::lock;

/// The tasks that are finished.
#[derive(Clone, Copy, Default)]
pub struct Finished {
    pub tasks: u64,
    pub sum: u128,
}

impl Finished {
    fn add(&mut self, count: u128) -> Result<()> {
        self.sum = error::add(self.sum, count)?;
        self.tasks += 1;
        Ok(())
    }
}

/// A shard's tasks, less those that a checkpoint has.
pub struct Workload {
    deal: Deal,
    pub shard: Shard,
    /// All recorded tasks, in order.
    recorded: Vec<u64>,
    pub tasks: u64,
    pub cost: f64,
    pub resumed: Progress,
    finished: Mutex<Finished>,
}

impl Workload {
    pub fn new(weighing: &Weighing, shard: Shard) -> Result<Self> {
        let Weighing { plan, ledger, .. } = weighing;
        let deal = Deal::new(plan, shard.of);
        let ours = |task: u64| deal.shard_of(task) == shard.index;
        let (tasks, cost) = match shard {
            Shard::WHOLE => (plan.tasks(), plan.total_cost()),
            _ => (0..plan.tasks())
                .filter(|&task| ours(task))
                .fold((0, 0.0), |(tasks, cost), task| (tasks + 1, cost + plan.cost(task))),
        };
        let mut finished = Finished::default();
        let mut share = 0.0;
        for task in weighing.tasks().filter(|task| ours(task.number())) {
            finished.add(task.counted().count)?;
            share = f64::min(share + plan.cost(task.number()) / cost, 1.0);
        }
        let earlier = ledger.counters().filter(|process| {
            shard == Shard::WHOLE
                || [process.header.shard, process.header.shards] == [shard.index, shard.of]
        });
        let earlier =
            Duration::try_from_secs_f64(earlier.map(|process| process.wall_seconds).sum())
                .unwrap_or_default();
        let resumed = Progress { share, resumed_share: share, earlier, ..Progress::default() };
        Ok(Self {
            recorded: weighing.tasks().map(|task| task.number()).collect(),
            deal,
            shard,
            tasks,
            cost,
            resumed,
            finished: Mutex::new(finished),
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
        lock(&self.finished).add(count)
    }

    pub fn finished(&self) -> Finished {
        *lock(&self.finished)
    }

    pub fn is_finished(&self) -> bool {
        self.finished().tasks == self.tasks
    }
}
