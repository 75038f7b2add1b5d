//! How a memory budget is shared among threads and tasks.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::columns::TILE;
use super::model::{Layer, cell_bytes, choose, run_length};
use super::plan::units_per_task;
use super::sets::half_widths;
use crate::engine::Resources;
use crate::error::Result;

/// A placement while its tree grows: two copies of three words, then its share of a block.
pub const GROWING_TREE_BYTES: usize = 24 + 11;
/// A placement in a finished list, of either kind.
pub const KEPT_BYTES: usize = 10;
const PROBE_BYTES: usize = 12;

/// A scanner's tables and buffers.
const KERNEL_BYTES: usize = 256 << 10;

/// Probes go down a tree this many at a time, at least and at most. A deep tree wants many, or
/// too few reach a block to repay its tables.
const SLICES: [usize; 2] = [1 << 15, 1 << 21];

/// A slice of probes, and its survivors at every level of the sieve.
const SLICE_COPIES: usize = 7;

/// No run is this many times as long as the model's.
const RUN_MARGIN: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub tasks_at_once: usize,
    pub task_bytes: usize,
    /// The part of `task_bytes` that a task needs just to make lists.
    pub listing_bytes: usize,
    pub slice: usize,
    /// What the lists and tables are likely to hold at most.
    pub likely_bytes: u64,
}

impl Memory {
    /// What one task may hold in lists and tables.
    pub fn room(&self) -> usize {
        self.task_bytes - self.listing_bytes
    }

    /// Has the allocator keep what a task frees for the next, which saves up to a tenth of the time
    /// in page faults. glibc keeps twice the largest block that it has seen freed, up to a block
    /// of 32 MiB: see `M_MMAP_THRESHOLD` in mallopt(3). The block is never touched.
    pub fn keep_freed_pages(&self, threads: usize) {
        let bytes = (self.task_bytes / 4 / threads * self.tasks_at_once).min(31 << 20);
        drop(std::hint::black_box(Vec::<u8>::with_capacity(bytes)));
    }

    /// `layers` have their shares of the cost.
    pub fn share_out(layers: &[(Layer, f64)], tasks: u64, resources: Resources) -> Result<Self> {
        let largest = |size: &dyn Fn(Layer) -> f64, least_share: f64| {
            let matters = layers.iter().filter(|(_, share)| *share >= least_share);
            matters.map(|(layer, _)| size(*layer) as usize).max().unwrap_or(0)
        };
        let longest_run = largest(&longest_run, 0.0);
        let lister = largest(&lister_bytes, 0.0);
        let tile = largest(&tile_bytes, 0.0);
        let threads = resources.threads;

        // A thread holds two tiles, and two of twice the size when a cell overflows.
        let thread_bytes = |slice: usize| {
            KERNEL_BYTES + 6 * tile + lister + (SLICE_COPIES * slice + longest_run) * PROBE_BYTES
        };
        let wanted_slice = largest(&|layer| longest_list(layer, 0) * 3.0, 0.0).clamp(64, SLICES[1]);
        let least_slice = wanted_slice.min(SLICES[0]);
        let listing_bytes = lister + longest_run * GROWING_TREE_BYTES;
        let least_task = listing_bytes + 4 * tile + 4 * least_slice * GROWING_TREE_BYTES;

        // A quarter is left for what the allocator holds but has not handed out.
        let least = threads * thread_bytes(least_slice) + least_task;
        let spare = resources.require((least as u64).div_ceil(3) * 4)?;
        let spare = usize::try_from(spare / 4 * 3).unwrap_or(usize::MAX / 2);
        let slice =
            wanted_slice.min(least_slice + spare / 4 / (threads * SLICE_COPIES * PROBE_BYTES));
        let for_tasks =
            least_task + spare - threads * (thread_bytes(slice) - thread_bytes(least_slice));

        // Keeping lists matters more than running many tasks, since threads can share one task.
        let cached = largest(&cached_bytes, 0.03).max(least_task);
        let most = threads.min(for_tasks / least_task).min(tasks as usize).max(1);
        let tasks_at_once = (for_tasks / cached).max(threads.div_ceil(8)).min(most);
        let task_bytes = for_tasks / tasks_at_once;
        let likely_task = task_bytes.min(cached / 3 * 2);
        let likely_bytes = (threads * thread_bytes(slice / 3) + tasks_at_once * likely_task) as u64;
        Ok(Self { tasks_at_once, task_bytes, listing_bytes, slice, likely_bytes })
    }
}

/// A tally of this many runs and rows, with its index.
pub fn tally_bytes(n: u32, runs: usize, rows: usize) -> usize {
    cell_bytes(n) * runs * rows + 8 * TILE
}

fn longest_list(layer: Layer, parity: usize) -> f64 {
    layer.list_length(0, parity).max(layer.list_length(1, parity))
}

fn longest_run(layer: Layer) -> f64 {
    RUN_MARGIN * run_length(layer.thick_queens().div_ceil(2), half_widths(layer.n)[0])
}

/// Two rows of stock, as one is made from the other, and the index of the column sets.
fn lister_bytes(layer: Layer) -> f64 {
    let width = half_widths(layer.n)[0];
    let stock_rows = width.min(5);
    3.0 * 12.0 * choose(width, stock_rows) * run_length(stock_rows, width) + f64::from(8 << width)
}

fn tile_bytes(layer: Layer) -> f64 {
    let rows = choose(half_widths(layer.n)[0], layer.queens()[0][0]);
    tally_bytes(layer.n, TILE, rows as usize) as f64
}

/// A batch: trees and probes for about as many classes as a half has lines, with room for the
/// trees to grow, and a tile of a dark table for every second unit.
fn cached_bytes(layer: Layer) -> f64 {
    let lists =
        f64::from(half_widths(layer.n)[0]) * (longest_list(layer, 0) + longest_list(layer, 1));
    lists * 2.0 * KEPT_BYTES as f64 + units_per_task(layer) as f64 / 2.0 * tile_bytes(layer)
}

/// Bytes that the threads of one task may still take.
pub struct Allowance(AtomicUsize);

impl Allowance {
    pub fn new(bytes: usize) -> Self {
        Self(AtomicUsize::new(bytes))
    }

    /// Changes a share from `held` bytes to `wanted`, unless too few are left.
    pub fn resize(&self, held: &mut usize, wanted: usize) -> bool {
        let granted =
            self.0.fetch_update(Relaxed, Relaxed, |left| (left + *held).checked_sub(wanted));
        if granted.is_ok() {
            *held = wanted;
        }
        granted.is_ok()
    }
}
