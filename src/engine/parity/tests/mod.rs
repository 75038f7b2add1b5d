//! The parity engine against the plain method and the reference values.

mod evidence;
mod frozen;
mod kernels;
mod methods;
mod worked_example;

use super::plan::{ParityPlan, Task};
use super::work::{Memory, Method, ParityWorker, Purpose, Settings};
use crate::engine::cancel::Cancel;
use crate::engine::watch::Watch;
use crate::engine::worker::Counted;
use crate::error::Result;
use crate::simd::{Backend, OnBackend, Simd};

const ROOMY: Memory = Memory {
    batches_at_once: 1,
    tasks_in_a_batch: 1,
    threads: 1,
    held_bytes: 1 << 30,
    list_bytes: 1 << 30,
    stand_bytes: 1 << 30,
    slice: 1 << 20,
    level_states: 1 << 24,
    slots: 16,
    likely_bytes: 0,
};

fn watched<R>(work: impl FnOnce(&Watch) -> R) -> R {
    work(&Watch::new(&Cancel::new(), &()))
}

fn settings(n: u32, method: Option<Method>) -> Settings {
    Settings { method, ..Settings::new(n, Purpose::Count, ROOMY) }
}

/// Works out tasks that have one layer and one cut, as one batch.
#[derive(Clone, Copy)]
struct Work<'a>(&'a ParityPlan, &'a [Task<'a>], Settings);

impl OnBackend for Work<'_> {
    type Output = Result<Vec<Counted>>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let worker = ParityWorker::new(backend, self.0, self.2, rayon::current_num_threads());
        watched(|watch| worker.count_tasks(self.1, watch))
    }
}

fn count(plan: &ParityPlan, task: Task, settings: Settings) -> Result<Counted> {
    Ok(Simd::best().dispatch(Work(plan, &[task], settings))??[0])
}
