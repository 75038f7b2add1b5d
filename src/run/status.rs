//! How far a checkpoint has come, and who did the work.

use std::collections::BTreeMap;

use serde::Serialize;

use super::deal::Deal;
use crate::checkpoint::{Balance, Checkpoint};
use crate::engine::Engine;
use crate::error::Result;

/// How far a checkpoint has come.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The size of the board.
    pub n: u32,
    /// The engine that counts.
    pub engine: Engine,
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
    /// The tasks whose records an audit has confirmed.
    pub tasks_audited: u64,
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
    /// The time that the rest of its shard would take at its pace.
    pub seconds_left: Option<f64>,
}

impl Checkpoint {
    /// Share done, time spent and time left, by shard and host.
    pub fn status(&self) -> Result<Status> {
        let (plan, entries) = (&self.subject.plan, self.ledger.settled()?);
        let mut of_process = vec![(0, 0.0, 0.0); self.ledger.processes.len()];
        for entry in entries {
            let (tasks, cpu_seconds, cost) = &mut of_process[entry.process as usize];
            (*tasks, *cpu_seconds, *cost) =
                (*tasks + 1, *cpu_seconds + entry.cpu_seconds, *cost + plan.cost(entry.task));
        }
        let mut workers: BTreeMap<(u32, u32, &str), (WorkerStatus, f64)> = BTreeMap::new();
        let processes = self.ledger.processes.iter().zip(&of_process);
        for (process, (tasks, cpu_seconds, cost)) in
            processes.filter(|(process, _)| process.header.audit.is_none())
        {
            let header = &process.header;
            let (worker, cost_done) =
                workers.entry((header.shards, header.shard, &header.host)).or_default();
            (worker.shard, worker.shards, worker.host) =
                (header.shard, header.shards, header.host.clone());
            if !worker.simd.contains(&header.simd) {
                worker.simd.push(header.simd.clone());
            }
            worker.threads = worker.threads.max(header.threads);
            worker.tasks_done += tasks;
            worker.cpu_seconds += cpu_seconds;
            worker.wall_seconds += process.wall_seconds;
            *cost_done += cost;
        }
        let mut costs_by_shards: BTreeMap<u32, Vec<Costs>> = BTreeMap::new();
        let workers = workers.into_values().map(|(worker, cost_done)| {
            let costs =
                costs_by_shards.entry(worker.shards).or_insert_with(|| self.costs(worker.shards));
            let costs = costs[worker.shard as usize];
            WorkerStatus {
                share_done: costs.share_done(),
                seconds_left: costs.time_left(worker.wall_seconds, cost_done),
                ..worker
            }
        });
        let workers = workers.collect();
        // Any one deal covers every task.
        let mut whole = Costs::default();
        for costs in costs_by_shards.values().take(1).flatten() {
            whole.done += costs.done;
            whole.left += costs.left;
        }
        let cpu_seconds = of_process.iter().fold(0.0, |sum, process| sum + process.1);
        Ok(Status {
            n: self.n(),
            engine: self.engine(),
            tasks_done: entries.len() as u64,
            tasks_total: plan.tasks(),
            share_done: whole.share_done(),
            cpu_seconds,
            cpu_seconds_left: whole.time_left(cpu_seconds, whole.done),
            balance: self.balance()?,
            tasks_audited: self
                .ledger
                .by_task()
                .filter(|entries| self.ledger.confirmations(entries).next().is_some())
                .count() as u64,
            workers,
        })
    }

    fn costs(&self, shards: u32) -> Vec<Costs> {
        let plan = &self.subject.plan;
        let (deal, mut costs) = (Deal::new(plan, shards), vec![Costs::default(); shards as usize]);
        let mut recorded = self.ledger.by_task().map(|entries| entries[0].task).peekable();
        for task in 0..plan.tasks() {
            let costs = &mut costs[deal.shard_of(task) as usize];
            match recorded.next_if_eq(&task) {
                Some(_) => costs.done += plan.cost(task),
                None => costs.left += plan.cost(task),
            }
        }
        costs
    }
}

#[derive(Clone, Copy, Default)]
struct Costs {
    done: f64,
    left: f64,
}

impl Costs {
    fn share_done(self) -> f64 {
        if self.left == 0.0 { 1.0 } else { self.done / (self.done + self.left) }
    }

    /// At a pace of `cost` in `seconds`.
    fn time_left(self, seconds: f64, cost: f64) -> Option<f64> {
        if self.left == 0.0 { Some(0.0) } else { (cost > 0.0).then(|| self.left * seconds / cost) }
    }
}
