//! Does recorded tasks again by an independent method.

use std::sync::Mutex;
use std::time::Instant;

use super::callback::Callback;
use super::pool::{check_threads, new_pool};
use super::progress::Progress;
use super::records::Checkpoint;
use super::runner::{Runner, lock};
use crate::checkpoint::Entry;
use crate::engine::watch::Cancel;
use crate::error::{Error, Result};

/// Does recorded tasks again, by a method that shares no search with the engine's.
///
/// ```
/// use queens::{Audit, Checkpoint, Count};
///
/// let folder = tempfile::tempdir().unwrap();
/// Count::new(12).checkpoint(folder.path()).run()?;
/// let report = Audit::sample(3, 7).run(&Checkpoint::open(&[folder.path()])?)?;
/// assert_eq!((report.tasks.len(), report.differences.len()), (3, 0));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Audit {
    size: usize,
    seed: u64,
    threads: Option<usize>,
    cancel: Cancel,
    on_progress: Callback<Progress>,
}

/// What an audit found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AuditReport {
    /// The tasks that were done again, in order.
    pub tasks: Vec<u64>,
    /// The records that they contradict.
    pub differences: Vec<Difference>,
    /// False if the audit was cancelled first.
    pub finished: bool,
}

/// A record that an audit contradicts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The task's number.
    pub task: u64,
    /// The count in the record.
    pub recorded: u128,
    /// The count by the independent method.
    pub recounted: u128,
    /// The record's file and line.
    pub source: String,
}

impl Audit {
    /// Every recorded task.
    pub fn all() -> Self {
        Self::sample(usize::MAX, 0)
    }

    /// `size` recorded tasks chosen by `seed`, and any that has two counts.
    pub fn sample(size: usize, seed: u64) -> Self {
        Self { size, seed, threads: None, cancel: Cancel::new(), on_progress: Callback::default() }
    }

    /// As [`Count::threads`](crate::Count::threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// As [`Count::cancel_with`](crate::Count::cancel_with).
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Is called from another thread, about ten times a second.
    pub fn on_progress(self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Callback::new(callback), ..self }
    }

    /// Audits. Having no task to check is an error, unless the count has none.
    pub fn run(&self, checkpoint: &Checkpoint) -> Result<AuditReport> {
        let (ledger, plan, start) = (&checkpoint.ledger, &*checkpoint.subject.plan, Instant::now());
        let mut recorded: Vec<&[Entry]> = ledger.by_task().collect();
        fastrand::Rng::with_seed(self.seed).shuffle(&mut recorded);
        let wanted = |&(place, entries): &(usize, &[Entry])| place < self.size || entries.len() > 1;
        let mut chosen: Vec<&[Entry]> =
            recorded.into_iter().enumerate().filter(wanted).map(|(_, entries)| entries).collect();
        if chosen.is_empty() && plan.tasks() > 0 {
            return Err(Error::Checkpoint(
                "there is no recorded task to audit: count some first".into(),
            ));
        }
        chosen.sort_by_key(|entries| entries[0].task);

        let report = Mutex::new(AuditReport::default());
        let finish = |task: u64, recounted: u128, _| {
            let entries = chosen[chosen.partition_point(|entries| entries[0].task < task)];
            let difference = |entry: &Entry| Difference {
                task,
                recorded: entry.count,
                recounted,
                source: ledger.source(entry),
            };
            let mut report = lock(&report);
            report.tasks.push(task);
            report
                .differences
                .extend(entries.iter().filter(|entry| entry.count != recounted).map(difference));
            Ok(())
        };
        let runner = Runner {
            plan,
            at_once: usize::MAX,
            stop: &self.cancel.child(),
            count: &|task, watch| plan.recount(task, watch),
            finish: &finish,
        };
        let mut tasks = chosen.iter().map(|entries| entries[0].task);
        let cost: f64 = tasks.clone().map(|task| plan.cost(task)).sum();
        let tick = |done: f64| {
            let share = (done / cost).min(1.0);
            self.on_progress.call(&Progress {
                share,
                elapsed: start.elapsed(),
                ..Progress::default()
            });
            Ok(())
        };
        new_pool(check_threads(self.threads)?)?.install(|| runner.run(&mut tasks, tick))?;

        let mut report = std::mem::take(&mut *lock(&report));
        report.tasks.sort_unstable();
        report.differences.sort_by_key(|difference| difference.task);
        report.finished = report.tasks.len() == chosen.len();
        Ok(report)
    }
}
