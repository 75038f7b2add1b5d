//! The states that have queens in the same rows, by their set of columns.

use std::ops::Range;

use super::aligned::Aligned;
use super::geometry::State;
use crate::simd::{Backend, MAX_SHORTS};

/// With fewer pairs than this in a bucket, a branch at its end costs more than looking up each pair's slot.
const LONG_BUCKET: usize = 5;

/// Is added to a pair's slot number, unless the pair is the first of its bucket.
pub const LATER_PAIR: u8 = MAX_SHORTS as u8;

/// A *bucket* has the states of one slot in one set. They lie in *pairs* of vectors: one of their first words,
/// and one of their second. Spare lanes have no free diagonal, so no queen fits them.
#[derive(Default)]
pub struct Level {
    words: Aligned,
    slots: usize,
    /// For each pair.
    slot_numbers: Vec<u8>,
    /// The first pair of each bucket, and the end of the last.
    starts: Vec<u32>,
    /// The most pairs in any bucket, and in any set.
    most_in_a_bucket: usize,
    most_in_a_set: usize,
}

/// One of `1 << halvings` equal stretches of the pairs of each bucket, or of each set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Portion {
    number: u64,
    halvings: u32,
}

impl Portion {
    pub const WHOLE: Self = Self { number: 0, halvings: 0 };

    pub fn halves(self) -> [Self; 2] {
        [0, 1].map(|half| Self { number: 2 * self.number + half, halvings: self.halvings + 1 })
    }

    #[inline(always)]
    fn of(self, start: u32, end: u32) -> Range<usize> {
        let bound = |number: u64| {
            start as usize + ((u64::from(end - start) * number) >> self.halvings) as usize
        };
        if self.halvings == 0 {
            start as usize..end as usize
        } else {
            bound(self.number)..bound(self.number + 1)
        }
    }
}

impl Level {
    pub fn clear(&mut self, slots: usize) {
        self.slots = slots;
        self.slot_numbers.clear();
        self.starts.clear();
        self.starts.push(0);
        self.most_in_a_bucket = 0;
        self.most_in_a_set = 0;
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn pairs(&self) -> usize {
        self.slot_numbers.len()
    }

    pub fn most_pairs_in_a_bucket(&self) -> usize {
        self.most_in_a_bucket
    }

    /// Whether to read it bucket by bucket, and not set by set. The two have different portions.
    #[inline(always)]
    pub fn has_long_buckets(&self) -> bool {
        self.slots == 1 || self.pairs() >= LONG_BUCKET * (self.starts.len() - 1)
    }

    /// Whether a portion may have more than one pair of any set.
    pub fn can_halve(&self, portion: Portion) -> bool {
        1 << portion.halvings < self.most_in_a_set
    }

    /// Becomes a level of one set, with a list of states for each slot.
    pub fn start(&mut self, lists: &[Vec<State>], lanes: usize) {
        self.clear(lists.len());
        for (slot, list) in lists.iter().enumerate() {
            let mut mark = 0;
            for states in list.chunks(lanes) {
                let at = 2 * lanes * self.pairs();
                self.words.grow_to(at + 2 * lanes);
                let pair = &mut self.words[at..][..2 * lanes];
                pair.fill(0);
                for (lane, state) in states.iter().enumerate() {
                    [pair[lane], pair[lanes + lane]] = *state;
                }
                self.slot_numbers.push(slot as u8 | std::mem::replace(&mut mark, LATER_PAIR));
            }
            self.starts.push(self.pairs() as u32);
            self.most_in_a_bucket = self.most_in_a_bucket.max(list.len().div_ceil(lanes));
        }
        self.most_in_a_set = self.pairs();
    }

    /// Appends a set. `of_slot` gives both words of a slot's states, in whole vectors, and no slot has more
    /// than `most` states.
    #[inline(always)]
    pub fn add_set<'a, B: Backend>(
        &mut self,
        backend: B,
        most: usize,
        of_slot: impl Fn(usize) -> [&'a [u32]; 2],
    ) {
        let before = self.pairs();
        let longest = most.div_ceil(B::LANES);
        self.words.grow_to(2 * B::LANES * (before + self.slots * longest));
        let mut room = self.words[2 * B::LANES * before..].chunks_exact_mut(2 * B::LANES);
        for slot in 0..self.slots {
            let [first, second] = of_slot(slot);
            let vectors = first.chunks_exact(B::LANES).zip(second.chunks_exact(B::LANES));
            let mut mark = 0;
            for ((first, second), pair) in vectors.zip(&mut room) {
                backend.store(backend.load(first), pair);
                backend.store(backend.load(second), &mut pair[B::LANES..]);
                self.slot_numbers.push(slot as u8 | std::mem::replace(&mut mark, LATER_PAIR));
            }
            self.starts.push(self.slot_numbers.len() as u32);
        }
        self.most_in_a_bucket = self.most_in_a_bucket.max(longest);
        self.most_in_a_set = self.most_in_a_set.max(self.pairs() - before);
    }

    #[inline(always)]
    pub fn pairs_of(&self, portion: Portion) -> PortionOfLevel<'_> {
        let Self { words, slots, slot_numbers, starts, .. } = self;
        PortionOfLevel { words, slots: *slots, slot_numbers, starts, portion }
    }
}

/// One portion of a level. As a copy, its fields can stay in registers while states are written.
#[derive(Clone, Copy)]
pub struct PortionOfLevel<'a> {
    words: &'a [u32],
    slots: usize,
    slot_numbers: &'a [u8],
    starts: &'a [u32],
    portion: Portion,
}

impl<'a> PortionOfLevel<'a> {
    #[inline(always)]
    pub fn of_bucket(self, set: usize, slot: usize, lanes: usize) -> &'a [u32] {
        let bucket = set * self.slots + slot;
        let pairs = self.portion.of(self.starts[bucket], self.starts[bucket + 1]);
        &self.words[2 * lanes * pairs.start..2 * lanes * pairs.end]
    }

    /// It also gives the slot number of each pair.
    #[inline(always)]
    pub fn of_set(self, set: usize, lanes: usize) -> (&'a [u32], &'a [u8]) {
        let pairs =
            self.portion.of(self.starts[set * self.slots], self.starts[(set + 1) * self.slots]);
        (&self.words[2 * lanes * pairs.start..2 * lanes * pairs.end], &self.slot_numbers[pairs])
    }
}
