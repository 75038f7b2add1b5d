//! The states that have queens in the same rows, by their set of columns.

use super::aligned::Aligned;
use super::gathered::Gathered;
use super::geometry::State;
use crate::simd::Backend;

/// The states are in *packs*: a vector of their first words, and one of their second. A pack has states
/// of one set and one slot. Its spare lanes have no free diagonal, so no queen fits them.
#[derive(Default)]
pub struct Level {
    words: [Aligned; 2],
    /// The slot of each pack.
    slots: Vec<u8>,
    /// Where each set's packs end.
    ends: Vec<u32>,
    /// The most packs that any set has for one slot, and for all.
    most_in_a_slot: usize,
    most_in_a_set: usize,
}

/// Some of each set's packs: number `first`, and every `step`-th from there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Part {
    pub first: usize,
    pub step: usize,
}

impl Part {
    pub const WHOLE: Self = Self { first: 0, step: 1 };

    pub fn halves(self) -> [Self; 2] {
        [self.first, self.first + self.step].map(|first| Self { first, step: 2 * self.step })
    }
}

impl Level {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.ends.clear();
        self.most_in_a_slot = 0;
        self.most_in_a_set = 0;
    }

    pub fn packs(&self) -> usize {
        self.slots.len()
    }

    pub fn most_packs_in_a_slot(&self) -> usize {
        self.most_in_a_slot
    }

    /// Whether a set has several packs for each of its `slots`, on average.
    #[inline(always)]
    pub fn has_long_lists(&self, slots: usize) -> bool {
        slots == 1 || self.packs() >= 6 * slots * self.ends.len()
    }

    /// Whether a part has more than one pack of any set.
    pub fn can_halve(&self, part: Part) -> bool {
        part.first + part.step < self.most_in_a_set
    }

    /// Becomes a level of one set, with a list of states for each slot.
    pub fn start(&mut self, lists: &[Vec<State>], lanes: usize) {
        self.clear();
        for (slot, list) in lists.iter().enumerate() {
            for states in list.chunks(lanes) {
                let at = lanes * self.packs();
                for (word, words) in self.words.iter_mut().enumerate() {
                    words.grow_to(at + lanes);
                    words[at..][..lanes].fill(0);
                    words[at..].iter_mut().zip(states).for_each(|(to, state)| *to = state[word]);
                }
                self.slots.push(slot as u8);
            }
            self.most_in_a_slot = self.most_in_a_slot.max(list.len().div_ceil(lanes));
        }
        self.end_set();
    }

    #[inline(always)]
    fn end_set(&mut self) {
        let start = self.ends.last().map_or(0, |&end| end as usize);
        self.most_in_a_set = self.most_in_a_set.max(self.packs() - start);
        self.ends.push(self.packs() as u32);
    }

    /// Takes the gathered states as those of its next set.
    #[inline(always)]
    pub fn add_set<B: Backend>(&mut self, backend: B, gathered: &Gathered) {
        let start = B::LANES * self.packs();
        let room = gathered.slots() * gathered.longest().next_multiple_of(B::LANES);
        self.words.iter_mut().for_each(|words| words.grow_to(start + room));
        let [our_first, our_second] = &mut self.words;
        let mut packs = our_first[start..]
            .chunks_exact_mut(B::LANES)
            .zip(our_second[start..].chunks_exact_mut(B::LANES));
        for slot in 0..gathered.slots() {
            let [first, second] = gathered.padded_states(slot);
            for (at, pack) in (0..gathered.len(slot)).step_by(B::LANES).zip(&mut packs) {
                backend.store(backend.load(&first[at..]), pack.0);
                backend.store(backend.load(&second[at..]), pack.1);
                self.slots.push(slot as u8);
            }
        }
        self.most_in_a_slot = self.most_in_a_slot.max(gathered.longest().div_ceil(B::LANES));
        self.end_set();
    }

    /// The first words of one set's packs, their second words, and their slots.
    #[inline(always)]
    pub fn set(&self, place: usize, lanes: usize) -> ([&[u32]; 2], &[u8]) {
        let start = if place == 0 { 0 } else { self.ends[place - 1] as usize };
        let end = self.ends[place] as usize;
        let words = lanes * start..lanes * end;
        ([&self.words[0][words.clone()], &self.words[1][words]], &self.slots[start..end])
    }
}
