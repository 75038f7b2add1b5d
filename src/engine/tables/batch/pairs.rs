//! The cells of two tables that belong together, and the sum of their products in each slot.

#![allow(unsafe_code, reason = "this is the innermost loop of the products")]

use std::ops::Range;

use super::digits::{SLOTS, Shorts};
use crate::simd::{Backend, MAX_LANES, Vector};

pub struct Pairs {
    places: Vec<[u16; 2]>,
    /// Every place in each table is under this.
    ends: [usize; 2],
}

impl Pairs {
    pub fn new(places: impl Iterator<Item = [u32; 2]>) -> Self {
        let short = |place: u32| u16::try_from(place).expect("a table has under 2^16 cells");
        let places: Vec<[u16; 2]> = places.map(|pair| pair.map(short)).collect();
        assert!(places.len() <= 1 << 16, "so many shorts add up within 32 bits");
        let end =
            |table: usize| places.iter().fold(0, |end, pair| end.max(usize::from(pair[table]) + 1));
        Self { ends: [0, 1].map(end), places }
    }

    /// For each slot, the sum of the products of some pairs.
    #[inline(always)]
    pub(super) fn products<B: Backend>(
        &self,
        backend: B,
        pairs: Range<usize>,
        tables: [&[Shorts]; 2],
    ) -> [u64; SLOTS] {
        assert!(tables[0].len() >= self.ends[0] && tables[1].len() >= self.ends[1]);
        let mut sums = [0; SLOTS];
        for first in Shorts::vectors::<B>() {
            let [mut low, mut high] = [ShortSums::new(backend); 2];
            for &[ours, theirs] in &self.places[pairs.clone()] {
                // SAFETY: every place is under its end, and both tables are that long.
                let [ours, theirs] = unsafe {
                    [
                        tables[0].get_unchecked(usize::from(ours)),
                        tables[1].get_unchecked(usize::from(theirs)),
                    ]
                };
                let ours = backend.load_shorts(&ours.0[first..]);
                let theirs = backend.load_shorts(&theirs.0[first..]);
                low.add(ours.low_product16(theirs));
                high.add(ours.high_product16(theirs));
            }
            let [low, high] = [low.totals(backend), high.totals(backend)];
            for (slot, sum) in sums[first..][..2 * B::LANES].iter_mut().enumerate() {
                let (lane, parity) = (slot / 2, slot % 2);
                *sum = u64::from(low[parity][lane]) + (u64::from(high[parity][lane]) << 16);
            }
        }
        sums
    }
}

/// Adds up shorts in 32 bits, with no need to unpack them.
#[derive(Clone, Copy)]
struct ShortSums<B: Backend> {
    /// Of the whole lanes, modulo 2^32, and of their upper shorts.
    lanes: B::Vector,
    upper: B::Vector,
}

impl<B: Backend> ShortSums<B> {
    #[inline(always)]
    fn new(backend: B) -> Self {
        Self { lanes: backend.zero(), upper: backend.zero() }
    }

    #[inline(always)]
    fn add(&mut self, shorts: B::Vector) {
        self.lanes = self.lanes.wrapping_add(shorts);
        self.upper = self.upper.wrapping_add(shorts.shift_right(16));
    }

    /// Those of the lower shorts, and those of the upper ones.
    #[inline(always)]
    fn totals(self, backend: B) -> [[u32; MAX_LANES]; 2] {
        let mut totals = [[0; MAX_LANES]; 2];
        backend.store(self.lanes.wrapping_sub(self.upper.shift_left(16)), &mut totals[0]);
        backend.store(self.upper, &mut totals[1]);
        totals
    }
}
