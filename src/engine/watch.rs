//! A running task's only tie to the outside: cancellation in, progress and CPU time out.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::error::{Error, Result};

/// Stops a count from another thread or a signal handler. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<AtomicBool>>,
}

impl Cancel {
    /// A handle that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every count that holds this handle to stop.
    pub fn cancel(&self) {
        self.flag.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.load(Relaxed))
    }

    /// A handle that follows this one, and that can be cancelled without affecting it.
    pub(crate) fn child(&self) -> Self {
        Self { flag: Arc::default(), parent: Some(Arc::clone(&self.flag)) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Stopped) } else { Ok(()) }
    }
}

/// Wraps a flag that something else sets, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, parent: None }
    }
}

/// The stages of a task. The pieces of one stage run in parallel, after the stage before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Setup,
    Lists,
    Search,
    /// The parity engine's light tables, which wait for the dark ones.
    Products,
}

/// Hears of a task's work as it happens.
pub trait Observer: Sync {
    /// Another `share` of the task is done.
    fn advanced(&self, _share: f64) {}

    /// One thread ran a piece that cannot be split.
    fn worked(&self, _stage: Stage, _cpu: Duration) {}
}

impl Observer for () {}

pub struct Watch<'a> {
    cancel: &'a Cancel,
    observer: &'a dyn Observer,
    cpu_nanos: [AtomicU64; 4],
}

impl<'a> Watch<'a> {
    pub fn new(cancel: &'a Cancel, observer: &'a dyn Observer) -> Self {
        Self { cancel, observer, cpu_nanos: Default::default() }
    }

    pub fn check(&self) -> Result<()> {
        self.cancel.check()
    }

    pub fn advance(&self, share: f64) {
        self.observer.advanced(share);
    }

    /// Runs a piece of the task and charges its CPU time; a piece within a piece is charged once.
    /// A piece must not wait for rayon, or it would be charged for whatever its thread steals.
    pub fn work<R>(&self, stage: Stage, piece: impl FnOnce() -> R) -> R {
        thread_local!(static WORKING: Cell<bool> = const { Cell::new(false) });
        if WORKING.replace(true) {
            return piece();
        }
        let start = ThreadTime::now();
        let result = piece();
        WORKING.set(false);
        let cpu = start.elapsed();
        self.cpu_nanos[stage as usize].fetch_add(cpu.as_nanos() as u64, Relaxed);
        self.observer.worked(stage, cpu);
        result
    }

    pub fn cpu(&self) -> Duration {
        Duration::from_nanos(self.cpu_nanos.iter().map(|nanos| nanos.load(Relaxed)).sum())
    }

    pub fn cpu_in(&self, stage: Stage) -> Duration {
        Duration::from_nanos(self.cpu_nanos[stage as usize].load(Relaxed))
    }
}
