//! The states of one set of columns, with room for each slot to grow.

use super::aligned::Aligned;
use crate::simd::{MAX_LANES, MAX_SHORTS};

/// Each slot has a stretch of both arrays, for the two words of its states.
#[derive(Default)]
pub struct Gathered {
    words: [Aligned; 2],
    slots: usize,
    stride: usize,
    /// The words that each slot has after its states.
    slack: usize,
    /// Where each slot's states start, and how many they are.
    starts: [u32; MAX_SHORTS],
    lengths: [u32; MAX_SHORTS],
    /// The most states in any slot.
    longest: usize,
}

impl Gathered {
    /// It will leave `slack` words after each slot's states, and the room of one more slot, for reading planes.
    pub fn prepare(&mut self, slots: usize, slack: usize) {
        (self.slots, self.slack) = (slots, slack.max(MAX_LANES));
        self.make_room(0);
    }

    #[cold]
    fn make_room(&mut self, states: usize) {
        // The odd number of cache lines keeps the slots from sharing their low address bits.
        self.stride =
            (states + states / 2 + self.slack).next_multiple_of(2 * MAX_LANES) + MAX_LANES;
        let len = (self.slots + 1) * self.stride;
        assert!(u32::try_from(len).is_ok(), "a set fits the memory");
        self.words.iter_mut().for_each(|words| words.grow_to(len));
        self.starts = std::array::from_fn(|slot| self.start(slot.min(self.slots)) as u32);
    }

    /// Both arrays, and where each slot starts in them. It has room there for so many `states`, and a vector.
    #[inline(always)]
    pub fn room(&mut self, states: usize) -> ([&mut [u32]; 2], &[u32; MAX_SHORTS]) {
        if states + self.slack > self.stride {
            self.make_room(states);
        }
        let [first, second] = &mut self.words;
        ([first, second], &self.starts)
    }

    /// Says where the states that were written to each slot's room end.
    #[inline(always)]
    pub fn set_ends(&mut self, ends: &[u32]) {
        let mut longest = 0;
        for ((length, end), start) in self.lengths.iter_mut().zip(ends).zip(&self.starts) {
            *length = end - start;
            longest = longest.max(*length);
        }
        self.longest = longest as usize;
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
        self.lengths[slot] as usize
    }

    #[inline(always)]
    pub fn words(&self) -> [&[u32]; 2] {
        [&self.words[0], &self.words[1]]
    }

    #[inline(always)]
    pub fn words_mut(&mut self, direction: usize) -> &mut [u32] {
        &mut self.words[direction]
    }
}
