//! The rows of a tally that one block's placements add to.

#![allow(unsafe_code, reason = "this is an inner loop of the join")]

use super::tally::{CARRY, CHUNK, MAX_RUNS, Tally};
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
pub struct Target<'a, const CARRIES: bool> {
    counters: &'a mut [u8],
    carries: &'a mut [u8],
    row_starts: &'a [u32; MAX_BITS],
    run_starts: &'a [u32; MAX_RUNS],
    mask: usize,
}

impl<'a, const CARRIES: bool> Target<'a, CARRIES> {
    /// `sets` has a row of the tally for each placement of a block.
    #[inline(always)]
    pub fn new(tally: &'a mut Tally<CARRIES>, sets: &[u16], starts: &'a mut RowStarts) -> Self {
        assert!(sets.len().is_power_of_two() && sets.len() <= MAX_BITS);
        let mut largest = 0;
        for (start, &set) in starts.0.iter_mut().zip(sets) {
            *start = u32::from(set) * CHUNK as u32;
            largest = largest.max(set);
        }
        assert!(usize::from(largest) < tally.rows());
        let (counters, carries, run_starts) = tally.parts();
        Self { counters, carries, row_starts: &starts.0, run_starts, mask: sets.len() - 1 }
    }

    #[inline(always)]
    pub fn placements(&self) -> usize {
        self.mask + 1
    }

    /// Only the low bits of `placement` matter. `count` is under `CARRY`.
    #[inline(always)]
    pub fn add(&mut self, placement: usize, run: u8, count: u8) {
        let at =
            (self.row_starts[placement & self.mask] + self.run_starts[usize::from(run)]) as usize;
        self.counters[at] = self.counters[at].saturating_add(count);
        if CARRIES && self.counters[at] >= CARRY {
            self.counters[at] -= CARRY;
            self.carries[at] = self.carries[at].saturating_add(1);
        }
    }

    #[inline(always)]
    pub fn run_start(&self, run: usize) -> usize {
        self.run_starts[run] as usize
    }

    /// Adds a vector of counts, each under `CARRY`, to neighbouring runs.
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
        let (at, counters) = unsafe {
            let at = *self.row_starts.get_unchecked(placement) as usize + run_start;
            (at, self.counters.as_mut_ptr().add(at).cast::<u32>())
        };
        // SAFETY: as above, a vector of counters starts there.
        let mut sums = unsafe { backend.read(counters) }.saturating_add8(counts);
        if CARRIES && sums.has_a_top_bit8() {
            let over = sums & backend.splat(u32::from_ne_bytes([CARRY; 4]));
            let carries = self.carries[at..][..size_of::<B::Vector>()].as_mut_ptr().cast::<u32>();
            // SAFETY: the slice was cut to a whole vector.
            unsafe {
                backend
                    .read(carries)
                    .saturating_add8(over.shift_right(CARRY.ilog2()))
                    .write(carries)
            };
            sums = sums ^ over;
        }
        // SAFETY: they were read from there.
        unsafe { sums.write(counters) };
    }
}
