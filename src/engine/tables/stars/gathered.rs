//! The states of one set of columns, with room for each slot to grow.

use super::aligned::StateWords;
use crate::simd::{Backend, MAX_LANES, MAX_SHORTS};

/// Where each slot's states end. It has an entry for any byte, so that a slot number needs no check.
pub type Ends = [u32; 256];

/// Each slot has a stretch of both arrays, for the two words of its states.
pub struct Gathered {
    words: StateWords,
    slots: usize,
    stride: usize,
    /// The words that each slot has after its states.
    slack: usize,
    starts: [u32; MAX_SHORTS],
    ends: Ends,
    /// The most states in any slot.
    longest: usize,
}

impl Default for Gathered {
    fn default() -> Self {
        let words = StateWords::default();
        Self { words, slots: 0, stride: 0, slack: 0, starts: [0; _], ends: [0; _], longest: 0 }
    }
}

impl Gathered {
    /// It will leave `slack` words after each slot's states, and the room of one more slot, for reading planes.
    pub fn prepare(&mut self, slots: usize, slack: usize) {
        (self.slots, self.slack) = (slots, slack.max(2 * MAX_LANES));
        self.make_room(0);
    }

    #[cold]
    fn make_room(&mut self, states: usize) {
        // The odd number of cache lines keeps the slots from sharing their low address bits.
        self.stride =
            (states + states / 2 + self.slack).next_multiple_of(2 * MAX_LANES) + MAX_LANES;
        let len = (self.slots + 1) * self.stride;
        assert!(u32::try_from(len).is_ok(), "a set fits the memory");
        self.words.grow_to(len);
        self.starts = std::array::from_fn(|slot| self.start(slot.min(self.slots)) as u32);
    }

    /// Empties the slots, and returns both arrays and each slot's end in them. It has room there for so many `states`, and two of the widest vectors.
    #[inline(always)]
    pub fn room<B: Backend>(&mut self, states: usize) -> ([&mut [u32]; 2], &mut Ends) {
        assert!(self.slots <= 2 * B::LANES);
        if states + self.slack > self.stride {
            self.make_room(states);
        }
        self.ends[..2 * B::LANES].copy_from_slice(&self.starts[..2 * B::LANES]);
        (self.words.both_mut(), &mut self.ends)
    }

    /// Once the ends have been moved past the states that were written.
    #[inline(always)]
    pub fn finish<B: Backend>(&mut self) {
        let lengths =
            self.ends[..2 * B::LANES].iter().zip(&self.starts).map(|(end, start)| end - start);
        self.longest = lengths.fold(0, u32::max) as usize;
    }

    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.slots
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn start(&self, slot: usize) -> usize {
        slot * self.stride
    }

    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// States with no free square follow them, to the end of a vector.
    #[inline(always)]
    pub fn len(&self, slot: usize) -> usize {
        (self.ends[slot] - self.starts[slot]) as usize
    }

    #[inline(always)]
    pub fn words(&self) -> [&[u32]; 2] {
        self.words.both()
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> [&mut [u32]; 2] {
        self.words.both_mut()
    }
}
