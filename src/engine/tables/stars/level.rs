//! The states that have queens in the same rows, by their set of columns.

use super::aligned::Aligned;
use super::gathered::Gathered;
use super::geometry::State;
use super::portion::Portion;
use crate::simd::{Backend, MAX_LANES, MAX_SHORTS};

/// With fewer pairs than this in a bucket, a branch at its end costs more than looking up each pair's slot.
const LONG_BUCKET: usize = 5;

/// Is added to a pair's slot number, unless the pair is the first of its bucket.
pub const LATER_PAIR: u8 = MAX_SHORTS as u8;

/// Slot numbers are written so many at a time.
const NUMBERS_TOGETHER: usize = 32;

/// A *bucket* has the states of one slot in one set. They lie in *pairs* of vectors: one of their first words,
/// and one of their second. Spare lanes have a first word of zero, so no queen fits them.
#[derive(Default)]
pub struct Level {
    words: [Aligned; 2],
    slots: usize,
    pairs: usize,
    /// For each pair, and then some spare ones.
    slot_numbers: Vec<u8>,
    /// Where the words of each bucket start, and where those of the last end.
    starts: Vec<u32>,
    most_in_a_bucket: usize,
}

/// Some sets that are read once each, in the order that they were added.
#[derive(Default)]
pub struct Queue {
    pub level: Level,
    next: usize,
}

impl Level {
    pub fn clear(&mut self, slots: usize) {
        (self.slots, self.pairs, self.most_in_a_bucket) = (slots, 0, 0);
        self.starts.clear();
        self.starts.push(0);
    }

    /// The most that it has ever held.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        2 * size_of_val(&*self.words[0])
    }

    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.slots
    }

    #[inline(always)]
    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// With their padding.
    #[inline(always)]
    pub fn most_states_in_a_bucket(&self) -> usize {
        self.most_in_a_bucket
    }

    /// Whether to read it bucket by bucket, and not set by set.
    #[inline(always)]
    pub fn has_long_buckets(&self) -> bool {
        self.slots == 1 || self.pairs >= LONG_BUCKET * (self.starts.len() - 1)
    }

    /// Adds a bucket with these states.
    pub fn add_list(&mut self, slot: usize, list: &[State], lanes: usize) {
        let (words, start) = self.room(list.len(), lanes);
        for (direction, words) in words.into_iter().enumerate() {
            let padded = list.iter().map(|state| state[direction]).chain([0; MAX_LANES]);
            words[start..].iter_mut().zip(padded).for_each(|(to, word)| *to = word);
        }
        self.end_bucket(slot, list.len().div_ceil(lanes), lanes);
    }

    /// Adds a set with a portion of the gathered states.
    #[inline(always)]
    pub fn add_gathered<B: Backend>(&mut self, backend: B, gathered: &Gathered, portion: Portion) {
        // Copying as much for each slot spares a branch that is hard to predict. The next slot overwrites the excess.
        let longest = gathered.longest().div_ceil(B::LANES);
        let len = portion.most_of(longest) * B::LANES;
        self.room(self.slots * len, B::LANES);
        for slot in 0..self.slots {
            let pairs = portion.of(gathered.len(slot).div_ceil(B::LANES));
            let (from, to) = (gathered.start(slot) + pairs.start * B::LANES, self.pairs * B::LANES);
            let ([first, second], [to_first, to_second]) = (gathered.words(), &mut self.words);
            let from = first[from..][..len]
                .chunks_exact(B::LANES)
                .zip(second[from..][..len].chunks_exact(B::LANES));
            let to = to_first[to..][..len]
                .chunks_exact_mut(B::LANES)
                .zip(to_second[to..][..len].chunks_exact_mut(B::LANES));
            for (from, to) in from.zip(to) {
                backend.store(backend.load(from.0), to.0);
                backend.store(backend.load(from.1), to.1);
            }
            self.end_bucket(slot, pairs.len(), B::LANES);
        }
    }

    /// Both arrays, and where the next bucket starts in them. After that they have room for so many `states`, and a vector.
    #[inline(always)]
    pub fn room(&mut self, states: usize, lanes: usize) -> ([&mut [u32]; 2], usize) {
        let start = self.pairs * lanes;
        let [first, second] = &mut self.words;
        first.grow_to(start + states + lanes);
        second.grow_to(start + states + lanes);
        ([first, second], start)
    }

    /// Ends a bucket, once so many `pairs` have been written to the [room](Self::room).
    #[inline(always)]
    pub fn end_bucket(&mut self, slot: usize, pairs: usize, lanes: usize) {
        let (start, end) = (self.pairs, self.pairs + pairs);
        if self.slot_numbers.len() < end + NUMBERS_TOGETHER {
            self.slot_numbers.resize(end + 64 * NUMBERS_TOGETHER, 0);
        }
        let mut next = start;
        loop {
            self.slot_numbers[next..][..NUMBERS_TOGETHER].fill(slot as u8 | LATER_PAIR);
            next += NUMBERS_TOGETHER;
            if next >= end || self.slots == 1 {
                break;
            }
        }
        self.slot_numbers[start] = slot as u8;
        self.starts.push(u32::try_from(end * lanes).expect("a level fits the memory"));
        (self.pairs, self.most_in_a_bucket) = (end, self.most_in_a_bucket.max(pairs * lanes));
    }

    #[inline(always)]
    pub fn view(&self) -> LevelView<'_> {
        let Self { words: [first, second], slots, slot_numbers, starts, .. } = self;
        LevelView { words: [first, second], slots: *slots, slot_numbers, starts }
    }
}

/// As a copy, its fields can stay in registers while states are written.
#[derive(Clone, Copy)]
pub struct LevelView<'a> {
    words: [&'a [u32]; 2],
    slots: usize,
    slot_numbers: &'a [u8],
    starts: &'a [u32],
}

impl<'a> LevelView<'a> {
    /// Both words of the states from one bucket up to another.
    #[inline(always)]
    fn between(self, first: usize, end: usize) -> [&'a [u32]; 2] {
        let words = self.starts[first] as usize..self.starts[end] as usize;
        [&self.words[0][words.clone()], &self.words[1][words]]
    }

    #[inline(always)]
    pub fn bucket(self, set: usize, slot: usize) -> [&'a [u32]; 2] {
        let bucket = set * self.slots + slot;
        self.between(bucket, bucket + 1)
    }

    /// It also gives the slot number of each pair, which only a level with several slots has.
    #[inline(always)]
    pub fn set(self, set: usize, lanes: usize) -> ([&'a [u32]; 2], &'a [u8]) {
        assert!(self.slots > 1);
        let first = set * self.slots;
        (
            self.between(first, first + self.slots),
            &self.slot_numbers[self.starts[first] as usize / lanes..],
        )
    }
}

impl Queue {
    pub fn clear(&mut self, slots: usize) {
        self.level.clear(slots);
        self.next = 0;
    }

    /// The place in its level of the set that came first.
    #[inline(always)]
    pub fn next(&self) -> usize {
        self.next
    }

    /// Drops that set. After the last one, the queue starts over in the same memory.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.next += 1;
        if self.next * self.level.slots + 1 == self.level.starts.len() {
            self.clear(self.level.slots);
        }
    }
}
