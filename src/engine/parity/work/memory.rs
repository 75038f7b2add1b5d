//! How a memory budget is shared among threads and batches.
//!
//! A count can run in very little: with no lists to join, one slot, narrow tiles and a few units at
//! a time. Whatever is spare goes to those, in fixed shares.

use super::super::plan::sets::{choose, half_widths};
use super::super::plan::{Colour, Layer};
use super::super::search::Searcher;
use super::cell::LINE;
use super::costs::{self, MOST_IN_A_CORE, MOST_IN_A_STAND};
use crate::engine::resources::Resources;
use crate::error::Result;
use crate::simd::MAX_LANES;

/// A listed placement or a probe has two words.
const PLACEMENT_BYTES: usize = 8;

/// A state of either level. One level at a time may also be gathered, and copied as it grows.
const LEVEL_STATE_BYTES: usize = 2 * PLACEMENT_BYTES;

/// Levels smaller than this would leave the planes nearly empty.
const LEAST_LEVEL_STATES: usize = 1 << 16;

/// No list is this many times as long as the model's.
const LIST_MARGIN: f64 = 8.0;

/// Probes go down a tree this many at a time, at least and at most. A deep tree wants many, or too
/// few reach a block to repay its lookups.
const SLICES: [usize; 2] = [1 << 14, 1 << 21];

/// A probe of a slice, and its survivors at every level of the sieve.
const SLICE_BYTES: usize = 7 * PLACEMENT_BYTES;

/// The original even halves that a tile may always have. With their copies they are at most twice
/// as many, which is one chunk.
const LEAST_TILE: usize = LINE / 2;

/// With fewer units at a time, few tables would be shared.
const LEAST_UNITS: usize = 2;

/// Sixteenths of the spare memory.
struct Shares {
    held: usize,
    lists: usize,
    slice: usize,
    stand: usize,
    levels: usize,
    slots: usize,
}

const WITH_JOINS: Shares = Shares { held: 4, lists: 6, slice: 1, stand: 2, levels: 2, slots: 1 };

/// At N = 30, levels of 10 million states cost 20% more time than unbounded ones, and 26 million 2%.
const WITHOUT_JOINS: Shares = Shares { held: 5, lists: 0, slice: 0, stand: 3, levels: 7, slots: 1 };

#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub batches_at_once: usize,
    pub tasks_in_a_batch: usize,
    pub threads: usize,
    /// What a batch may hold in tables, and in the lists of each colour that it joins.
    pub held_bytes: usize,
    pub list_bytes: usize,
    /// What a thread may hold in the tables of one stand.
    pub stand_bytes: usize,
    pub slice: usize,
    /// The most states in a thread's levels. A climb that needs more goes in parts.
    pub level_states: usize,
    pub slots: usize,
    /// What all the threads are likely to hold at most.
    pub likely_bytes: u64,
}

impl Memory {
    pub fn share_out(n: u32, layers: &[Layer], joins: bool, resources: Resources) -> Result<Self> {
        let threads = resources.threads;
        let largest = |size: &dyn Fn(Layer) -> usize| {
            layers.iter().map(|&layer| size(layer)).max().unwrap_or(0)
        };
        let over_lattices = |size: fn(Layer, Colour) -> usize| {
            let climbed = |layer, colour| {
                if costs::is_crowded(layer, colour) { 0 } else { size(layer, colour) }
            };
            largest(&|layer| climbed(layer, Colour::Dark).max(climbed(layer, Colour::Light)))
        };
        let level_states = over_lattices(|layer, colour| {
            MAX_LANES * costs::states_in_levels(layer, colour) as usize
        });
        let least_levels = LEAST_LEVEL_STATES.min(8 * level_states + 1024);
        let least_cells = LINE * largest(&lines);
        let [least_held, least_stand] =
            [held_cell_bytes(n, LEAST_UNITS), stand_cell_bytes(LEAST_UNITS)]
                .map(|bytes| bytes * least_cells);
        let listed = largest(&|layer| {
            listed_bytes(layer, Colour::Dark).max(listed_bytes(layer, Colour::Light))
        });
        let fixed = largest(&fixed_bytes);
        let (tasks_in_a_batch, batches_at_once) = costs::batches(n, threads);
        let least = threads * (fixed + listed + least_levels * LEVEL_STATE_BYTES + least_stand)
            + batches_at_once * least_held;

        // A quarter is left for what the allocator holds but has not handed out.
        let spare = resources.require((least as u64).div_ceil(3) * 4)?;
        let share = usize::try_from(spare / 4 * 3 / 16).unwrap_or(usize::MAX / 16);
        let (for_a_thread, for_a_batch) = (share / threads, share / batches_at_once);
        let shares = if joins { WITH_JOINS } else { WITHOUT_JOINS };
        let slice = (shares.slice * for_a_thread / SLICE_BYTES).min(SLICES[1]);
        let slot_bytes = over_lattices(listed_bytes).max(1);
        let memory = Self {
            batches_at_once,
            tasks_in_a_batch,
            threads,
            held_bytes: least_held + shares.held * for_a_batch,
            list_bytes: if slice >= SLICES[0] { shares.lists / 2 * for_a_batch } else { 0 },
            stand_bytes: least_stand + shares.stand * for_a_thread,
            slice: slice.max(1),
            level_states: least_levels + shares.levels * for_a_thread / LEVEL_STATE_BYTES,
            slots: 1 << (1 + shares.slots * for_a_thread / slot_bytes).ilog2(),
            likely_bytes: 0,
        };

        let evens = costs::widest_tile(n, n <= costs::JOINS_UP_TO) / 3 * 4;
        let tile_cells = largest(&lines) * evens.min(largest(&lines));
        let tables = tasks_in_a_batch * (if n <= 28 { n * n / 4 } else { n }) as usize;
        let held = memory
            .held_bytes
            .min(held_cell_bytes(n, tables) * tile_cells * threads.div_ceil(4 * batches_at_once));
        let lists = if n <= costs::JOINS_UP_TO { held.min(2 * memory.list_bytes) } else { 0 };
        let levels = if n <= costs::JOINS_UP_TO {
            0
        } else {
            level_states.min(memory.level_states) * LEVEL_STATE_BYTES
        };
        let likely = batches_at_once * (held + lists)
            + threads * (fixed + levels + stand_cell_bytes(8) * tile_cells);
        Ok(Self { likely_bytes: likely as u64, ..memory })
    }

    /// The most units of this layer whose tables fit the narrowest tile.
    pub fn units_at_once(&self, layer: Layer) -> usize {
        let cells = LINE * lines(layer);
        let fits = |&units: &usize| {
            held_cell_bytes(layer.n, units) * cells <= self.held_bytes
                && stand_cell_bytes(units) * cells <= self.stand_bytes
        };
        (0..16).rev().map(|power| LEAST_UNITS << power).find(fits).unwrap_or(LEAST_UNITS)
    }

    /// The most original even halves in a tile of so many lines, if a colour has at most `tables`,
    /// and at most `in_a_stand` of them in one stand.
    pub fn tile_width(&self, n: u32, (tables, in_a_stand): (usize, usize), lines: usize) -> usize {
        // Copies double a spread table at most. Packed ones have none, but come in whole chunks.
        let held = self.held_bytes / (2 * held_cell_bytes(n, tables) * lines);
        let stand = self.stand_bytes / ((stand_cell_bytes(in_a_stand) + 4) * lines) / LINE * LINE;
        (held.min(stand) / LEAST_TILE).max(1) * LEAST_TILE
    }

    /// How many tiles a batch should have under way, if each has so many cells, tables and stands.
    pub fn tiles_at_once(&self, n: u32, cells: usize, (tables, stands): (usize, usize)) -> usize {
        let wanted =
            (2 * self.threads.div_ceil(self.batches_at_once)).div_ceil(stands).min(self.threads);
        let wanted = if stands <= 2 { self.threads } else { wanted };
        (self.held_bytes / (cells * held_cell_bytes(n, tables))).clamp(1, wanted)
    }
}

/// The odd halves of a whole table.
fn lines(layer: Layer) -> usize {
    choose(layer.n / 2, layer.dark_odd_rows) as usize
}

/// For each cell of a tile: the held tables at their widest, the places of both layouts, and the sums.
fn held_cell_bytes(n: u32, tables: usize) -> usize {
    tables * costs::cell_bytes(n).max(2) + 12
}

/// For each cell of a tile: a stand's packed tables, and one spread one.
fn stand_cell_bytes(tables: usize) -> usize {
    4 * tables.min(MOST_IN_A_STAND) + 4
}

fn listed_bytes(layer: Layer, colour: Colour) -> usize {
    let length = costs::list_length(layer.queens()[colour].even, half_widths(layer.n).even);
    (LIST_MARGIN * length) as usize * PLACEMENT_BYTES
}

/// A lister's stock as it grows, the subsets of both colours, the cells of a core's tables, and
/// the kernels' own buffers.
fn fixed_bytes(layer: Layer) -> usize {
    let width = half_widths(layer.n).even;
    let stock = choose(width, 5) as f64 * costs::list_length(5, width);
    let completions = lines(layer) * choose(layer.n.div_ceil(4), 3) as usize;
    let cells = MOST_IN_A_CORE * lines(layer) * 4 * MAX_LANES;
    let search = Searcher::bytes(layer.crowded_queens().div_ceil(2));
    36 * stock as usize + 16 * completions + (32 << width) + cells + search + (384 << 10)
}
