//! For one block: which of its placements tolerate a probe's queen, or pair of queens.

use super::list::MAX_ROWS;
use super::words::Slice;
use crate::simd::Backend;

/// A little over 256, so that the tables' entries fall in different cache sets.
const PAIR_STRIDE: usize = 256 + 5;

/// No queen stands in column 15, so this probe has no partner. It pads a run.
pub const NO_PROBE: u64 = u64::MAX;

/// For each row and column of the probes, the block's planes of the square's two diagonals.
pub type SquarePlanes = [[[u8; 2]; 16]; MAX_ROWS];

pub struct Tables<B: Backend> {
    singles: [[B::Vector; 16]; MAX_ROWS],
    pairs: [[B::Vector; PAIR_STRIDE]; MAX_ROWS / 2],
}

impl<B: Backend> Tables<B> {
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

    /// The block's placements that share no diagonal with the probe that has these `columns`.
    #[inline(always)]
    pub fn partners<const PAIRS: usize, const PAIRED: bool>(&self, columns: u64) -> B::Vector {
        let mut partners = self.of_pair::<PAIRED>(0, columns);
        for pair in 1..PAIRS {
            partners = partners & self.of_pair::<PAIRED>(pair, columns);
        }
        partners
    }

    #[inline(always)]
    fn of_pair<const PAIRED: bool>(&self, pair: usize, columns: u64) -> B::Vector {
        let byte = usize::from((columns >> (8 * pair)) as u8);
        match PAIRED {
            true => self.pairs[pair][byte],
            false => self.singles[2 * pair][byte % 16] & self.singles[2 * pair + 1][byte / 16],
        }
    }
}

/// The probes that reach a block.
#[derive(Clone, Copy)]
pub struct Probes<'a, const PAIRS: usize> {
    pub len: usize,
    /// These three are a vector longer than `len`.
    pub tags: &'a [u32],
    first: &'a [u32],
    second: &'a [u32],
}

impl<'a, const PAIRS: usize> Probes<'a, PAIRS> {
    #[inline(always)]
    pub fn new(slice: Slice<'a>) -> Self {
        let second = slice.padded(if PAIRS > 4 { 2 } else { 1 });
        Self { len: slice.len, tags: slice.padded(0), first: slice.padded(1), second }
    }

    /// # Safety
    /// `at` must be less than `len` plus `MAX_LANES`.
    #[inline(always)]
    pub unsafe fn columns(self, at: usize) -> u64 {
        // SAFETY: the slices are padded that far.
        let (first, second) =
            unsafe { (*self.first.get_unchecked(at), *self.second.get_unchecked(at)) };
        u64::from(first) | if PAIRS > 4 { u64::from(second) << 32 } else { 0 }
    }
}
