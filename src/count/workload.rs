//! What one process has to do.

use std::sync::Mutex;
use std::time::Duration;

use super::count::Count;
use crate::checkpoint::Header;
use crate::engine::plan::Plan;
use crate::engine::shard::Shard;
use crate::error::{self, Error, Result};
use crate::evidence::Weighing;
use crate::run::deal::Deal;
use crate::run::progress::Progress;
use crate::run::runner::lock;
use crate::task_set::TaskSet;

/// The tasks that are finished.
#[derive(Clone, Copy, Default)]
pub struct FinishedTasks {
    pub tasks: u64,
    pub sum: u128,
}

impl FinishedTasks {
    fn add(&mut self, count: u128) -> Result<()> {
        self.sum = error::add(self.sum, count)?;
        self.tasks += 1;
        Ok(())
    }
}

/// The tasks that a request is for, less those that a checkpoint has.
pub struct Workload {
    pub shard: Shard,
    /// All the request's tasks.
    pub ours: TaskSet,
    /// All recorded tasks, in order.
    recorded: Vec<u64>,
    pub tasks: u64,
    cost: f64,
    pub resumed: Progress,
    finished: Mutex<FinishedTasks>,
}

impl Workload {
    pub fn new(weighing: &Weighing, request: &Count) -> Result<Self> {
        let Weighing { plan, ledger, .. } = weighing;
        let shard = request.shard.unwrap_or(Shard::WHOLE);
        let ours = tasks_of(request, plan)?;
        let (tasks, cost) = match request.is_partial() {
            false => (plan.tasks(), plan.total_cost()),
            true => (ours.iter().count() as u64, ours.iter().map(|task| plan.cost(task)).sum()),
        };
        let mut finished = FinishedTasks::default();
        let mut share = 0.0;
        for task in weighing.tasks().filter(|task| ours.contains(task.number())) {
            finished.add(task.counted().count)?;
            share = f64::min(share + plan.cost(task.number()) / cost, 1.0);
        }
        let had_our_tasks = |header: &Header| match request.tasks {
            Some(_) => header.chosen_tasks == Some(tasks),
            None => {
                shard == Shard::WHOLE || [header.shard, header.shards] == [shard.index, shard.of]
            }
        };
        let earlier = ledger.counters().filter(|process| had_our_tasks(&process.header));
        let earlier = Duration::try_from_secs_f64(earlier.map(|it| it.wall_seconds).sum());
        let earlier = earlier.unwrap_or_default();
        Ok(Self {
            shard,
            ours,
            recorded: weighing.tasks().map(|task| task.number()).collect(),
            tasks,
            cost,
            resumed: Progress { share, resumed_share: share, earlier, ..Progress::default() },
            finished: Mutex::new(finished),
        })
    }

    /// The tasks that the checkpoint lacked at the start, in order.
    pub fn pending(&self) -> impl Iterator<Item = u64> + Send + '_ {
        self.ours.iter().filter(|task| self.recorded.binary_search(task).is_err())
    }

    /// The share that is done, once this process has done so much `cost`.
    pub fn share_after(&self, cost: f64) -> f64 {
        (self.resumed.share + cost / self.cost.max(f64::MIN_POSITIVE)).min(1.0)
    }

    /// Notes a finished task.
    pub fn add(&self, count: u128) -> Result<()> {
        lock(&self.finished).add(count)
    }

    pub fn finished(&self) -> FinishedTasks {
        *lock(&self.finished)
    }

    pub fn is_finished(&self) -> bool {
        self.finished().tasks == self.tasks
    }
}

fn tasks_of(request: &Count, plan: &Plan) -> Result<TaskSet> {
    let all = plan.tasks();
    match (&request.tasks, request.shard) {
        (Some(tasks), _) => match tasks.last().filter(|&last| last >= all) {
            Some(task) => Err(Error::Invalid(format!(
                "there is no task {task}: this count has {all} tasks, from 0"
            ))),
            None => Ok(tasks.clone()),
        },
        (None, Some(shard)) => {
            let deal = Deal::new(plan, shard.of);
            Ok(TaskSet::of_sorted((0..all).filter(|&task| deal.shard_of(task) == shard.index)))
        }
        (None, None) => Ok(TaskSet::new(all.checked_sub(1).map(|last| 0..=last))),
    }
}
