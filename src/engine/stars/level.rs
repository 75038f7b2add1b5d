//! The states that have queens in the same rows, by their set of columns.

use std::ops::Range;

use super::aligned::Aligned;
use super::gathered::Gathered;
use super::geometry::State;
use crate::simd::{Backend, MAX_SHORTS};

/// With fewer packs than this in a bin, a branch at its end costs more than looking up each pack's slot.
const LONG_BIN: usize = 5;

/// A pack's *tag* is its slot, plus this mark unless it is the first of its bin.
pub const LATER_PACK: u8 = MAX_SHORTS as u8;

/// The states are in *packs*: a vector of their first words, and then one of their second. A pack has states
/// of one *bin*, which is one slot of one set. Its spare lanes have no free diagonal, so no queen fits them.
#[derive(Default)]
pub struct Level {
    words: Aligned,
    slots: usize,
    tags: Vec<u8>,
    /// The first pack of each bin, and the end of the last.
    starts: Vec<u32>,
    /// The most packs in any bin, and in any set.
    most_in_a_bin: usize,
    most_in_a_set: usize,
}

/// One of `1 << halvings` equal stretches of the packs of each bin, or of each set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Part {
    number: u64,
    halvings: u32,
}

impl Part {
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
        self.tags.clear();
        self.starts.clear();
        self.starts.push(0);
        self.most_in_a_bin = 0;
        self.most_in_a_set = 0;
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn packs(&self) -> usize {
        self.tags.len()
    }

    pub fn most_packs_in_a_bin(&self) -> usize {
        self.most_in_a_bin
    }

    /// Whether to read it bin by bin, and not set by set. The two have different parts.
    #[inline(always)]
    pub fn has_long_bins(&self) -> bool {
        self.slots == 1 || self.packs() >= LONG_BIN * (self.starts.len() - 1)
    }

    /// Whether a part may have more than one pack of any set.
    pub fn can_halve(&self, part: Part) -> bool {
        1 << part.halvings < self.most_in_a_set
    }

    /// Becomes a level of one set, with a list of states for each slot.
    pub fn start(&mut self, lists: &[Vec<State>], lanes: usize) {
        self.clear(lists.len());
        for (slot, list) in lists.iter().enumerate() {
            let mut mark = 0;
            for states in list.chunks(lanes) {
                let at = 2 * lanes * self.packs();
                self.words.grow_to(at + 2 * lanes);
                let pack = &mut self.words[at..][..2 * lanes];
                pack.fill(0);
                for (lane, state) in states.iter().enumerate() {
                    [pack[lane], pack[lanes + lane]] = *state;
                }
                self.tags.push(slot as u8 | std::mem::replace(&mut mark, LATER_PACK));
            }
            self.starts.push(self.packs() as u32);
            self.most_in_a_bin = self.most_in_a_bin.max(list.len().div_ceil(lanes));
        }
        self.most_in_a_set = self.packs();
    }

    /// Takes the gathered states as those of its next set.
    #[inline(always)]
    pub fn add_set<B: Backend>(&mut self, backend: B, gathered: &Gathered) {
        assert!(gathered.slots() == self.slots);
        let before = self.packs();
        let longest = gathered.longest().div_ceil(B::LANES);
        self.words.grow_to(2 * B::LANES * (before + self.slots * longest));
        let mut room = self.words[2 * B::LANES * before..].chunks_exact_mut(2 * B::LANES);
        for slot in 0..self.slots {
            let [first, second] = gathered.whole_vectors(slot, B::LANES);
            let vectors = first.chunks_exact(B::LANES).zip(second.chunks_exact(B::LANES));
            let mut mark = 0;
            for ((first, second), pack) in vectors.zip(&mut room) {
                backend.store(backend.load(first), pack);
                backend.store(backend.load(second), &mut pack[B::LANES..]);
                self.tags.push(slot as u8 | std::mem::replace(&mut mark, LATER_PACK));
            }
            self.starts.push(self.tags.len() as u32);
        }
        self.most_in_a_bin = self.most_in_a_bin.max(longest);
        self.most_in_a_set = self.most_in_a_set.max(self.packs() - before);
    }

    #[inline(always)]
    pub fn packs_of(&self, part: Part) -> Packs<'_> {
        let Self { words, slots, tags, starts, .. } = self;
        Packs { words, slots: *slots, tags, starts, part }
    }
}

/// One part of a level. As a copy, its fields can stay in registers while states are written.
#[derive(Clone, Copy)]
pub struct Packs<'a> {
    words: &'a [u32],
    slots: usize,
    tags: &'a [u8],
    starts: &'a [u32],
    part: Part,
}

impl<'a> Packs<'a> {
    #[inline(always)]
    pub fn of_bin(self, set: usize, slot: usize, lanes: usize) -> &'a [u32] {
        let bin = set * self.slots + slot;
        let packs = self.part.of(self.starts[bin], self.starts[bin + 1]);
        &self.words[2 * lanes * packs.start..2 * lanes * packs.end]
    }

    /// It also gives the tag of each pack.
    #[inline(always)]
    pub fn of_set(self, set: usize, lanes: usize) -> (&'a [u32], &'a [u8]) {
        let packs =
            self.part.of(self.starts[set * self.slots], self.starts[(set + 1) * self.slots]);
        (&self.words[2 * lanes * packs.start..2 * lanes * packs.end], &self.tags[packs])
    }
}
