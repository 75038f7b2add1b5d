//! The result of a join for one tile: pairs of placements, counted by their column sets.

use std::ops::Range;

use super::super::columns::TILE;
use super::cell::{Cell, LINE};
use crate::simd::Backend;

/// A placement names its row in 16 bits.
pub const MAX_TALLY_ROWS: usize = 1 << 16;

/// A row for each column set of each of the tree's classes, and in it a cell for each run of
/// probes. Each chunk of runs has all its rows together, so that a flush stays within few pages.
pub struct Tally<C> {
    storage: Vec<C>,
    /// Where the cells start, on a cache line.
    offset: usize,
    pub runs: usize,
    pub rows: usize,
    /// Where each run is in row 0. Those past `runs` repeat the last chunk.
    run_starts: Box<[u32; TILE]>,
}

/// The rows of a tally that one class adds to.
#[derive(Clone, Copy)]
pub struct Table<'a, C> {
    cells: &'a [C],
    /// From a chunk of runs to the next.
    stride: usize,
}

impl<C: Cell> Tally<C> {
    pub fn new(runs: usize, rows: usize) -> Self {
        assert!((1..=TILE).contains(&runs) && rows <= MAX_TALLY_ROWS);
        let storage: Vec<C> = Vec::with_capacity(runs.next_multiple_of(C::CHUNK) * rows + C::CHUNK);
        let offset = storage.as_ptr().align_offset(LINE) % C::CHUNK;
        let start =
            |run: usize| (run.min(runs - 1) / C::CHUNK * rows * C::CHUNK + run % C::CHUNK) as u32;
        Self { storage, offset, runs, rows, run_starts: Box::new(std::array::from_fn(start)) }
    }

    pub fn clear(&mut self) {
        self.storage.clear();
        let len = self.runs.next_multiple_of(C::CHUNK) * self.rows + C::CHUNK;
        self.storage.resize(len, C::default());
    }

    /// A cell is at its run's start plus a chunk for each row.
    #[inline(always)]
    pub fn cells(&mut self) -> (&mut [C], &[u32; TILE]) {
        let len = self.runs.next_multiple_of(C::CHUNK) * self.rows;
        (&mut self.storage[self.offset..][..len], &self.run_starts)
    }

    pub fn table(&self, first_row: usize) -> Table<'_, C> {
        let cells = &self.storage[self.offset + first_row * C::CHUNK..];
        Table { cells, stride: self.rows * C::CHUNK }
    }
}

impl<C: Cell> Table<'_, C> {
    /// The weighted sum of dark times light, or `None` if a cell is full. `bands` are ranges of
    /// rows, each with a weight for every run.
    pub fn dot<'a, B: Backend>(
        self,
        backend: B,
        other: Self,
        bands: impl Iterator<Item = (Range<usize>, &'a [u8])>,
    ) -> Option<u128> {
        backend.enter(
            #[inline(always)]
            || {
                let (mut total, mut largest) = (0_u128, [C::default(); LINE]);
                for (rows, weights) in bands {
                    for (chunk, weights) in weights.chunks(C::CHUNK).enumerate() {
                        let mut sums = [C::Sum::default(); LINE];
                        for row in rows.clone() {
                            let (ours, theirs) = (self.line(chunk, row), other.line(chunk, row));
                            for cell in 0..C::CHUNK {
                                largest[cell] = largest[cell].max(ours[cell]).max(theirs[cell]);
                                sums[cell] = sums[cell] + ours[cell].times(theirs[cell]);
                            }
                        }
                        for (&sum, &weight) in sums.iter().zip(weights) {
                            total += sum.into() * u128::from(weight);
                        }
                    }
                }
                (!largest.contains(&C::FULL)).then_some(total)
            },
        )
    }

    #[inline(always)]
    fn line(&self, chunk: usize, row: usize) -> &[C] {
        &self.cells[chunk * self.stride + row * C::CHUNK..][..C::CHUNK]
    }
}
