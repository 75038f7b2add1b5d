//! Finds the states of a set. They are those of each parent that leave its column's queen room, with that queen.

#![allow(unsafe_code, reason = "gathering is up to half of a large board's time")]

use super::gathered::Gathered;
use super::geometry::{MAX_LINES, Queens, State};
use super::lattice::Parent;
use super::level::{LATER_PAIR, Level, LevelView, Queue};
use crate::simd::{Backend, MAX_SHORTS, Vector, prefetch_line};

/// A band passes the second cache. What follows a bucket is the next slot's, or most likely a parent of the next set.
const WORDS_AHEAD: usize = 128;

pub struct Parents<'a> {
    /// Those that lie in a `level`, whose sets are those of the lattice from place `first` on.
    pub near: &'a [Parent],
    pub level: &'a Level,
    pub first: usize,
    /// Those that are next in their column's queue. Their states have the queen already.
    pub far: &'a [Parent],
    pub queues: &'a [Queue],
    pub queens: &'a Queens,
}

/// Where both words of the states go.
type Arrays = [*mut u32; 2];

impl Parents<'_> {
    /// Appends the set to a level, a bucket at a time.
    #[inline(always)]
    pub fn gather_to_level<B: Backend>(&self, backend: B, to: &mut Level) {
        let most = self.most_states(to.slots());
        for slot in 0..to.slots() {
            let ([first, second], start) = to.room(most, B::LANES);
            // SAFETY: that is the room that it needs.
            let end = unsafe {
                self.gather_bucket(backend, slot, [first.as_mut_ptr(), second.as_mut_ptr()], start)
            };
            to.end_bucket(slot, (end - start).div_ceil(B::LANES), B::LANES);
        }
    }

    /// Goes a bucket at a time if they are `LONG`, and otherwise a parent at a time.
    #[inline(always)]
    pub fn gather<B: Backend, const LONG: bool>(&self, backend: B, gathered: &mut Gathered) {
        let slots = gathered.slots();
        let ([first, second], starts) = gathered.room(self.most_states(slots));
        let to = [first.as_mut_ptr(), second.as_mut_ptr()];
        // The second half is never written: a pair with the mark `LATER_PAIR` reads there in vain, and so need not wait
        // for the end that the pair before it has just stored.
        let mut ends = [0; 2 * MAX_SHORTS];
        ends[..2 * B::LANES].copy_from_slice(&starts[..2 * B::LANES]);
        // SAFETY: each slot has room for all that its parents' buckets have, and a vector more.
        unsafe {
            if LONG {
                for (slot, end) in ends[..slots].iter_mut().enumerate() {
                    *end = self.gather_bucket(backend, slot, to, *end as usize) as u32;
                }
            } else {
                let (level, first) = (self.level.view(), self.first);
                for parent in self.near {
                    let queen = Some(self.queen(backend, parent));
                    gather_set(backend, level, parent.place as usize - first, queen, to, &mut ends);
                }
                for queue in self.queues() {
                    gather_set(backend, queue.level.view(), queue.next(), None, to, &mut ends);
                }
                ends[..slots].iter().for_each(|&end| backend.zero().write(to[0].add(end as usize)));
            }
        }
        gathered.set_ends(&ends[..2 * B::LANES]);
    }

    /// Writes one slot's states from place `end` on, and then a vector of padding. It returns where that starts.
    ///
    /// # Safety
    /// Both arrays must have room there for the [most states](Self::most_states), and a vector.
    #[inline(always)]
    unsafe fn gather_bucket<B: Backend>(
        &self,
        backend: B,
        slot: usize,
        to: Arrays,
        mut end: usize,
    ) -> usize {
        // SAFETY: the caller vouches for the room.
        unsafe {
            let (level, first) = (self.level.view(), self.first);
            for parent in self.near {
                let (set, queen) = (parent.place as usize - first, self.queen(backend, parent));
                end = gather_pairs(backend, level, set, slot, Some(queen), to, end);
            }
            for queue in self.queues() {
                end = gather_pairs(backend, queue.level.view(), queue.next(), slot, None, to, end);
            }
            backend.zero().write(to[0].add(end));
        }
        end
    }

    #[inline(always)]
    fn queen<B: Backend>(&self, backend: B, parent: &Parent) -> [B::Vector; 2] {
        let [first, second]: State = self.queens[parent.column as usize % MAX_LINES];
        [backend.splat(first), backend.splat(second)]
    }

    #[inline(always)]
    fn queues(&self) -> impl Iterator<Item = &Queue> {
        self.far.iter().map(|parent| &self.queues[parent.column as usize])
    }

    /// A bound on the states that they all have in any one of so many `slots`.
    #[inline(always)]
    fn most_states(&self, slots: usize) -> usize {
        let of_level = |level: &Level| {
            assert!(level.slots() == slots);
            level.most_states_in_a_bucket()
        };
        self.near.len() * of_level(self.level)
            + self.queues().map(|queue| of_level(&queue.level)).sum::<usize>()
    }
}

/// Writes the fitting states of one bucket from place `end` on, and returns where they end.
///
/// # Safety
/// There must be room for the bucket's pairs.
#[inline(always)]
unsafe fn gather_pairs<B: Backend>(
    backend: B,
    level: LevelView,
    set: usize,
    slot: usize,
    queen: Option<[B::Vector; 2]>,
    to: Arrays,
    mut end: usize,
) -> usize {
    let [first, second] = level.bucket(set, slot);
    for pair in first.chunks_exact(B::LANES).zip(second.chunks_exact(B::LANES)) {
        prefetch_line(pair.0.as_ptr().wrapping_add(WORDS_AHEAD));
        prefetch_line(pair.1.as_ptr().wrapping_add(WORDS_AHEAD));
        // SAFETY: the caller vouches for the room.
        end += unsafe { keep_fitting(backend, pair, queen, to, end) };
    }
    end
}

/// Adds the fitting states of one set of a level to each slot, and moves its end.
///
/// # Safety
/// Each slot must have room for the pairs of its bucket.
#[inline(always)]
unsafe fn gather_set<B: Backend>(
    backend: B,
    level: LevelView,
    set: usize,
    queen: Option<[B::Vector; 2]>,
    to: Arrays,
    ends: &mut [u32; 2 * MAX_SHORTS],
) {
    let ([first, second], slot_numbers) = level.set(set, B::LANES);
    let mut end = 0;
    for (pair, &number) in
        first.chunks_exact(B::LANES).zip(second.chunks_exact(B::LANES)).zip(slot_numbers)
    {
        let stored = ends[usize::from(number) % (2 * MAX_SHORTS)];
        end = std::hint::select_unpredictable(number < LATER_PAIR, stored, end);
        // SAFETY: `end` is in the room of the pair's slot, since a later pair of a bucket has the slot of the one before it.
        end += unsafe { keep_fitting(backend, pair, queen, to, end as usize) } as u32;
        ends[usize::from(number) % MAX_SHORTS] = end;
    }
}

/// Gives the `queen` to those states of a `pair` that have room for it, and writes their words from place `at`
/// on. With no queen, it writes all but the padding. It returns how many they are.
///
/// Masked or half-width stores are no faster. Nor is dropping the states that leave a later row no square, or
/// listing the places that fit and moving those one by one.
///
/// # Safety
/// A vector must be writable at that place of both arrays.
#[inline(always)]
unsafe fn keep_fitting<B: Backend>(
    backend: B,
    pair: (&[u32], &[u32]),
    queen: Option<[B::Vector; 2]>,
    to: Arrays,
    at: usize,
) -> usize {
    let (first, second) = (backend.load(pair.0), backend.load(pair.1));
    let (kept, first, second) = match queen {
        Some([a, b]) => {
            ((a.without(first) | b.without(second)).zero_lanes(), first ^ a, second ^ b)
        }
        None => (first.nonzero_lanes(), first, second),
    };
    // SAFETY: the caller vouches for the room.
    unsafe {
        first.write_lanes(kept, to[0].add(at));
        second.write_lanes(kept, to[1].add(at));
    }
    kept.count_ones() as usize
}
