//! How a worker shares out its memory.

use crate::engine::approach::Approach;
use crate::engine::bits::choose;
use crate::engine::parity::plan::sets::half_widths;
use crate::engine::parity::plan::{Layer, ParityPlan, Unit};
use crate::engine::resources::Resources;
use crate::engine::tables::stars::Lattice;
use crate::engine::tables::{Limits, Method, Searcher};
use crate::error::Result;
use crate::simd::Simd;

/// Spoils a cell as it leaves its method, given the shape of its rows and its place.
#[cfg(test)]
pub type Fault = fn(crate::engine::tables::Shape, usize, u32) -> u32;

const MOST_OTHER_BYTES: usize = 96 << 20;

/// The most cells in a job, which take a few seconds.
const JOB_CELLS: usize = 1 << 26;

/// From this board on, a task has hundreds of jobs, and keeps several threads busy.
const LARGE_BOARD: u32 = 25;

/// No task's count depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub approach: Approach,
    pub simd: Simd,
    pub tasks_at_once: usize,
    /// What one tile may hold.
    pub tile_bytes: usize,
    /// A larger job is cut into pieces, so that many threads end together.
    pub job_cells: usize,
    pub limits: Limits,
    pub likely_bytes: u64,
    #[cfg(test)]
    pub fault: Option<Fault>,
}

/// What a thread and a task hold.
#[derive(Clone, Copy)]
struct Needs {
    /// The units of a task, with their copies in the tiles that wait.
    units: usize,
    tile: usize,
    levels: usize,
    counters: usize,
    /// The search, and the lists of a job.
    others: usize,
}

impl Needs {
    fn least(plan: &ParityPlan) -> Self {
        let width = half_widths(plan.n).odd;
        let cells = choose(width, width / 2) as usize;
        let queens = Layer::all(plan.n).last().map(|layer| layer.crowded_queens().div_ceil(2));
        Self {
            units: 4 * size_of::<Unit>() * plan.most_units,
            tile: (4 << 20) + 4 * Lattice::bytes(cells, width / 2, 1),
            levels: 256 * cells,
            counters: 8 * 64 * cells,
            others: Searcher::bytes(queens.unwrap_or(0)) + 768 * cells,
        }
    }

    /// More than this is no faster, and nor is a tile that is small enough for the caches. Huge pages gain
    /// 2% at most, and at N = 26 a tile with the units of four tasks gains nothing.
    fn for_full_speed(plan: &ParityPlan) -> Self {
        let least = Self::least(plan);
        let (tile, levels) = match plan.n {
            ..=18 => (16, 1),
            19..=22 => (240, 16),
            23..=24 => (560, 64),
            25..=26 => (560, 128),
            27..=28 => (680, 192),
            _ => (760, 288),
        };
        Self {
            tile: least.tile.max(tile << 20),
            levels: levels << 20,
            counters: 20 * least.counters,
            ..least
        }
    }

    fn thread(self) -> usize {
        self.levels + self.counters + self.others
    }

    fn total(self, threads: usize, tasks: usize) -> u64 {
        (threads * self.thread() + tasks * (self.units + self.tile)) as u64
    }
}

impl Tuning {
    pub fn new(plan: &ParityPlan, approach: Approach, resources: Resources) -> Result<Self> {
        let threads = resources.threads;
        let least = Needs::least(plan);
        let full = Needs::for_full_speed(plan);
        let is_large = plan.n >= LARGE_BOARD;
        // With fewer tasks at once, a kill loses less.
        let most_tasks = if is_large { threads.div_ceil(4) } else { threads };
        let fewest_tasks = threads.div_ceil(16);
        let spare = resources
            .require_between(least.total(threads, 1), full.total(threads, fewest_tasks))?;

        let lacking = full.total(threads, fewest_tasks) - least.total(threads, 1);
        let share = (spare as f64 / lacking as f64).min(1.0);
        let between = |least: usize, full: usize| least + (share * (full - least) as f64) as usize;
        let limits = Limits {
            level_bytes: between(least.levels, full.levels),
            counter_bytes: between(least.counters, full.counters),
        };
        let for_threads = threads * (limits.level_bytes + limits.counter_bytes + least.others);
        let for_tiles =
            (spare + least.total(threads, 1) - for_threads as u64).min(usize::MAX as u64) as usize;
        let tasks_at_once = (for_tiles / (full.units + full.tile)).clamp(1, most_tasks);
        // A task that is larger than most then needs no second tile.
        let tile_bytes = (for_tiles / tasks_at_once - full.units).min(full.tile + full.tile / 2);
        Ok(Self {
            approach,
            simd: resources.simd,
            tasks_at_once,
            tile_bytes,
            // The pieces of a job share no levels, which would cost a large board the most.
            job_cells: JOB_CELLS / threads.min(if is_large { 8 } else { 256 }),
            limits,
            likely_bytes: (for_threads / 4 + tasks_at_once * tile_bytes.min(full.tile) * 3 / 4)
                as u64,
            #[cfg(test)]
            fault: None,
        })
    }

    /// What a tile may hold besides its tables.
    fn other_bytes(&self) -> usize {
        (self.tile_bytes / 2).min(MOST_OTHER_BYTES)
    }

    /// How many tiles fit the memory together, if they hold no tables.
    pub fn tiles_without_tables(&self) -> usize {
        self.tasks_at_once * (self.tile_bytes / self.other_bytes())
    }

    /// Whether a tile fits, given the bytes of its held tables and of all else. Each has its own room, since
    /// the buffer for the tables outlasts the tile.
    pub fn fits(&self, tables: usize, others: usize) -> bool {
        let for_others = self.other_bytes();
        // The allocator keeps some of what the last tile freed.
        tables <= self.tile_bytes - for_others && others <= for_others * 3 / 4
    }

    /// The search gets the crowded colours, whose cells are the slowest.
    pub fn job_cells_by(&self, method: Method) -> usize {
        if method == Method::Search { self.job_cells.div_ceil(8) } else { self.job_cells }
    }
}
