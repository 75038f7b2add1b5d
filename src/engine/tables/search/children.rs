//! What becomes of the children of a pass.

use super::cell_counters::{CellCounters, NAMING};
use super::frontier::{Appender, Children};
use crate::simd::{Backend, MAX_SHORTS, Vector};

/// The next frontier takes those that leave every row a square. With `twins`, a square in either one's
/// last row will do.
pub struct Onward<'a, B: Backend> {
    pub frontier: Appender<'a, B>,
    pub twins: bool,
}

impl<B: Backend> Children<B> for Onward<'_, B> {
    type Live = u32;

    #[inline(always)]
    fn are_full(&self) -> bool {
        self.frontier.is_full()
    }

    #[inline(always)]
    fn live(&self, queens: B::Vector, fields: &[B::Vector]) -> u32 {
        let mut least = match *fields {
            [_, ours, theirs, ..] if self.twins => ours | theirs,
            [_, last, before, ..] => last.min16(before),
            _ => fields[1],
        };
        for &row in fields.get(3..).unwrap_or_default() {
            least = least.min16(row);
        }
        least.min16(queens).nonzero_shorts()
    }

    #[inline(always)]
    fn take(&mut self, live: u32, fields: &[B::Vector]) {
        self.frontier.append(live, fields);
    }
}

/// Twins part, each to a frontier of its own last row.
pub struct Parting<'a, B: Backend>(pub [Appender<'a, B>; 2]);

impl<B: Backend> Children<B> for Parting<'_, B> {
    type Live = [u32; 2];

    #[inline(always)]
    fn are_full(&self) -> bool {
        self.0[0].is_full() || self.0[1].is_full()
    }

    #[inline(always)]
    fn live(&self, queens: B::Vector, fields: &[B::Vector]) -> [u32; 2] {
        [fields[1].min16(queens).nonzero_shorts(), fields[2].min16(queens).nonzero_shorts()]
    }

    #[inline(always)]
    fn take(&mut self, live: [u32; 2], fields: &[B::Vector]) {
        self.0[0].append(live[0], &[fields[0], fields[1]]);
        self.0[1].append(live[1], &[fields[0], fields[2]]);
    }
}

const MOST_FINISHED: usize = 4096;

pub type Names = [u16; MOST_FINISHED + 2 * MAX_SHORTS];

/// Whole placements, by the names of their cells. Each is counted a few steps later, while the
/// vector units wait for a refill.
pub struct Finished<'a, B: Backend> {
    backend: B,
    cells: &'a mut CellCounters,
    names: &'a mut Names,
    len: usize,
    counted: usize,
}

impl<'a, B: Backend> Finished<'a, B> {
    #[inline(always)]
    pub fn new(backend: B, cells: &'a mut CellCounters, names: &'a mut Names) -> Self {
        Self { backend, cells, names, len: 0, counted: 0 }
    }

    /// Counts the rest, and returns how many there were in all.
    #[inline(always)]
    pub fn close(self) -> usize {
        self.cells.count(&self.names[self.counted..self.len]);
        self.len
    }
}

impl<B: Backend> Children<B> for Finished<'_, B> {
    type Live = u32;

    #[inline(always)]
    fn are_full(&self) -> bool {
        self.len >= MOST_FINISHED
    }

    #[inline(always)]
    fn live(&self, queens: B::Vector, _: &[B::Vector]) -> u32 {
        queens.nonzero_shorts()
    }

    #[inline(always)]
    fn take(&mut self, live: u32, fields: &[B::Vector]) {
        if self.len >= self.counted + 4 * B::LANES {
            self.cells.count(&self.names[self.counted..][..2 * B::LANES]);
            self.counted += 2 * B::LANES;
        }
        let names = fields[0] & self.backend.splat(NAMING * 0x1_0001);
        self.backend.pack_shorts(names, live, &mut self.names[self.len..]);
        self.len += live.count_ones() as usize;
    }
}
