//! Spreads numbered tasks over a work-stealing pool. It is the same for every engine, and for audits.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::pauses::Pauses;
use super::timers::alongside;
use crate::checkpoint::Times;
use crate::engine::cancel::Cancel;
use crate::engine::plan::Plan;
use crate::engine::watch::{Observer, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::{Error, Result};

pub const TICK: Duration = Duration::from_millis(100);

/// Gets each task's number, result and times.
pub type Finish<'a> = &'a (dyn Fn(u64, Counted, Times) -> Result<()> + Sync);

pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub worker: &'a dyn Worker,
    /// The runner sets it too, after an error or a panic.
    pub stop: &'a Cancel,
    pub finish: Finish<'a>,
    /// When the process began its work.
    pub start: Instant,
}

type Tasks<'a> = &'a mut (dyn Iterator<Item = u64> + Send);

struct Queue<'a> {
    tasks: Tasks<'a>,
    finished_cost: f64,
    failure: Option<Error>,
    pauses: Pauses,
}

/// The progress of one task after another. It has a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct TaskProgress {
    share: AtomicU64,
    cost: AtomicU64,
}

const WHOLE_SHARE: f64 = (1_u64 << 62) as f64;

impl Observer for TaskProgress {
    fn advanced(&self, share: f64) {
        self.share.fetch_add((share * WHOLE_SHARE) as u64, Relaxed);
    }
}

impl TaskProgress {
    fn share(&self) -> f64 {
        self.share.load(Relaxed) as f64 / WHOLE_SHARE
    }

    fn cost_done(&self) -> f64 {
        f64::from_bits(self.cost.load(Relaxed)) * self.share()
    }
}

impl Runner<'_> {
    /// Runs on the current pool until the tasks end or `stop` is set, which is no error. `tick`
    /// gets the cost done, ten times a second. If it is stopped before any task ends, it returns
    /// how long the first would have taken, if it can tell.
    pub fn run(&self, tasks: Tasks, mut tick: impl FnMut(f64) + Send) -> Result<Option<Duration>> {
        let queue = Mutex::new(Queue {
            tasks,
            finished_cost: 0.0,
            failure: None,
            pauses: Pauses::default(),
        });
        let at_once = self.worker.tasks_at_once().min(rayon::current_num_threads());
        let under_way: Vec<TaskProgress> = (0..at_once).map(|_| TaskProgress::default()).collect();
        let start = Instant::now();
        let report = || {
            self.paused(&queue);
            let cost = lock(&queue).finished_cost
                + under_way.iter().map(TaskProgress::cost_done).sum::<f64>();
            tick(cost);
            TICK
        };
        alongside(Duration::ZERO, report, || {
            rayon::scope(|scope| {
                under_way.iter().for_each(|progress| self.spawn(scope, progress, &queue))
            });
            Ok(())
        })?;
        let awake = start.elapsed().saturating_sub(self.paused(&queue));
        let mut queue = lock(&queue);
        let furthest = under_way.iter().map(TaskProgress::share).fold(0.0, f64::max);
        let first_task = Duration::try_from_secs_f64(awake.as_secs_f64() / furthest).ok();
        queue.failure.take().map_or(Ok(first_task.filter(|_| queue.finished_cost == 0.0)), Err)
    }

    /// A job for each task, not a loop: a waiting thread that steals one is soon back.
    fn spawn<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        progress: &'s TaskProgress,
        queue: &'s Mutex<Queue>,
    ) {
        scope.spawn(move |scope| {
            let Some(task) = lock(queue).tasks.next().filter(|_| !self.stop.is_cancelled()) else {
                return;
            };
            match catch_unwind(AssertUnwindSafe(|| self.work_out(task, progress, queue))) {
                Ok(Ok(cost)) => {
                    let mut state = lock(queue);
                    state.finished_cost += cost;
                    progress.share.store(0, Relaxed);
                    self.spawn(scope, progress, queue);
                }
                Ok(Err(error)) => {
                    if !matches!(error, Error::Stopped) {
                        lock(queue).failure.get_or_insert(error);
                    }
                    self.stop.cancel();
                }
                Err(panic) => {
                    self.stop.cancel();
                    resume_unwind(panic);
                }
            }
        });
    }

    /// How long the process has been suspended so far.
    fn paused(&self, queue: &Mutex<Queue>) -> Duration {
        lock(queue).pauses.tick(self.start.elapsed())
    }

    /// Returns the task's cost.
    fn work_out(&self, task: u64, progress: &TaskProgress, queue: &Mutex<Queue>) -> Result<f64> {
        let cost = self.plan.cost(task);
        let watch = Watch::new(self.stop, progress);
        progress.cost.store(cost.to_bits(), Relaxed);
        let counted = self.worker.count(task, &watch).map_err(|error| match error {
            Error::Check(what) => Error::Check(format!(
                "on host {}, {what}. Nothing of it is recorded: run `queens verify` there",
                crate::machine::host_name()
            )),
            error => error,
        })?;
        let times =
            Times { cpu: watch.cpu(), paused: self.paused(queue), wall: self.start.elapsed() };
        (self.finish)(task, counted, times)?;
        Ok(cost)
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("another thread panicked")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::parity::plan::Numbering;
    use crate::engine::scheme::Scheme;
    use crate::run::pool::new_pool;

    /// Task 1 fails, and every other would go on for ever.
    struct Faulty(fn() -> Error);

    impl Worker for Faulty {
        fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
            if task == 1 {
                return Err(self.0());
            }
            loop {
                watch.check()?;
            }
        }
    }

    fn run(fault: fn() -> Error) -> Result<Option<Duration>> {
        let plan = Scheme::Parity { n: 12, numbering: Numbering::Stars }.plan();
        let stop = Cancel::new();
        let finish = |_, _, _| Err(Error::Invalid("a task was recorded".into()));
        let runner = Runner {
            plan: &plan,
            worker: &Faulty(fault),
            stop: &stop,
            finish: &finish,
            start: Instant::now(),
        };
        new_pool(2)?.install(|| runner.run(&mut (0..5), |_| {}))
    }

    #[test]
    fn a_failed_check_stops_the_other_threads_and_names_the_host() {
        let error = run(|| Error::Check("task 1 failed".into())).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("on host {}, task 1 failed", crate::machine::host_name()))
        );
    }

    #[test]
    #[should_panic(expected = "a bug")]
    fn a_panic_stops_the_other_threads() {
        drop(run(|| panic!("a bug")));
    }
}
