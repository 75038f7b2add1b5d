//! Spreads numbered tasks over a work-stealing pool. It is the same for every engine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::engine::Plan;
use crate::engine::watch::{Cancel, Observer, Watch};
use crate::error::{Error, Result};

const TICK: Duration = Duration::from_millis(100);

pub struct Runner<'a> {
    pub plan: &'a dyn Plan,
    pub at_once: usize,
    /// The runner sets it too, after an error.
    pub stop: &'a Cancel,
    pub count: &'a (dyn Fn(u64, &Watch) -> Result<u128> + Sync),
    /// Gets each task's number, count and CPU time.
    pub finish: &'a (dyn Fn(u64, u128, Duration) -> Result<()> + Sync),
}

struct Queue<'a> {
    tasks: &'a mut (dyn Iterator<Item = u64> + Send),
    finished_cost: f64,
    failure: Option<Error>,
}

/// The share done of the task in one lane, in a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Lane {
    share: AtomicU64,
    cost: AtomicU64,
}

const WHOLE_SHARE: f64 = (1_u64 << 62) as f64;

impl Observer for Lane {
    fn advanced(&self, share: f64) {
        self.share.fetch_add((share * WHOLE_SHARE) as u64, Relaxed);
    }
}

impl Lane {
    fn cost_done(&self) -> f64 {
        f64::from_bits(self.cost.load(Relaxed)) * self.share.load(Relaxed) as f64 / WHOLE_SHARE
    }
}

impl Runner<'_> {
    /// Runs on the current pool until the tasks end or `stop` is set, which is no error. `tick`
    /// gets the cost done, ten times a second.
    pub fn run(
        &self,
        tasks: &mut (dyn Iterator<Item = u64> + Send),
        mut tick: impl FnMut(f64) -> Result<()> + Send,
    ) -> Result<()> {
        let queue = Mutex::new(Queue { tasks, finished_cost: 0.0, failure: None });
        let lanes: Vec<Lane> =
            (0..self.at_once.min(rayon::current_num_threads())).map(|_| Lane::default()).collect();
        let report = || {
            let state = lock(&queue);
            let cost = state.finished_cost + lanes.iter().map(Lane::cost_done).sum::<f64>();
            drop(state);
            tick(cost).unwrap_or_else(|error| self.fail(&queue, error));
        };
        while_ticking(report, || {
            rayon::scope(|scope| lanes.iter().for_each(|lane| self.spawn(scope, lane, &queue)));
        })?;
        lock(&queue).failure.take().map_or(Ok(()), Err)
    }

    /// A job for each task, not a loop: a waiting thread that steals one is soon back.
    fn spawn<'s>(&'s self, scope: &rayon::Scope<'s>, lane: &'s Lane, queue: &'s Mutex<Queue>) {
        scope.spawn(move |scope| {
            let Some(task) = self.stop.check().ok().and_then(|()| lock(queue).tasks.next()) else {
                return;
            };
            let (cost, watch) = (self.plan.cost(task), Watch::new(self.stop, lane));
            lane.cost.store(cost.to_bits(), Relaxed);
            match (self.count)(task, &watch)
                .and_then(|count| (self.finish)(task, count, watch.cpu()))
            {
                Ok(()) => {
                    let mut state = lock(queue);
                    state.finished_cost += cost;
                    lane.share.store(0, Relaxed);
                    self.spawn(scope, lane, queue);
                }
                Err(error) => self.fail(queue, error),
            }
        });
    }

    fn fail(&self, queue: &Mutex<Queue>, error: Error) {
        if !matches!(error, Error::Stopped) {
            lock(queue).failure.get_or_insert(error);
        }
        self.stop.cancel();
    }
}

/// Calls `tick` from another thread, at the start and then ten times a second, during `work`.
pub fn while_ticking<R>(mut tick: impl FnMut() + Send, work: impl FnOnce() -> R) -> Result<R> {
    std::thread::scope(|threads| {
        let (working, finished) = mpsc::channel::<()>();
        let ticker = move || loop {
            tick();
            if finished.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        };
        std::thread::Builder::new()
            .spawn_scoped(threads, ticker)
            .map_err(|error| Error::Threads(error.to_string()))?;
        let result = work();
        drop(working);
        Ok(result)
    })
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("another thread panicked")
}
