//! The states of one set of columns, while they are being found.

#![allow(unsafe_code, reason = "gathering is up to a third of a large board's time")]

use super::aligned::Aligned;
use super::geometry::{MAX_LINES, State};
use super::lattice::Parent;
use super::level::{LATER_PAIR, Level, Portion};
use crate::simd::{Backend, MAX_LANES, MAX_SHORTS, Vector, prefetch_line};

/// A large board's levels pass the caches. What follows a bucket is most likely a parent of the next set.
const WORDS_AHEAD: usize = 256;

/// Each slot has a stretch of both arrays, for the two words of its states.
pub struct Gathered {
    words: [Aligned; 2],
    slots: usize,
    stride: usize,
    /// Where each slot's states start.
    starts: [u32; MAX_SHORTS],
    /// Where they end. The second half is never written: a pair with the mark [`LATER_PAIR`] reads there in
    /// vain, and so need not wait for the end that the pair before it has just stored.
    ends: [u32; 2 * MAX_SHORTS],
    /// The most states in any slot.
    longest: usize,
}

impl Default for Gathered {
    fn default() -> Self {
        let words = Default::default();
        Self { words, slots: 0, stride: 0, starts: [0; _], ends: [0; _], longest: 0 }
    }
}

impl Gathered {
    /// Makes room for `most` states in each of `slots`. It leaves `slack` words after each slot's, and
    /// the room of one more slot, for reading planes.
    pub fn prepare(&mut self, slots: usize, most: usize, slack: usize) {
        // The odd number of cache lines keeps the slots from sharing their low address bits.
        self.stride = (most + slack).next_multiple_of(2 * MAX_LANES) + MAX_LANES;
        self.slots = slots;
        self.words.iter_mut().for_each(|words| words.grow_to((slots + 1) * self.stride));
        self.starts = std::array::from_fn(|slot| self.start(slot) as u32);
        self.ends[..MAX_SHORTS].copy_from_slice(&self.starts);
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
    fn len(&self, slot: usize) -> usize {
        self.ends[slot] as usize - self.start(slot)
    }

    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// Both words of a slot's states. States with no free square fill up the last vector.
    #[inline(always)]
    pub fn whole_vectors(&self, slot: usize, lanes: usize) -> [&[u32]; 2] {
        let len = self.len(slot).next_multiple_of(lanes);
        [&self.words[0][self.start(slot)..][..len], &self.words[1][self.start(slot)..][..len]]
    }

    #[inline(always)]
    pub fn words(&mut self, direction: usize) -> &mut [u32] {
        &mut self.words[direction]
    }

    /// Finds the states of the set that has these `parents` in `level`. They are those of each parent that
    /// leave its column's queen room, with that queen. It returns the most in any slot.
    #[inline(always)]
    pub fn gather<B: Backend, const LONG_BUCKETS: bool>(
        &mut self,
        backend: B,
        level: &Level,
        portion: Portion,
        parents: &[Parent],
        queens: &[State; MAX_LINES],
    ) -> usize {
        // So each slot has room for all the states of its parents' buckets, and a vector more.
        let most = parents.len() * level.most_pairs_in_a_bucket() * B::LANES;
        assert!(level.slots() == self.slots && most + B::LANES <= self.stride);
        let to = [self.words[0].as_mut_ptr(), self.words[1].as_mut_ptr()];
        let level = level.pairs_of(portion);
        if LONG_BUCKETS {
            for slot in 0..self.slots {
                let mut end = self.start(slot);
                for parent in parents {
                    let pairs = level.of_bucket(parent.place as usize, slot, B::LANES);
                    let queen = splat(backend, &queens[parent.column as usize % MAX_LINES]);
                    for pair in pairs.chunks_exact(2 * B::LANES) {
                        prefetch_line(pair.as_ptr().wrapping_add(WORDS_AHEAD));
                        // SAFETY: `end` is in this slot's room.
                        end += unsafe { keep_fitting(backend, pair, queen, to, end) };
                    }
                }
                self.ends[slot] = end as u32;
            }
        } else {
            self.ends[..MAX_SHORTS].copy_from_slice(&self.starts);
            for parent in parents {
                let (pairs, slot_numbers) = level.of_set(parent.place as usize, B::LANES);
                let queen = splat(backend, &queens[parent.column as usize % MAX_LINES]);
                let Some(&first) = slot_numbers.first() else { continue };
                let mut end = self.ends[usize::from(first) % MAX_SHORTS];
                for (pair, &number) in pairs.chunks_exact(2 * B::LANES).zip(slot_numbers) {
                    let stored = self.ends[usize::from(number) % (2 * MAX_SHORTS)];
                    end = std::hint::select_unpredictable(number < LATER_PAIR, stored, end);
                    // SAFETY: `end` is in the room of the pair's slot, since a later pair of a bucket has the
                    // slot of the one before it.
                    end += unsafe { keep_fitting(backend, pair, queen, to, end as usize) } as u32;
                    self.ends[usize::from(number) % MAX_SHORTS] = end;
                }
            }
        }
        for &end in &self.ends[..self.slots] {
            // SAFETY: as above. What the last pair left there must have no free square.
            unsafe { backend.zero().write(to[0].add(end as usize)) };
        }
        let lengths =
            self.ends[..2 * B::LANES].iter().zip(self.starts).map(|(end, start)| end - start);
        self.longest = lengths.fold(0, u32::max) as usize;
        self.longest
    }
}

#[inline(always)]
fn splat<B: Backend>(backend: B, state: &State) -> [B::Vector; 2] {
    [backend.splat(state[0]), backend.splat(state[1])]
}

/// Gives the `queen` to those states of a `pair` that have room for it, and writes their words from place `at`
/// on. It returns how many they are. Masked or half-width stores are no faster, and nor is dropping the states
/// that leave a later row no square.
///
/// # Safety
/// A vector must be writable at that place of both arrays.
#[inline(always)]
unsafe fn keep_fitting<B: Backend>(
    backend: B,
    pair: &[u32],
    queen: [B::Vector; 2],
    to: [*mut u32; 2],
    at: usize,
) -> usize {
    let state = [backend.load(pair), backend.load(&pair[B::LANES..])];
    let kept = (queen[0].without(state[0]) | queen[1].without(state[1])).zero_lanes();
    // SAFETY: the caller vouches for the room.
    unsafe {
        (state[0] ^ queen[0]).write_lanes(kept, to[0].add(at));
        (state[1] ^ queen[1]).write_lanes(kept, to[1].add(at));
    }
    kept.count_ones() as usize
}
