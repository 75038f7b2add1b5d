//! The states that have queens in the same rows, by their set of columns.

use super::buckets::Buckets;
use super::gathered::Gathered;
use super::geometry::State;
use crate::simd::{Backend, MAX_LANES, MAX_SHORTS};

/// With fewer pairs than this in a bucket, a branch at its end costs more than looking up each pair's slot.
const LONG_BUCKET: usize = 5;

/// Is added to a pair's slot number, unless the pair is the first of its bucket.
pub const LATER_PAIR: u8 = MAX_SHORTS as u8;

/// Slot numbers are written so many at a time.
const NUMBERS_TOGETHER: usize = 32;

/// Each set has a bucket for each slot. A bucket is whole *pairs* of vectors: one of first words, and one of second
/// words. Spare lanes have a first word of zero, so no queen fits them.
#[derive(Default)]
pub struct Level {
    buckets: Buckets,
    slots: usize,
    /// For each pair, and then some spare ones. With one slot there are none.
    slot_numbers: Vec<u8>,
}

impl Level {
    pub fn clear(&mut self, slots: usize) {
        self.buckets.clear();
        self.slots = slots;
    }

    #[inline(always)]
    pub fn buckets(&self) -> &Buckets {
        &self.buckets
    }

    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.slots
    }

    #[inline(always)]
    pub fn slot_numbers(&self) -> &[u8] {
        assert!(self.slots > 1);
        &self.slot_numbers
    }

    /// Whether to read it bucket by bucket, and not set by set.
    #[inline(always)]
    pub fn has_long_buckets(&self, lanes: usize) -> bool {
        self.slots == 1 || self.buckets.states() >= LONG_BUCKET * lanes * self.buckets.len()
    }

    /// Adds a bucket with these states.
    pub fn add_list(&mut self, slot: usize, list: &[State], lanes: usize) {
        let (words, start) = self.room(list.len() + lanes);
        for (direction, words) in words.into_iter().enumerate() {
            let padded = list.iter().map(|state| state[direction]).chain([0; MAX_LANES]);
            words[start..].iter_mut().zip(padded).for_each(|(to, word)| *to = word);
        }
        self.end_bucket(slot, list.len().div_ceil(lanes), lanes);
    }

    /// Adds a set with the gathered states.
    #[inline(always)]
    pub fn add_gathered<B: Backend>(&mut self, backend: B, gathered: &Gathered) {
        // Copying as much for each slot spares a branch that is hard to predict. The next slot overwrites the excess.
        let len = gathered.longest().next_multiple_of(B::LANES);
        let pairs = |slot: usize| gathered.len(slot).div_ceil(B::LANES);
        let ([first, second], slots) = (gathered.words(), self.slots);
        let ([to_first, to_second], mut end) = self.buckets.room(slots * len);
        for slot in 0..slots {
            let from = gathered.start(slot);
            let from = first[from..][..len]
                .chunks_exact(B::LANES)
                .zip(second[from..][..len].chunks_exact(B::LANES));
            let to = to_first[end..][..len]
                .chunks_exact_mut(B::LANES)
                .zip(to_second[end..][..len].chunks_exact_mut(B::LANES));
            for (from, to) in from.zip(to) {
                backend.store(backend.load(from.0), to.0);
                backend.store(backend.load(from.1), to.1);
            }
            number_pairs(&mut self.slot_numbers, end / B::LANES, pairs(slot), slot);
            end += pairs(slot) * B::LANES;
        }
        self.buckets.extend((0..slots).map(|slot| (pairs(slot) * B::LANES) as u32));
    }

    /// See [`Buckets::room`].
    #[inline(always)]
    pub fn room(&mut self, states: usize) -> ([&mut [u32]; 2], usize) {
        self.buckets.room(states)
    }

    /// Ends a bucket, once so many `pairs` have been written to the room.
    #[inline(always)]
    pub fn end_bucket(&mut self, slot: usize, pairs: usize, lanes: usize) {
        if self.slots > 1 {
            number_pairs(&mut self.slot_numbers, self.buckets.states() / lanes, pairs, slot);
        }
        self.buckets.extend([(pairs * lanes) as u32]);
    }
}

/// Writes the slot numbers of a bucket's `pairs`, from its `first` on. It may overwrite later ones.
#[inline(always)]
fn number_pairs(numbers: &mut Vec<u8>, first: usize, pairs: usize, slot: usize) {
    if numbers.len() < first + pairs + NUMBERS_TOGETHER {
        numbers.resize(first + pairs + 64 * NUMBERS_TOGETHER, 0);
    }
    let mut next = first;
    loop {
        numbers[next..][..NUMBERS_TOGETHER].fill(slot as u8 | LATER_PAIR);
        next += NUMBERS_TOGETHER;
        if next >= first + pairs {
            break;
        }
    }
    numbers[first] = slot as u8;
}
