//! The scan for blocks where few pairs are compatible: find each, and add one to its cell.
//!
//! It goes in stages with no branch that depends on the data: probes that have a partner, then
//! their nonzero words, then a bit of each word at a time.

use super::list::RUN_SHIFT;
use super::tables::{Probes, Tables};
use super::tally::Cell;
use super::target::Target;
use crate::simd::{Backend, MAX_LANES, Vector};

const BATCH: usize = 128;
const ROUND: usize = 512;
const ROOM: usize = ROUND + (BATCH + 1) * MAX_LANES;

pub struct Hits {
    /// Nonzero words of partners.
    words: [u32; ROOM],
    /// For each word, its run from `RUN_SHIFT` up, and below that the placement of its bit 0.
    places: [u32; ROOM],
}

impl Hits {
    pub fn new() -> Box<Self> {
        Box::new(Self { words: [0; ROOM], places: [0; ROOM] })
    }

    /// `rare` says that most probes have no partner, which makes the first stage worth its cost.
    #[inline(always)]
    pub fn scan<B: Backend, C: Cell, const PAIRS: usize, const PAIRED: bool>(
        &mut self,
        backend: B,
        tables: &Tables<B>,
        probes: Probes<PAIRS>,
        rare: bool,
        target: &mut Target<C>,
    ) {
        let mut len = 0;
        for from in (0..probes.len).step_by(BATCH) {
            let batch = from..probes.len.min(from + BATCH);
            if rare {
                let (mut lucky, mut found) = ([0_u32; BATCH], 0);
                for at in batch {
                    // SAFETY: `at` is under `len`, and `found` under the probes seen in this batch.
                    let columns = unsafe {
                        *lucky.get_unchecked_mut(found) = at as u32;
                        probes.columns(at)
                    };
                    found += usize::from(tables.partners::<PAIRS, PAIRED>(columns).any());
                }
                for &at in &lucky[..found] {
                    // SAFETY: `at` is of this batch, and `len` was under `ROUND` at its start.
                    len = unsafe {
                        self.note::<B, PAIRS, PAIRED>(backend, tables, probes, at as usize, len)
                    };
                }
            } else {
                for at in batch {
                    // SAFETY: as above.
                    len =
                        unsafe { self.note::<B, PAIRS, PAIRED>(backend, tables, probes, at, len) };
                }
            }
            while len >= ROUND {
                len = self.settle_a_bit_each(backend, len, target);
            }
        }
        while len > 0 {
            len = self.settle_a_bit_each(backend, len, target);
        }
    }

    /// Appends the nonzero words of a probe's partners, and returns the new length.
    ///
    /// # Safety
    /// `at` must be under `probes.len`, and a vector must fit after `len`.
    #[inline(always)]
    unsafe fn note<B: Backend, const PAIRS: usize, const PAIRED: bool>(
        &mut self,
        backend: B,
        tables: &Tables<B>,
        probes: Probes<PAIRS>,
        at: usize,
        len: usize,
    ) -> usize {
        // SAFETY: the caller vouches for both positions.
        unsafe {
            let partners = tables.partners::<PAIRS, PAIRED>(probes.columns(at));
            let run =
                backend.splat(*probes.tags.get_unchecked(at)) & backend.splat(!0 << RUN_SHIFT);
            let places = run | backend.lane_numbers().shift_left(5);
            let nonzero = partners.nonzero_lanes();
            partners.compress(nonzero).write(self.words.as_mut_ptr().add(len));
            places.compress(nonzero).write(self.places.as_mut_ptr().add(len));
            len + nonzero.count_ones() as usize
        }
    }

    /// Counts the lowest bit of each word, and keeps the words that have more.
    #[inline(always)]
    fn settle_a_bit_each<B: Backend, C: Cell>(
        &mut self,
        backend: B,
        len: usize,
        target: &mut Target<C>,
    ) -> usize {
        for (&word, &place) in self.words[..len].iter().zip(&self.places[..len]) {
            target.add((place + word.trailing_zeros()) as usize, (place >> RUN_SHIFT) as u8, 1);
        }
        let mut kept = 0;
        for from in (0..len).step_by(B::LANES) {
            let (words, places) =
                (backend.load(&self.words[from..]), backend.load(&self.places[from..]));
            let rest = words & words.wrapping_sub(backend.splat(1));
            let nonzero = rest.nonzero_lanes() & backend.first_lanes(len - from);
            backend.store(rest.compress(nonzero), &mut self.words[kept..]);
            backend.store(places.compress(nonzero), &mut self.places[kept..]);
            kept += nonzero.count_ones() as usize;
        }
        kept
    }
}
