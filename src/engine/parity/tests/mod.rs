//! The parity engine against the plain method and the reference values.

mod evidence;
mod frozen;
mod methods;
mod worked_example;

use super::ParityWorker;
use super::plan::{Numbering, ParityPlan, Task, Unit};
use super::tiles::Tuning;
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::tables::{Fillers, Limits, Method};
use crate::engine::watch::Watch;
use crate::engine::worker::Counted;
use crate::error::Result;
use crate::simd::{Backend, OnBackend, Simd};

const ROOMY: Tuning = Tuning {
    approach: Approach::Fastest,
    simd: crate::simd::Simd::None,
    tasks_at_once: 1,
    tile_bytes: 1 << 30,
    job_cells: 1 << 30,
    limits: Limits { level_bytes: 1 << 28, counter_bytes: 1 << 26 },
    likely_bytes: 0,
    fault: None,
};
const AUDIT: Tuning =
    Tuning { approach: Approach::Mirrored([Method::Search, Method::Stars]), ..ROOMY };

fn by(method: Method) -> Tuning {
    Tuning { approach: Approach::Forced(method), ..ROOMY }
}

fn alone(dark_rows: u32) -> Unit {
    Unit { dark_rows, weight: 1 }
}

fn watched<R>(work: impl FnOnce(&Watch) -> R) -> R {
    work(&Watch::new(&Cancel::new(), &()))
}

fn fillers<B: Backend>(backend: B, tuning: Tuning) -> Fillers {
    Fillers::on(rayon::current_num_threads(), tuning.limits).run(backend)
}

fn count(plan: &ParityPlan, task: &Task, tuning: Tuning) -> Result<Counted> {
    let fillers =
        Simd::best().dispatch(Fillers::on(rayon::current_num_threads(), tuning.limits))?;
    watched(|watch| ParityWorker::tuned(plan, tuning, fillers).count_task(task, watch))
}
