//! The kernels and buffers of the tasks that are under way, within a budget of memory.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::class::Tables;
use super::kernels::{Kernel, KernelKind, KernelMaker};
use crate::engine::resources::Resources;
use crate::engine::tables::Limits;
use crate::engine::watch::{Stage, Watch};
use crate::error::{Error, Result};

/// The least that a kernel gets, and the most that it can use.
const KERNEL_BYTES: [u64; 2] = [2 << 20, 384 << 20];

/// A sample fills each colour for so long.
const SAMPLE: Duration = Duration::from_millis(250);

/// What holding or multiplying adds to a cell.
const CELL_SECONDS: f64 = 1e-9;

/// What one task works with.
pub struct Tools {
    pub kernel: Box<dyn Kernel>,
    /// The cells of the dark colour.
    pub held: Vec<u32>,
}

pub struct Workshop {
    pub make_kernel: KernelMaker,
    idle: Mutex<Vec<Tools>>,
    pub tasks_at_once: usize,
    pub likely_bytes: u64,
}

impl Workshop {
    /// For tasks that hold up to `task_bytes` besides their kernels.
    pub fn new(kind: KernelKind, task_bytes: u64, resources: Resources) -> Result<Self> {
        // A small board's kernel needs a few times as much as its tables.
        let [least, most] = KERNEL_BYTES.map(|bytes| bytes.min(KERNEL_BYTES[0] + 8 * task_bytes));
        let threads = resources.threads as u64;
        let spare = resources.require_between(task_bytes + least, threads * (task_bytes + most))?;
        let all = spare + task_bytes + least;
        let tasks = (all / (task_bytes + least.max(most / 8))).clamp(1, threads);
        let bytes = most.min(all / tasks - task_bytes);
        let limits =
            Limits { level_bytes: bytes as usize * 2 / 3, counter_bytes: bytes as usize / 3 };
        Ok(Self {
            make_kernel: resources.simd.dispatch(kind.on(limits))?,
            idle: Mutex::default(),
            tasks_at_once: tasks as usize,
            likely_bytes: tasks * (task_bytes + bytes / 2),
        })
    }

    /// Does the `work` of a task on this thread.
    pub fn work<R>(&self, watch: &Watch, work: impl FnOnce(&mut Tools) -> R) -> R {
        let idle = || self.idle.lock().expect("nothing panics under this lock");
        let tools = idle().pop();
        let mut tools =
            tools.unwrap_or_else(|| Tools { kernel: (self.make_kernel)(), held: Vec::new() });
        let result = watch.work(Stage::Search, || work(&mut tools));
        idle().push(tools);
        result
    }

    /// Projects the CPU time of some tables from that of their first cells.
    pub fn sample_seconds(&self, tables: &Tables, watch: &Watch) -> Result<f64> {
        let (stop, start, before) = (watch.cancel().child(), Instant::now(), watch.cpu());
        let (mut prepared, mut cells) = (None, 0.0);
        let mut take = |_, run: &[u32], share: f64| {
            cells += run.len() as f64 * share;
            let prepared = prepared.get_or_insert_with(Instant::now);
            if !run.is_empty() && prepared.elapsed() > SAMPLE {
                stop.cancel();
            }
        };
        let share = match self.work(watch, |tools| tools.kernel.fill(tables, &stop, &mut take)) {
            Err(Error::Stopped) => watch.check().map(|()| cells / tables.cells() as f64),
            filled => filled.map(|()| 1.0),
        };
        let filling = prepared.map_or(0.0, |it| it.elapsed().div_duration_f64(start.elapsed()));
        let cpu = (watch.cpu() - before).as_secs_f64();
        Ok(cpu * (1.0 - filling + filling / share?.min(1.0)) + CELL_SECONDS * tables.cells() as f64)
    }
}
