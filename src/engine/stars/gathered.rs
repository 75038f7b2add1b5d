//! The states of one set of columns, while they are being found.

#![allow(unsafe_code, reason = "gathering is half of a large board's time")]

use super::aligned::Aligned;
use super::geometry::State;
use super::level::{Level, Part};
use crate::simd::{Backend, MAX_LANES, MAX_SHORTS, Vector};

/// Each slot has a stretch of both arrays, for the two words of its states.
#[derive(Default)]
pub struct Gathered {
    words: [Aligned; 2],
    slots: usize,
    stride: usize,
    /// Where each slot's states end.
    ends: [u32; MAX_SHORTS],
}

impl Gathered {
    /// Makes room for `most` states in each of `slots`. It leaves `slack` words after each slot's, and
    /// the room of one more slot, for reading planes.
    pub fn prepare(&mut self, slots: usize, most: usize, slack: usize) {
        // The odd number of cache lines keeps the slots from sharing their low address bits.
        self.stride = (most + slack).next_multiple_of(2 * MAX_LANES) + MAX_LANES;
        self.slots = slots;
        self.words.iter_mut().for_each(|words| words.grow_to((slots + 1) * self.stride));
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for (slot, end) in (0..).zip(&mut self.ends) {
            *end = slot * self.stride as u32;
        }
    }

    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.slots
    }

    #[inline(always)]
    pub fn start(&self, slot: usize) -> usize {
        slot * self.stride
    }

    #[inline(always)]
    pub fn len(&self, slot: usize) -> usize {
        self.ends[slot] as usize - self.start(slot)
    }

    /// The most states in any slot.
    #[inline(always)]
    pub fn longest(&self) -> usize {
        let len = |(slot, end): (u32, &u32)| end - slot * self.stride as u32;
        (0..).zip(&self.ends).map(len).fold(0, u32::max) as usize
    }

    /// The words of a slot's states, and then a vector of states with no free square.
    #[inline(always)]
    pub fn padded_states(&self, slot: usize) -> [&[u32]; 2] {
        [&self.words[0][self.start(slot)..], &self.words[1][self.start(slot)..]]
    }

    #[inline(always)]
    pub fn words(&mut self, direction: usize) -> &mut [u32] {
        &mut self.words[direction]
    }

    /// Clears what [`add`](Self::add) left after each slot's states, in their first words.
    #[inline(always)]
    pub fn clear_leftovers<B: Backend>(&mut self, backend: B) {
        for &end in &self.ends[..self.slots] {
            backend.store(backend.zero(), &mut self.words[0][end as usize..]);
        }
    }

    /// Adds the states of one set of `level` that leave both diagonals of `queen` free, and gives them
    /// that queen.
    ///
    /// With `LONG_LISTS`, a slot's end stays in a register. That costs a branch at each new slot.
    #[inline(always)]
    pub fn add<B: Backend, const LONG_LISTS: bool>(
        &mut self,
        backend: B,
        level: &Level,
        set: usize,
        part: Part,
        queen: State,
    ) {
        let (words, slots) = level.set(set, B::LANES);
        let queen = [backend.splat(queen[0]), backend.splat(queen[1])];
        let [first, second] = &mut self.words;
        let last_place = first.len().min(second.len()) - B::LANES;
        let [first, second] = [first.as_mut_ptr(), second.as_mut_ptr()];
        let mut pack = part.first;
        while let Some(&slot) = slots.get(pack) {
            let mut at = self.ends[usize::from(slot) % MAX_SHORTS] as usize;
            loop {
                assert!(at <= last_place);
                // SAFETY: `Level::set` gives two vectors for each pack, and a vector fits after `at`.
                unsafe {
                    let from = B::LANES * pack;
                    let state = [
                        backend.read(words[0].as_ptr().add(from)),
                        backend.read(words[1].as_ptr().add(from)),
                    ];
                    let kept =
                        (queen[0].without(state[0]) | queen[1].without(state[1])).zero_lanes();
                    (state[0] ^ queen[0]).write_lanes(kept, first.add(at));
                    (state[1] ^ queen[1]).write_lanes(kept, second.add(at));
                    at += kept.count_ones() as usize;
                }
                pack += part.step;
                if !LONG_LISTS || slots.get(pack) != Some(&slot) {
                    break;
                }
            }
            self.ends[usize::from(slot) % MAX_SHORTS] = at as u32;
        }
    }
}
