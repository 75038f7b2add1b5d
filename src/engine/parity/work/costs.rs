//! Rough sizes and measured costs. They steer speed and memory, never a count.
//!
//! `docs/performance.md` has the times that the choice of method rests on.

use super::super::join::{MAX_RUNS, MAX_TALLY_ROWS};
use super::super::lattice::LAST_ROWS;
use super::super::plan::sets::{choose, half_widths};
use super::super::plan::{Colour, Layer};
use crate::simd::{Backend, MAX_LANES};

/// A placement while its tree grows: two copies of three words, then its share of a block.
pub const GROWING_TREE_BYTES: usize = 24 + 11;
/// A placement in a finished list, of either kind.
pub const KEPT_BYTES: usize = 10;

/// A tally should stay in one core's share of the caches. These lines take 1 MiB, and more are no
/// faster.
pub const TALLY_LINES: usize = MAX_TALLY_ROWS / 16;

/// What the levels and planes of a core cost, in endings.
pub const CORE_IN_ENDINGS: f64 = 1.5;

/// What a state costs the search in its last row, and with a twin, against any other state.
pub const LAST_ROW: f64 = 2.0;
pub const TWINS: f64 = 1.25;

/// The cells of a core's tables should stay in the cache together.
pub const MOST_IN_A_CORE: usize = 8;

/// A larger stand would share little more, and hold more tables.
pub const MOST_IN_A_STAND: usize = 64;

/// Past this board, a CPU that counts bits in vectors never joins.
pub const JOINS_UP_TO: u32 = 24;

/// A way to fill a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Join,
    Search,
    /// This many listed sets go together. More fill the planes better, but hold more states.
    Lattice {
        slots: usize,
    },
}

impl Method {
    /// The self-check, `verify` and `stress` force each of these, on each back end that they try.
    pub const ALL: [Self; 3] = [Self::Join, Self::Search, Self::Lattice { slots: MAX_LANES }];

    pub fn name(self) -> &'static str {
        match self {
            Self::Join => "join",
            Self::Search => "search",
            Self::Lattice { .. } => "lattice",
        }
    }

    /// The search takes what the others cannot.
    pub fn if_possible<B: Backend>(self, layer: Layer, colour: Colour) -> Self {
        let queens = layer.queens()[colour];
        match self {
            Self::Join if queens.even <= 8 => self,
            Self::Lattice { slots } if queens.odd >= LAST_ROWS => {
                Self::Lattice { slots: slots.min(B::LANES) }
            }
            _ => Self::Search,
        }
    }
}

/// The percentage of all queens that a colour has.
fn percent(layer: Layer, colour: Colour) -> u32 {
    let queens = layer.queens()[colour];
    100 * (queens.even + queens.odd) / layer.n.max(1)
}

/// Whether so many states are dead ends that the search, which drops them early, beats the
/// other methods.
pub fn is_crowded(layer: Layer, colour: Colour) -> bool {
    percent(layer, colour) >= 55
}

pub fn ever_joins<B: Backend>(n: u32) -> bool {
    n <= if B::COUNTS_ONES { JOINS_UP_TO } else { 28 }
}

/// The fastest method for one colour of a layer.
pub fn method<B: Backend>(layer: Layer, colour: Colour) -> Method {
    match ever_joins::<B>(layer.n) && !is_crowded(layer, colour) {
        true => Method::Join.if_possible::<B>(layer, colour),
        false => without_lists::<B>(layer, colour),
    }
}

/// The fastest method that needs no lists to be kept.
pub fn without_lists<B: Backend>(layer: Layer, colour: Colour) -> Method {
    match is_crowded(layer, colour) || (!B::COUNTS_ONES && percent(layer, colour) > 50) {
        true => Method::Search,
        false => Method::Lattice { slots: MAX_LANES }.if_possible::<B>(layer, colour),
    }
}

/// The most original even halves in a tile. Wider tiles are faster and hold more: half as many cost
/// a join up to 16%, and leave the lattice slots that are less alike. An odd board's neighbouring
/// halves are alike anyway.
pub fn widest_tile(n: u32, joins: bool) -> usize {
    match (n, joins) {
        (..=20 | 22, true) | (30, false) => 128,
        (21, true) => 192,
        (_, true) | (26 | 28, false) => MAX_RUNS,
        _ => 64,
    }
}

/// Placements of `queens` of one class on one set of rows and one set of columns out of `width`.
pub fn list_length(queens: u32, width: u32) -> f64 {
    let tolerant = 1.0 - 4.0 / (3.0 * f64::from(width.max(2)));
    (1..=queens).map(|queen| f64::from(queen) * tolerant.powi(queen as i32 - 1)).product()
}

/// The states of the two largest levels that one listed set holds at a time.
pub fn states_in_levels(layer: Layer, colour: Colour) -> f64 {
    let (queens, widths) = (layer.queens()[colour], half_widths(layer.n));
    let free = (1.0 - 1.95 / f64::from(widths.even.max(2))).powi(queens.even as i32);
    let level = |size: u32| {
        let in_a_set = list_length(queens.even, widths.even)
            * list_length(size, widths.odd)
            * free.powi(size as i32);
        (in_a_set + 8.0) * choose(widths.odd, size) as f64
    };
    let stored = queens.odd.saturating_sub(LAST_ROWS + 1);
    level(stored) + level(stored.saturating_sub(1))
}

/// The most tasks in a batch, and the most batches at once. From N = 29 a task is only part of a
/// torus, so its neighbours have many of its listed rows. A task then takes minutes, and a
/// kill loses at most four for each thread.
pub fn batches(n: u32, threads: usize) -> (usize, usize) {
    let tasks = if n < 29 { 1 } else { (threads / 2).clamp(4, 16) };
    (tasks, (threads / tasks).max(threads.min(2)))
}

/// Up to N = 22, hardly any cell fills a byte.
pub fn joins_in_bytes(n: u32) -> bool {
    n <= 22
}

/// The size of a held cell. The largest reported for N = 28 is 10156, and it triples with each N.
pub fn cell_bytes(n: u32) -> usize {
    match n {
        ..=22 => 1,
        23..=28 => 2,
        _ => 4,
    }
}
