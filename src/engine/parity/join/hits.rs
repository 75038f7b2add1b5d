//! The scan for blocks where few pairs are compatible: find each, and add one to its counter.
//!
//! It goes in stages with no branch that depends on the data: probes that have a partner, then
//! their nonzero words, then a bit of each word at a time.

#![allow(unsafe_code, reason = "this is an inner loop of the join")]

use super::super::list::RUN_SHIFT;
use super::counter::Counter;
use super::lookups::Lookups;
use super::probes::{Decoder, Probes};
use super::target::Target;
use crate::simd::{Backend, MAX_LANES, Vector};

const BATCH: usize = 256;
const ROUND: usize = 512;
const ROOM: usize = ROUND + (BATCH + 1) * MAX_LANES;

pub struct Hits<B> {
    found: Found,
    decoder: Decoder<B>,
    /// For each probe of a batch, the zero lanes of its partners.
    masks: [u32; BATCH],
    lucky: [u32; BATCH],
}

struct Found {
    /// Under `ROUND` between batches, and 0 between blocks.
    len: usize,
    /// Nonzero words of partners.
    words: [u32; ROOM],
    /// For each word, its run from `RUN_SHIFT` up, and below that the placement of its bit 0.
    places: [u32; ROOM],
}

impl<B: Backend> Hits<B> {
    pub fn new() -> Box<Self> {
        let found = Found { len: 0, words: [0; ROOM], places: [0; ROOM] };
        Box::new(Self { found, decoder: Decoder::new(), masks: [0; BATCH], lucky: [0; BATCH] })
    }

    /// `rare` says that most probes have no partner, which makes the first stage worth its cost.
    #[inline(always)]
    pub fn scan<C: Counter, const PAIRS: usize>(
        &mut self,
        backend: B,
        lookups: &Lookups<B>,
        probes: Probes<PAIRS>,
        rare: bool,
        target: &mut Target<C>,
    ) {
        let Self { found, decoder, masks, lucky } = self;
        for from in (0..probes.len()).step_by(BATCH) {
            let len = BATCH.min(probes.len() - from);
            let (offsets, tags) =
                (decoder.decode(backend, probes, from..from + len), &probes.tags()[from..][..len]);
            let mut words = found.len;
            if rare {
                for (four, masks) in
                    masks.as_chunks_mut::<4>().0.iter_mut().enumerate().take(len.div_ceil(4))
                {
                    for (place, mask) in masks.iter_mut().enumerate() {
                        // SAFETY: this is less than four past the batch. The write is volatile,
                        // as the compiler would otherwise build a vector, which is slower.
                        unsafe {
                            let zero_lanes = lookups
                                .partners(offsets.ahead(4 * four + place), true)
                                .zero_lanes();
                            std::ptr::write_volatile(mask, zero_lanes);
                        }
                    }
                }
                for &at in with_partners(backend, masks, len, lucky) {
                    // SAFETY: `at` is in the batch, and there were under `ROUND` words before it.
                    unsafe {
                        let partners = lookups.partners(offsets.ahead(at as usize), true);
                        words =
                            found.note(backend, words, partners, *tags.get_unchecked(at as usize));
                    }
                }
            } else {
                for (at, &tag) in tags.iter().enumerate() {
                    // SAFETY: as above.
                    words = unsafe {
                        found.note(backend, words, lookups.partners(offsets.ahead(at), true), tag)
                    };
                }
            }
            found.settle_down_to(backend, words, ROUND - 1, target);
        }
        found.settle_down_to(backend, found.len, 0, target);
    }

    /// For a handful of probes, which would not repay the lookups of pairs.
    #[inline(always)]
    pub fn scan_few<C: Counter, const PAIRS: usize>(
        &mut self,
        backend: B,
        lookups: &Lookups<B>,
        probes: Probes<PAIRS>,
        target: &mut Target<C>,
    ) {
        for from in (0..probes.len()).step_by(BATCH) {
            let mut words = self.found.len;
            for at in from..probes.len().min(from + BATCH) {
                let partners = lookups.partners_by_row::<PAIRS>(probes.columns(at));
                // SAFETY: there were under `ROUND` words before this batch.
                words = unsafe { self.found.note(backend, words, partners, probes.tags()[at]) };
            }
            let last = from + BATCH >= probes.len();
            self.found.settle_down_to(backend, words, if last { 0 } else { ROUND - 1 }, target);
        }
    }
}

/// The positions among the first `len` whose masks show a nonzero word.
#[inline(always)]
fn with_partners<'a, B: Backend>(
    backend: B,
    masks: &[u32; BATCH],
    len: usize,
    lucky: &'a mut [u32; BATCH],
) -> &'a [u32] {
    let (mut found, mut positions) = (0, backend.lane_numbers());
    for (vector, masks) in masks.chunks_exact(B::LANES).enumerate() {
        let some = (backend.load(masks) ^ backend.splat(B::ALL_LANES)).nonzero_lanes();
        let some = some & backend.first_lanes(len.saturating_sub(vector * B::LANES));
        backend.store_lanes(positions, some, &mut lucky[found..]);
        found += some.count_ones() as usize;
        positions = positions.wrapping_add(backend.splat(B::LANES as u32));
    }
    &lucky[..found]
}

impl Found {
    /// Appends the nonzero words of a probe's partners to the first `len`, and returns the new length.
    ///
    /// # Safety
    /// A vector must fit after `len`.
    #[inline(always)]
    unsafe fn note<B: Backend>(
        &mut self,
        backend: B,
        len: usize,
        partners: B::Vector,
        tag: u32,
    ) -> usize {
        let places = backend
            .splat(!0 << RUN_SHIFT)
            .select(backend.splat(tag), backend.lane_numbers().shift_left(5));
        let nonzero = partners.nonzero_lanes();
        // SAFETY: the caller vouches for the room.
        unsafe {
            partners.write_lanes(nonzero, self.words.as_mut_ptr().add(len));
            places.write_lanes(nonzero, self.places.as_mut_ptr().add(len));
        }
        len + nonzero.count_ones() as usize
    }

    #[inline(always)]
    fn settle_down_to<B: Backend, C: Counter>(
        &mut self,
        backend: B,
        mut len: usize,
        most: usize,
        target: &mut Target<C>,
    ) {
        while len > most {
            len = self.settle_a_bit_each(backend, len, target);
        }
        self.len = len;
    }

    /// Counts the lowest bit of each word, and keeps the words that have more.
    #[inline(always)]
    fn settle_a_bit_each<B: Backend, C: Counter>(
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
            backend.store_lanes(rest, nonzero, &mut self.words[kept..]);
            backend.store_lanes(places, nonzero, &mut self.places[kept..]);
            kept += nonzero.count_ones() as usize;
        }
        kept
    }
}
