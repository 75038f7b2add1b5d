//! How far a checkpoint has come, and who did the work.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Serialize;

use super::balance_book::Balance;
use super::caveats::Caveats;
use super::contributors::{ContributorStatus, contributors, likely_end, write_time};
use super::task_evidence::{TaskEvidence, TaskState};
use super::weighing::Weighing;
use crate::checkpoint::Checkpoint;
use crate::engine::Engine;
use crate::error::Result;
use crate::run::deal::Deal;

/// How far a checkpoint has come.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The size of the board.
    pub n: u32,
    /// The engine that counts.
    pub engine: Engine,
    /// How its tasks are numbered.
    pub scheme: String,
    /// Finished tasks, each counted once.
    pub tasks_done: u64,
    /// All tasks.
    pub tasks_total: u64,
    /// The share of the cost that is done, from 0 to 1.
    pub share_done: f64,
    /// The CPU time of the finished tasks.
    pub cpu_seconds: f64,
    /// The CPU time still needed at that pace, once there is a pace.
    pub cpu_seconds_left: Option<f64>,
    /// What the balance says so far.
    pub balance: Balance,
    /// The tasks that an audit confirms, and none contradicts.
    pub tasks_audited: u64,
    /// Where the evidence is weaker than usual.
    #[serde(flatten)]
    pub caveats: Caveats,
    /// Each contributor, and each host whose records name none.
    pub contributors: Vec<ContributorStatus>,
    /// The shards of the latest count that have tasks missing, and that no process has begun.
    pub shards_not_begun: Vec<u32>,
    /// When the count will end, if all who are not quiet go on at their pace. JSON has it in RFC 3339.
    #[serde(serialize_with = "write_time")]
    pub likely_end: Option<SystemTime>,
    /// Each shard on each host that has run.
    pub workers: Vec<WorkerStatus>,
}

/// The processes that counted one shard on one host.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct WorkerStatus {
    /// The shard's number, from 0.
    pub shard: u32,
    /// How many shards it is one of.
    pub shards: u32,
    /// The host's name.
    pub host: String,
    /// The instruction sets that it ran on.
    pub simd: Vec<String>,
    /// The most threads that it had.
    pub threads: usize,
    /// The tasks that it finished.
    pub tasks_done: u64,
    /// Their CPU time.
    pub cpu_seconds: f64,
    /// The time of its processes, each up to its last task.
    pub wall_seconds: f64,
    /// The share of its shard that is done, by any host.
    pub share_done: f64,
    /// The time that the rest of its shard would take at its pace, less any time that it was suspended.
    pub seconds_left: Option<f64>,
}

impl Checkpoint {
    /// Share done, time spent and time left, by shard and host.
    pub fn status(&self) -> Result<Status> {
        let weighing = self.weigh();
        weighing.check_records()?;
        let plan = weighing.plan;
        let mut work_of_process = vec![Work::default(); self.ledger.processes.len()];
        for record in weighing.tasks().map(|task| &task.records[0]) {
            let work = &mut work_of_process[record.process as usize];
            work.tasks += 1;
            work.cpu_seconds += record.cpu_seconds;
            work.cost += plan.cost(record.task);
        }
        let mut workers: BTreeMap<(u32, u32, &str), (WorkerStatus, f64, f64)> = BTreeMap::new();
        let processes = self.ledger.processes.iter().zip(&work_of_process);
        for (process, work) in processes.filter(|(process, _)| process.header.audit.is_none()) {
            let header = &process.header;
            let (worker, awake_seconds, cost_done) =
                workers.entry((header.shards, header.shard, &header.host)).or_default();
            worker.shard = header.shard;
            worker.shards = header.shards;
            worker.host = header.host.clone();
            if !worker.simd.contains(&header.simd) {
                worker.simd.push(header.simd.clone());
            }
            worker.threads = worker.threads.max(header.threads);
            worker.tasks_done += work.tasks;
            worker.cpu_seconds += work.cpu_seconds;
            worker.wall_seconds += process.wall_seconds;
            *awake_seconds += process.awake_seconds();
            *cost_done += work.cost;
        }
        let mut costs_by_shards: BTreeMap<u32, Vec<ShardCost>> = BTreeMap::new();
        let workers = workers.into_values().map(|(worker, awake_seconds, cost_done)| {
            let shards = worker.shards;
            let costs = costs_by_shards.entry(shards).or_insert_with(|| costs(&weighing, shards));
            let costs = costs[worker.shard as usize];
            WorkerStatus {
                share_done: costs.share_done(),
                seconds_left: costs.time_left(awake_seconds, cost_done),
                ..worker
            }
        });
        let workers: Vec<WorkerStatus> = workers.collect();
        let shards = self.shards();
        let mut not_begun = costs_by_shards.get(&shards).cloned().unwrap_or_default();
        for worker in workers.iter().filter(|worker| worker.shards == shards) {
            not_begun[worker.shard as usize].left = 0.0;
        }
        let shards_not_begun = (0..).zip(not_begun).filter(|(_, costs)| costs.left > 0.0);
        let now = SystemTime::now();
        let contributors = contributors(&weighing, now);
        // Any one deal covers every task.
        let mut whole = ShardCost::default();
        for costs in costs_by_shards.values().take(1).flatten() {
            whole.done += costs.done;
            whole.left += costs.left;
        }
        let cpu_seconds = work_of_process.iter().fold(0.0, |sum, work| sum + work.cpu_seconds);
        Ok(Status {
            n: self.n(),
            engine: self.engine(),
            scheme: weighing.scheme.name(),
            tasks_done: weighing.tasks().count() as u64,
            tasks_total: plan.tasks(),
            share_done: whole.share_done(),
            cpu_seconds,
            cpu_seconds_left: whole.time_left(cpu_seconds, whole.done),
            balance: weighing.book.balance(),
            tasks_audited: weighing.tasks_in(TaskState::Confirmed).count() as u64,
            caveats: weighing.caveats,
            likely_end: likely_end(&contributors, 1.0 - whole.share_done(), now),
            contributors,
            shards_not_begun: shards_not_begun.map(|(shard, _)| shard).collect(),
            workers,
        })
    }
}

/// The tasks that one process was the first to record.
#[derive(Clone, Copy, Default)]
struct Work {
    tasks: u64,
    cpu_seconds: f64,
    cost: f64,
}

/// Those of each shard.
pub fn costs(weighing: &Weighing, shards: u32) -> Vec<ShardCost> {
    let plan = weighing.plan;
    let deal = Deal::new(plan, shards);
    let mut costs = vec![ShardCost::default(); shards as usize];
    let mut recorded = weighing.tasks().map(TaskEvidence::number).peekable();
    for task in 0..plan.tasks() {
        let costs = &mut costs[deal.shard_of(task) as usize];
        match recorded.next_if_eq(&task) {
            Some(_) => costs.done += plan.cost(task),
            None => costs.left += plan.cost(task),
        }
    }
    costs
}

#[derive(Clone, Copy, Default)]
pub struct ShardCost {
    done: f64,
    pub left: f64,
}

impl ShardCost {
    fn share_done(self) -> f64 {
        if self.left == 0.0 { 1.0 } else { self.done / (self.done + self.left) }
    }

    /// At a pace of `cost` in `seconds`.
    fn time_left(self, seconds: f64, cost: f64) -> Option<f64> {
        if self.left == 0.0 { Some(0.0) } else { (cost > 0.0).then(|| self.left * seconds / cost) }
    }
}
