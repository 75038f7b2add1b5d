//! For one block: which of its placements tolerate a probe's queen, or pair of queens.

#![allow(unsafe_code, reason = "this is an inner loop of the join")]

use std::hint::select_unpredictable;

use super::super::list::MAX_ROWS;
use super::probes::Offsets;
use crate::simd::Backend;

/// A little over 256, so that the lookups' entries fall in different cache sets.
const PAIR_STRIDE: usize = 256 + 5;

/// No queen stands in column 15, so this entry stays empty.
const NOBODY: usize = 255;

/// For each row and column of the probes, the block's planes of the square's two diagonals.
pub type SquarePlanes = [[[u8; 2]; 16]; MAX_ROWS];

pub struct Lookups<B: Backend> {
    singles: [[B::Vector; 16]; MAX_ROWS],
    pairs: [[B::Vector; PAIR_STRIDE]; MAX_ROWS / 2],
}

impl<B: Backend> Lookups<B> {
    pub fn new(backend: B) -> Box<Self> {
        let zero = backend.zero();
        Box::new(Self {
            singles: [[zero; 16]; MAX_ROWS],
            pairs: [[zero; PAIR_STRIDE]; MAX_ROWS / 2],
        })
    }

    /// `PAIRS` pairs of rows are filled. A row past `rows` has column 0 alone, which all tolerate.
    #[inline(always)]
    pub fn fill_singles<const PAIRS: usize>(
        &mut self,
        planes: &[B::Vector],
        squares: &SquarePlanes,
        rows: usize,
        width: usize,
    ) {
        for (row, (singles, squares)) in
            self.singles.iter_mut().zip(squares).enumerate().take(2 * PAIRS)
        {
            let width = if row < rows { width } else { 1 };
            for (single, &[falling, rising]) in singles.iter_mut().zip(squares).take(width) {
                *single = planes[usize::from(falling)] & planes[usize::from(rising)];
            }
        }
    }

    #[inline(always)]
    pub fn fill_pairs<const PAIRS: usize>(&mut self, rows: usize, width: usize) {
        for pair in 0..PAIRS {
            let seconds = if 2 * pair + 1 < rows { width.min(15) } else { 1 };
            for second in 0..seconds {
                let tolerant = self.singles[2 * pair + 1][second];
                let entries = &mut self.pairs[pair][16 * second..][..16];
                for (first, entry) in entries.iter_mut().enumerate().take(width.clamp(1, 15)) {
                    *entry = self.singles[2 * pair][first] & tolerant;
                }
            }
        }
    }

    /// The block's placements that share no diagonal with a probe. Unless `real`, there are none.
    #[inline(always)]
    pub fn partners<const PAIRS: usize>(
        &self,
        offsets: Offsets<B, PAIRS>,
        real: bool,
    ) -> B::Vector {
        let entry = |pair: usize, offset: usize| {
            // SAFETY: an offset is a byte times the size of a vector, and a table has 256.
            unsafe { *self.pairs[pair].as_ptr().byte_add(offset) }
        };
        let nobody = NOBODY * size_of::<B::Vector>();
        let mut partners = entry(0, select_unpredictable(real, offsets.of_pair(0), nobody));
        for pair in 1..PAIRS {
            partners = partners & entry(pair, offsets.of_pair(pair));
        }
        partners
    }
}
