//! The rows of a tally that one block's placements add to.

use super::tally::{Cell, Tally};
use crate::simd::{MAX_LANES, Vector};

const MAX_BITS: usize = 32 * MAX_LANES;

/// Where each placement's row starts. It is kept between blocks, to save clearing it.
pub struct RowStarts([u32; MAX_BITS]);

impl RowStarts {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; MAX_BITS]))
    }
}

/// Every row start is followed by at least `TILE` cells, which is all that a run can reach.
pub struct Target<'a, C> {
    cells: &'a mut [C],
    starts: &'a [u32; MAX_BITS],
    mask: usize,
}

impl<'a, C: Cell> Target<'a, C> {
    /// `sets` has a column set for each placement of a block.
    #[inline(always)]
    pub fn new(tally: &'a mut Tally<C>, sets: &[u16], starts: &'a mut RowStarts) -> Self {
        assert!(sets.len().is_power_of_two() && sets.len() <= MAX_BITS);
        let (stride, mut largest) = (tally.stride as u32, 0);
        for (start, &set) in starts.0.iter_mut().zip(sets) {
            *start = u32::from(set) * stride;
            largest = largest.max(set);
        }
        assert!(usize::from(largest) < tally.rows);
        Self { cells: tally.cells(), starts: &starts.0, mask: sets.len() - 1 }
    }

    #[inline(always)]
    pub fn placements(&self) -> usize {
        self.mask + 1
    }

    /// Only the low bits of `placement` matter.
    #[inline(always)]
    pub fn add(&mut self, placement: usize, run: u8, count: u16) {
        // SAFETY: `new` checked these starts, and a row reaches 256 cells.
        let cell = unsafe {
            let start = *self.starts.get_unchecked(placement & self.mask);
            self.cells.get_unchecked_mut(start as usize + usize::from(run))
        };
        *cell = cell.plus(count);
    }

    /// The same rows, if the vector flush can add to them.
    #[inline(always)]
    pub fn as_narrow(&mut self) -> Option<Target<'_, u16>> {
        Some(Target { cells: C::as_narrow(self.cells)?, starts: self.starts, mask: self.mask })
    }
}

impl Target<'_, u16> {
    /// Adds a vector of 16-bit counts to the cells from `first_run` on.
    ///
    /// # Safety
    /// `placement` must be one of the block's, and the vector must end within `TILE` runs.
    #[inline(always)]
    pub unsafe fn add_vector<B: crate::simd::Backend>(
        &mut self,
        backend: B,
        placement: usize,
        first_run: usize,
        counts: B::Vector,
    ) {
        // SAFETY: `new` checked the row's start, and the caller the rest.
        unsafe {
            let start = *self.starts.get_unchecked(placement) as usize;
            let cells = self.cells.as_mut_ptr().add(first_run).add(start).cast::<u32>();
            backend.read(cells).saturating_add16(counts).write(cells);
        }
    }
}
