//! A running task's only tie to the outside: cancellation in, progress and CPU time out.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[cfg(not(windows))]
use cpu_time::ThreadTime;
// There the thread's clock ticks every 16 ms, which is longer than many subtasks.
#[cfg(windows)]
use std::time::Instant as ThreadTime;

use super::cancel::Cancel;
use crate::error::Result;

/// The stages of a task. The subtasks of one stage run in parallel, after the stage before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Setup,
    /// The parity engine finds the shapes of a tile, and then each method plans its work on them.
    Shapes,
    Plans,
    Search,
    /// The parity engine's tables of the second colour, which wait for those of the first.
    Products,
}

/// Hears of a task's work as it happens.
pub trait Observer: Sync {
    /// Another `share` of the task is done.
    fn advanced(&self, _share: f64) {}

    /// One thread ran a subtask that cannot be split.
    fn worked(&self, _stage: Stage, _cpu: Duration) {}
}

impl Observer for () {}

pub struct Watch<'a> {
    cancel: &'a Cancel,
    observer: &'a dyn Observer,
    cpu_nanos: AtomicU64,
}

impl<'a> Watch<'a> {
    pub fn new(cancel: &'a Cancel, observer: &'a dyn Observer) -> Self {
        Self { cancel, observer, cpu_nanos: Default::default() }
    }

    pub fn check(&self) -> Result<()> {
        self.cancel.check()
    }

    pub fn cancel(&self) -> &Cancel {
        self.cancel
    }

    pub fn advance(&self, share: f64) {
        self.observer.advanced(share);
    }

    /// Runs a subtask of the task and charges its CPU time; a subtask within a subtask is charged once.
    /// A subtask must not wait for rayon, or it would be charged for whatever its thread steals.
    /// If it panics, the other threads are told to stop.
    pub fn work<R>(&self, stage: Stage, subtask: impl FnOnce() -> R) -> R {
        thread_local!(static WORKING: Cell<bool> = const { Cell::new(false) });
        if WORKING.replace(true) {
            return subtask();
        }
        let start = ThreadTime::now();
        let result = catch_unwind(AssertUnwindSafe(subtask));
        WORKING.set(false);
        let result = result.unwrap_or_else(|panic| {
            self.cancel.cancel();
            resume_unwind(panic)
        });
        let cpu = start.elapsed();
        self.cpu_nanos.fetch_add(cpu.as_nanos() as u64, Relaxed);
        self.observer.worked(stage, cpu);
        result
    }

    pub fn cpu(&self) -> Duration {
        Duration::from_nanos(self.cpu_nanos.load(Relaxed))
    }
}

/// The result of some `work`, and the sum of the shares that it reports.
#[cfg(test)]
pub fn with_progress<R>(work: impl FnOnce(&Watch) -> R) -> (R, f64) {
    struct Sum(std::sync::Mutex<f64>);
    impl Observer for Sum {
        fn advanced(&self, share: f64) {
            *self.0.lock().unwrap() += share;
        }
    }
    let sum = Sum(0.0.into());
    let result = work(&Watch::new(&Cancel::new(), &sum));
    (result, sum.0.into_inner().unwrap())
}
