//! Real timings of the subtasks that threads share, for simulating a larger machine.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::engine::Engine;
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::parity::plan::Numbering;
use crate::engine::resources::Resources;
use crate::engine::rows::default_split_depth;
use crate::engine::scheme::Scheme;
use crate::engine::watch::{Observer, Stage, Watch};
use crate::error::Result;
use crate::evidence::published::check_published;
use crate::run::pool::new_pool;
use crate::run::runner::lock;
use crate::run::self_check::self_check;
use crate::run::workers::worker;
use crate::simd::Simd;

pub struct Subtasks {
    /// Before any task: the plan and the self-check.
    pub serial_seconds: f64,
    /// From then until each thread has been started, one after another.
    pub thread_seconds: Vec<f64>,
    pub tasks_at_once: usize,
    /// For each task and each of its stages, the CPU seconds of each subtask.
    pub tasks: Vec<Vec<Vec<f64>>>,
}

#[derive(Default)]
struct Log(Mutex<Vec<(Stage, f64)>>);

impl Observer for Log {
    fn worked(&self, stage: Stage, cpu: Duration) {
        lock(&self.0).push((stage, cpu.as_secs_f64()));
    }
}

impl Subtasks {
    /// Counts on one thread, with the work cut up as for `threads` and `memory`.
    pub fn time(n: u32, engine: Engine, threads: usize, memory: u64) -> Result<Self> {
        let start = Instant::now();
        let resources = Resources { simd: Simd::best(), threads, memory };
        let scheme = match engine {
            Engine::Bitmask => {
                Scheme::Bitmask { n, split_depth: default_split_depth(n), mirror: true }
            }
            _ => Scheme::Parity { n, numbering: Numbering::Stars },
        };
        let plan = scheme.plan();
        let pool = new_pool(1)?;
        let worker = worker(&plan, Approach::Fastest, resources)?;
        pool.install(|| self_check(scheme, resources, &Cancel::new()))?;
        let serial = start.elapsed();
        // Threads that worked would hold up the starting of the rest on a small machine.
        let waiting = std::sync::RwLock::new(());
        let thread_seconds = std::thread::scope(|scope| {
            let _held = waiting.write();
            let start_one = |_| {
                scope.spawn(|| drop(waiting.read()));
                (start.elapsed() - serial).as_secs_f64()
            };
            (0..threads).map(start_one).collect()
        });

        let mut tasks = Vec::new();
        let mut total = 0;
        for task in 0..plan.tasks() {
            let log = Log::default();
            total += pool.install(|| worker.count(task, &Watch::new(&Cancel::new(), &log)))?.count;
            let log = lock(&log.0);
            let stages = log.chunk_by(|subtask, next| subtask.0 == next.0);
            tasks.push(
                stages.map(|stage| stage.iter().map(|subtask| subtask.1).collect()).collect(),
            );
        }
        check_published(n, total)?;
        let tasks_at_once = worker.tasks_at_once().min(threads);
        Ok(Self { serial_seconds: serial.as_secs_f64(), thread_seconds, tasks_at_once, tasks })
    }
}
