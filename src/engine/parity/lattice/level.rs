//! The states that have queens in the same rows, by column set, and the step to the next row.

use std::ops::Range;

use super::super::list::{Diagonals, Words};
use super::planes::STATES_IN_A_LANE;
use crate::simd::{Backend, MAX_LANES, Vector};

/// Each vector has states of one set and one slot. Its spare lanes take every diagonal, so no
/// queen fits them.
pub struct Level<B: Backend> {
    vectors: Vec<Diagonals<B::Vector>>,
    slots: Vec<u8>,
    /// Where each set's vectors start, and where the last one's end.
    starts: Vec<u32>,
    /// The most states of any set and slot.
    longest: usize,
}

/// The states of one set while they are being found, with a stretch of `stride` for each slot.
#[derive(Default)]
pub struct Gathered {
    words: Diagonals<Vec<u32>>,
    stride: usize,
    slots: usize,
    /// Where each slot's states end.
    ends: [usize; MAX_LANES],
}

impl<B: Backend> Level<B> {
    pub fn new() -> Self {
        Self { vectors: Vec::new(), slots: Vec::new(), starts: vec![0], longest: 0 }
    }

    pub fn clear(&mut self) {
        self.vectors.clear();
        self.slots.clear();
        self.starts.truncate(1);
        self.longest = 0;
    }

    pub fn longest(&self) -> usize {
        self.longest
    }

    pub fn states(&self) -> usize {
        self.vectors.len() * B::LANES
    }

    /// Becomes the level of no searched queens: the listed states, with their diagonals shifted.
    #[inline(always)]
    pub fn start(
        &mut self,
        backend: B,
        listed: &Words,
        slots: &[Range<usize>],
        shifts: Diagonals<i32>,
    ) {
        self.clear();
        let (falling, rising) = (listed.all().padded(0), listed.all().padded(1));
        for (slot, range) in slots.iter().enumerate() {
            for at in range.clone().step_by(B::LANES) {
                let mut state = [backend.load(&falling[at..]), backend.load(&rising[at..])];
                for (word, shift) in state.iter_mut().zip(shifts) {
                    *word =
                        word.shift_left(shift.max(0) as u32).shift_right((-shift).max(0) as u32);
                }
                self.push(backend, slot, state, range.end - at);
            }
            self.longest = self.longest.max(range.len());
        }
        self.starts.push(self.vectors.len() as u32);
    }

    /// Takes the gathered states as those of its next set.
    #[inline(always)]
    pub fn add_set(&mut self, backend: B, gathered: &Gathered) {
        for slot in 0..gathered.slots {
            let range = gathered.range(slot);
            for at in range.clone().step_by(B::LANES) {
                self.push(backend, slot, gathered.load(backend, at), range.end - at);
            }
            self.longest = self.longest.max(range.len());
        }
        self.starts.push(self.vectors.len() as u32);
    }

    #[inline(always)]
    fn push(&mut self, backend: B, slot: usize, state: Diagonals<B::Vector>, real: usize) {
        let spare = backend.ones_in_first_lanes(real) ^ backend.splat(u32::MAX);
        self.vectors.push([state[0] | spare, state[1] | spare]);
        self.slots.push(slot as u8);
    }
}

impl Gathered {
    /// Makes room for `most` states in each of `slots`, and for reading whole lanes past them.
    pub fn prepare(&mut self, slots: usize, most: usize) {
        // The odd number of cache lines keeps the slots from sharing their low address bits.
        self.stride = (most + MAX_LANES).next_multiple_of(2 * MAX_LANES) + MAX_LANES;
        self.slots = slots;
        let room = slots * self.stride + STATES_IN_A_LANE;
        if self.words[0].len() < room {
            self.words = [vec![0; room], vec![0; room]];
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for (slot, end) in self.ends.iter_mut().enumerate() {
            *end = slot * self.stride;
        }
    }

    /// It is empty past the slots in use.
    #[inline(always)]
    pub fn range(&self, slot: usize) -> Range<usize> {
        slot * self.stride..self.ends[slot]
    }

    #[inline(always)]
    pub fn longest(&self) -> usize {
        (0..MAX_LANES).fold(0, |most, slot| most.max(self.ends[slot] - slot * self.stride))
    }

    #[inline(always)]
    pub fn words(&self, direction: usize) -> &[u32] {
        &self.words[direction]
    }

    #[inline(always)]
    fn load<B: Backend>(&self, backend: B, at: usize) -> Diagonals<B::Vector> {
        [backend.load(&self.words[0][at..]), backend.load(&self.words[1][at..])]
    }

    /// Adds each state of one set of `level` that tolerates `queen`, with that queen.
    #[inline(always)]
    pub fn add<B: Backend>(
        &mut self,
        backend: B,
        level: &Level<B>,
        place: usize,
        queen: Diagonals<u32>,
    ) {
        let range = level.starts[place] as usize..level.starts[place + 1] as usize;
        let (falling, rising) = (backend.splat(queen[0]), backend.splat(queen[1]));
        let [our_falling, our_rising] = &mut self.words;
        let (our_rising, our_falling) =
            (&mut our_rising[..our_falling.len()], &mut our_falling[..]);
        for (state, &slot) in level.vectors[range.clone()].iter().zip(&level.slots[range]) {
            let kept = ((state[0] & falling) | (state[1] & rising)).zero_lanes();
            let end = &mut self.ends[usize::from(slot) % MAX_LANES];
            let at = *end;
            *end = at + kept.count_ones() as usize;
            backend.store_lanes(state[0] | falling, kept, &mut our_falling[at..]);
            backend.store_lanes(state[1] | rising, kept, &mut our_rising[at..]);
        }
    }
}
