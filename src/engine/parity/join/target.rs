//! The rows of a tally that one block's placements add to.

#![allow(unsafe_code, reason = "this is an inner loop of the join")]

use super::counter::{CHUNK, Counter};
use super::tally::MAX_RUNS;
use super::tally::Tally;
use crate::simd::{Backend, MAX_LANES, Vector};

const MAX_BITS: usize = 32 * MAX_LANES;

/// Where each placement's row starts. It is kept between blocks, to save clearing it.
pub struct RowStarts([u32; MAX_BITS]);

impl RowStarts {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; MAX_BITS]))
    }
}

/// A row's start plus any run's start is a counter.
pub struct Target<'a, C> {
    counters: &'a mut [C],
    row_starts: &'a [u32; MAX_BITS],
    run_starts: &'a [u32; MAX_RUNS],
    mask: usize,
}

impl<'a, C: Counter> Target<'a, C> {
    /// `sets` has a row of the tally for each placement of a block.
    #[inline(always)]
    pub fn new(tally: &'a mut Tally<C>, sets: &[u16], starts: &'a mut RowStarts) -> Self {
        assert!(sets.len().is_power_of_two() && sets.len() <= MAX_BITS);
        let mut largest = 0;
        for (start, &set) in starts.0.iter_mut().zip(sets) {
            *start = u32::from(set) * CHUNK as u32;
            largest = largest.max(set);
        }
        assert!(usize::from(largest) < tally.rows());
        let (counters, run_starts) = tally.counters();
        Self { counters, row_starts: &starts.0, run_starts, mask: sets.len() - 1 }
    }

    #[inline(always)]
    pub fn placements(&self) -> usize {
        self.mask + 1
    }

    /// Only the low bits of `placement` matter.
    #[inline(always)]
    pub fn add(&mut self, placement: usize, run: u8, count: u8) {
        // SAFETY: `new` set and checked the starts of the rows under `mask`.
        let counter = unsafe {
            let row = *self.row_starts.get_unchecked(placement & self.mask);
            self.counters.get_unchecked_mut((row + self.run_starts[usize::from(run)]) as usize)
        };
        *counter = counter.plus(count);
    }

    #[inline(always)]
    pub fn run_start(&self, run: usize) -> usize {
        self.run_starts[run] as usize
    }

    /// Adds a vector of counts, of one or two bytes as the counters are, to neighbouring runs.
    ///
    /// # Safety
    /// `placement` must be one of the block's, and `run_start` that of a run with a vector of
    /// runs left in its chunk.
    #[inline(always)]
    pub unsafe fn add_vector<B: Backend>(
        &mut self,
        backend: B,
        placement: usize,
        run_start: usize,
        counts: B::Vector,
    ) {
        // SAFETY: `new` checked the row's start, and the caller the rest.
        unsafe {
            let row = *self.row_starts.get_unchecked(placement) as usize;
            let counters = self.counters.as_mut_ptr().add(run_start).add(row).cast::<u32>();
            match size_of::<C>() {
                1 => backend.read(counters).saturating_add8(counts).write(counters),
                _ => backend.read(counters).saturating_add16(counts).write(counters),
            }
        }
    }
}
