//! The result of a join for one tile: pairs of placements, counted by their column sets.

use std::ops::Range;

use super::super::columns::TILE;
use crate::simd::Backend;

/// A counter that sticks at `FULL` and never wraps.
pub trait Cell: Copy + Default + Ord + Into<u64> + Send + Sync + 'static {
    const FULL: Self;

    fn plus(self, count: u16) -> Self;

    /// The same cells, if the vector flush can add to them.
    fn as_narrow(cells: &mut [Self]) -> Option<&mut [u16]>;
}

impl Cell for u16 {
    const FULL: u16 = u16::MAX;

    #[inline(always)]
    fn plus(self, count: u16) -> u16 {
        self.saturating_add(count)
    }

    #[inline(always)]
    fn as_narrow(cells: &mut [u16]) -> Option<&mut [u16]> {
        Some(cells)
    }
}

impl Cell for u32 {
    const FULL: u32 = u32::MAX;

    #[inline(always)]
    fn plus(self, count: u16) -> u32 {
        self.saturating_add(count.into())
    }

    #[inline(always)]
    fn as_narrow(_: &mut [u32]) -> Option<&mut [u16]> {
        None
    }
}

/// Runs side by side: a cache line of narrow cells.
pub const CHUNK: usize = 32;

/// A row for each of the tree's column sets, and in it a cell for each run of probes. Each chunk
/// of runs has all its rows together, so that a flush stays within a few pages.
pub struct Tally<C> {
    storage: Vec<C>,
    /// Where the cells start, on a cache line.
    offset: usize,
    pub runs: usize,
    pub rows: usize,
    /// Where each run is in row 0. Those past `runs` repeat the last chunk.
    run_starts: Box<[u32; TILE]>,
}

impl<C: Cell> Tally<C> {
    pub fn new(runs: usize, rows: usize) -> Self {
        assert!((1..=TILE).contains(&runs));
        let storage: Vec<C> = Vec::with_capacity(runs.next_multiple_of(CHUNK) * rows + CHUNK);
        let offset = storage.as_ptr().align_offset(64) % CHUNK;
        let start = |run: usize| (run.min(runs - 1) / CHUNK * rows * CHUNK + run % CHUNK) as u32;
        Self { storage, offset, runs, rows, run_starts: Box::new(std::array::from_fn(start)) }
    }

    pub fn most_bytes(rows: usize) -> usize {
        size_of::<C>() * (rows + 4) * TILE
    }

    pub fn clear(&mut self) {
        self.storage.clear();
        self.storage.resize(self.runs.next_multiple_of(CHUNK) * self.rows + CHUNK, C::default());
    }

    /// A cell is at its run's start plus `CHUNK` for each row.
    #[inline(always)]
    pub fn cells(&mut self) -> (&mut [C], &[u32; TILE]) {
        let len = self.runs.next_multiple_of(CHUNK) * self.rows;
        (&mut self.storage[self.offset..][..len], &self.run_starts)
    }

    /// The weighted sum of dark times light, or `None` if a cell is full. `bands` are ranges of
    /// rows, each with a weight for every run.
    pub fn dot<'a, B: Backend>(
        &self,
        backend: B,
        other: &Self,
        bands: impl Iterator<Item = (Range<usize>, &'a [u8])>,
    ) -> Option<u128> {
        backend.enter(
            #[inline(always)]
            || {
                let (mut total, mut largest) = (0_u128, [C::default(); CHUNK]);
                for (rows, weights) in bands {
                    for (chunk, weights) in weights.chunks(CHUNK).enumerate() {
                        let mut sums = [0_u64; CHUNK];
                        for row in rows.clone() {
                            let at = (chunk * self.rows + row) * CHUNK;
                            let ours = &self.storage[self.offset + at..][..CHUNK];
                            let theirs = &other.storage[other.offset + at..][..CHUNK];
                            for cell in 0..CHUNK {
                                largest[cell] = largest[cell].max(ours[cell]).max(theirs[cell]);
                                let product = ours[cell].into() * theirs[cell].into();
                                sums[cell] = match size_of::<C>() {
                                    2 => sums[cell].wrapping_add(product),
                                    _ => sums[cell].saturating_add(product),
                                };
                            }
                        }
                        for (sum, weight) in sums.into_iter().zip(weights) {
                            if sum == u64::MAX {
                                return None;
                            }
                            total += u128::from(sum) * u128::from(*weight);
                        }
                    }
                }
                (!largest.contains(&C::FULL)).then_some(total)
            },
        )
    }
}
