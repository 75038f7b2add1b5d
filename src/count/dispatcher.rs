//! Hands a count's tasks out in parts, and writes the records that come back into its checkpoint. Whoever
//! uses it carries the parts to the workers.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::count::Count;
use super::workload::Workload;
use crate::checkpoint::{Copier, Entry, Header, Loading};
use crate::engine::plan::Plan;
use crate::engine::scheme::Scheme;
use crate::error::{Error, Result};
use crate::evidence::{BalanceBook, weigh};
use crate::task_set::TaskSet;

/// A part should take about this long: enough to repay its journey, and little to lose.
const PART_SECONDS: f64 = 2.0;

/// The tasks of one count that are still to be handed out or to come back.
pub struct Dispatcher {
    scheme: Scheme,
    plan: Plan,
    copier: Copier,
    book: BalanceBook,
    /// The tasks that no part has.
    waiting: VecDeque<u64>,
    waiting_cost: f64,
    workload: Workload,
    /// The cost and the CPU time of the records that have come back.
    timed_cost: f64,
    timed_seconds: f64,
}

impl Dispatcher {
    /// It refuses what the count would, and writes nothing yet.
    pub fn new(request: &Count) -> Result<Self> {
        request.scheme_for(None)?;
        let folder: PathBuf = request.checkpoint.clone().ok_or_else(|| {
            Error::Invalid("parts need a checkpoint folder to record their tasks in".into())
        })?;
        let Loading { ledger, subject, .. } = request.read_checkpoint(&request.options.cancel)?;
        let (scheme, plan) = request.subject(subject)?;
        let weighing = weigh(&ledger, scheme, &plan, Some(folder.display().to_string()));
        weighing.verdict()?.check_lines()?;
        let workload = Workload::new(&weighing, request)?;
        let waiting: VecDeque<u64> = workload.pending().collect();
        let waiting_cost = waiting.iter().map(|&task| plan.cost(task)).sum();
        let book = weighing.book;
        Ok(Self {
            scheme,
            plan,
            copier: Copier::for_records(&folder),
            book,
            waiting,
            waiting_cost,
            workload,
            timed_cost: 0.0,
            timed_seconds: 0.0,
        })
    }

    /// The size of the board and the full name of the scheme, which are all that a worker needs.
    pub fn subject(&self) -> (u32, String) {
        (self.scheme.n(), self.scheme.name())
    }

    /// The recorded tasks, and all that are wanted.
    pub fn tasks(&self) -> (u64, u64) {
        (self.workload.finished().tasks, self.workload.tasks)
    }

    /// By cost, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        self.workload.share_after(self.timed_cost)
    }

    /// The next part, for a worker with so many `threads`. It is empty if no task is waiting. Parts shrink
    /// towards the end, so that the `parts_at_once` finish together.
    pub fn next_part(&mut self, threads: usize, parts_at_once: usize) -> Vec<u64> {
        // Until a record has come back, nobody knows how long a task takes.
        let pace = self.timed_cost / self.timed_seconds.max(1e-6);
        let by_time = f64::min(PART_SECONDS * pace, 4.0 * self.timed_cost) * threads as f64;
        let wanted_cost = by_time.min(self.waiting_cost / (2 * parts_at_once) as f64);
        let mut tasks = Vec::new();
        let mut cost = 0.0;
        while (cost < wanted_cost || tasks.len() < threads)
            && let Some(task) = self.waiting.pop_front()
        {
            cost += self.plan.cost(task);
            tasks.push(task);
        }
        self.waiting_cost -= cost;
        tasks
    }

    /// Saves the records that came back for a `part`, and returns the tasks that they lack. A balance that
    /// then fails is an error.
    pub fn take(&mut self, part: &[u64], records: &str) -> Result<Vec<u64>> {
        let part = TaskSet::new(part.iter().map(|&task| task..=task));
        let Loading { ledger, subject, .. } =
            Loading::of_text(Path::new("a worker's records"), records)?;
        if let Some(subject) = &subject {
            subject.require(self.scheme, "this count")?;
        }
        let records = &ledger.records;
        let is_each_once = records.windows(2).all(|pair| pair[0].task < pair[1].task);
        if !is_each_once || !records.iter().all(|record| part.contains(record.task)) {
            return Err(Error::Check(format!("a worker sent other records than those of {part}")));
        }
        let header = |record: &Entry| Header { contributor: None, ..ledger.header(record).clone() };
        self.copier.copy(&ledger, records, &header, &|_| false)?;
        for record in records {
            self.book.enter(record.task, record.balance, &ledger.header(record).origin());
            self.workload.add(record.count)?;
            self.timed_cost += self.plan.cost(record.task);
            self.timed_seconds += record.cpu_seconds;
        }
        if records.iter().any(|record| self.book.fails_at(record.task)) {
            return Err(Error::Balance(self.book.failure().unwrap_or_default()));
        }
        let is_missing = |task: &u64| records.binary_search_by_key(task, |it| it.task).is_err();
        Ok(part.iter().filter(is_missing).collect())
    }
}
