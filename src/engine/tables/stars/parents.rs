//! Finds the states of a set. They are those of each parent that leave its column's queen room, with that queen.

#![allow(unsafe_code, reason = "gathering is up to half of a large board's time")]

use std::ops::Range;

use super::buckets::{Buckets, BucketsView, Queue};
use super::filter::{Arrays, filter_bucket, keep_fitting, splat};
use super::gathered::{Ends, Gathered};
use super::geometry::{MAX_LINES, Queens};
use super::lattice::Parent;
use super::level::{LATER_PAIR, Level};
use crate::engine::bits::members;
use crate::simd::{Backend, MAX_LANES, MAX_SHORTS, Vector, prefetch_line};

/// A queue passes the second cache, and is read in stretches too short for the processor to foresee.
const QUEUED_WORDS_AHEAD: usize = 256;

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

impl Parents<'_> {
    /// Appends the set to a level, a bucket at a time.
    #[inline(always)]
    pub fn gather_to_level<B: Backend>(&self, backend: B, to: &mut Level) {
        let most = self.most_states(to.slots());
        for slot in 0..to.slots() {
            let (words, start) = to.room(most);
            // SAFETY: that is the room that it needs.
            let end = unsafe { self.gather_bucket(backend, slot, arrays(words), start) };
            // Wide vectors are read faster from whole cache lines. A bucket that needs just one pair gets no second, since
            // levels that outgrow their room are halved until no bucket has more.
            let is_wide = backend.double().is_some() && end - start > B::LANES;
            let end = if is_wide { end.next_multiple_of(MAX_LANES) } else { end };
            to.end_bucket(slot, (end - start).div_ceil(B::LANES), B::LANES);
        }
    }

    /// Goes a bucket at a time if they are `LONG`, and otherwise a parent at a time.
    #[inline(always)]
    pub fn gather<B: Backend, const LONG: bool>(&self, backend: B, gathered: &mut Gathered) {
        let slots = gathered.slots();
        let (words, ends) = gathered.room::<B>(self.most_states(slots));
        let to = arrays(words);
        // SAFETY: each slot has room for all that its parents' buckets have, and two of the widest vectors more.
        unsafe {
            if LONG {
                for (slot, end) in ends[..slots].iter_mut().enumerate() {
                    *end = self.gather_bucket(backend, slot, to, *end as usize) as u32;
                }
            } else {
                let (from, numbers) = (self.level.buckets().view(), self.level.slot_numbers());
                for parent in self.near {
                    let places = from.places((parent.place as usize - self.first) * slots, slots);
                    let queen = splat(backend, self.queens[parent.column as usize % MAX_LINES]);
                    gather_set(backend, from, numbers, places, queen, to, ends);
                }
                for queue in self.queues() {
                    for (slot, end) in ends[..slots].iter_mut().enumerate() {
                        *end = copy_next(backend, queue, slot, to, *end as usize) as u32;
                    }
                }
                ends[..slots].iter().for_each(|&end| backend.zero().write(to[0].add(end as usize)));
            }
        }
        gathered.finish::<B>();
    }

    /// Writes one slot's states from place `end` on, and then a vector of padding. It returns where that starts.
    ///
    /// # Safety
    /// Both arrays must have room there for the [most states](Self::most_states), and two of the widest vectors.
    #[inline(always)]
    unsafe fn gather_bucket<B: Backend>(
        &self,
        backend: B,
        slot: usize,
        to: Arrays,
        mut end: usize,
    ) -> usize {
        let (from, slots, queens) = (self.level.buckets().view(), self.level.slots(), self.queens);
        let first_bucket = slot.wrapping_sub(self.first * slots);
        // SAFETY: the caller vouches for the room.
        unsafe {
            for parent in self.near {
                let bucket = first_bucket.wrapping_add(parent.place as usize * slots);
                let queen = queens[parent.column as usize % MAX_LINES];
                end = filter_bucket(backend, from, bucket, queen, to, end);
            }
            for queue in self.queues() {
                end = match backend.double() {
                    Some(wide) => copy_next(wide, queue, slot, to, end),
                    None => copy_next(backend, queue, slot, to, end),
                };
            }
            // The padding is as wide as what was written before it.
            match backend.double() {
                Some(wide) => wide.zero().write(to[0].add(end)),
                None => backend.zero().write(to[0].add(end)),
            }
        }
        end
    }

    #[inline(always)]
    fn queues(&self) -> impl Iterator<Item = &Queue> {
        self.far.iter().map(|parent| &self.queues[parent.column as usize])
    }

    /// A bound on the states that they all have in any one of so many `slots`.
    #[inline(always)]
    fn most_states(&self, slots: usize) -> usize {
        assert!(self.level.slots() == slots);
        self.near.len() * most_lanes(self.level.buckets())
            + self.queues().map(|queue| most_lanes(&queue.buckets)).sum::<usize>()
    }
}

/// Gives the queue of each of some `columns` the states of a level's `set` that have room for a queen there, with that queen.
#[inline(always)]
pub fn fill_queues<B: Backend>(
    backend: B,
    level: &Level,
    set: usize,
    columns: u32,
    queens: &Queens,
    queues: &mut [Queue; MAX_LINES],
) {
    let (from, most) = (level.buckets().view(), most_lanes(level.buckets()));
    for column in members(columns) {
        let (queen, to) = (queens[column as usize], &mut queues[column as usize].buckets);
        for bucket in set * level.slots()..(set + 1) * level.slots() {
            let (words, start) = to.room(most);
            let words = arrays(words);
            // SAFETY: that is room for any bucket's states, and two of the widest vectors.
            let end = unsafe { filter_bucket(backend, from, bucket, queen, words, start) };
            to.extend([(end - start) as u32]);
        }
    }
}

/// A bound on the lanes of any bucket's pairs, whichever back end reads them.
#[inline(always)]
fn most_lanes(buckets: &Buckets) -> usize {
    buckets.longest().next_multiple_of(MAX_LANES)
}

#[inline(always)]
fn arrays([first, second]: [&mut [u32]; 2]) -> Arrays {
    [first.as_mut_ptr(), second.as_mut_ptr()]
}

/// Writes one slot's states of the set that is next in a queue from place `end` on, and returns where they end.
///
/// # Safety
/// There must be room for them, and a vector.
#[inline(always)]
unsafe fn copy_next<B: Backend>(
    backend: B,
    queue: &Queue,
    slot: usize,
    to: Arrays,
    end: usize,
) -> usize {
    let from = queue.buckets.view();
    let (places, [first, second]) = (from.places(queue.next() + slot, 1), from.words());
    let mut copied = 0;
    while copied < places.len() {
        for words in [first, second] {
            prefetch_line(words.as_ptr().wrapping_add(places.start + copied + QUEUED_WORDS_AHEAD));
        }
        // SAFETY: there is a vector after any place in a bucket, and the caller vouches for the room.
        unsafe {
            backend.read(first.as_ptr().add(places.start + copied)).write(to[0].add(end + copied));
            backend.read(second.as_ptr().add(places.start + copied)).write(to[1].add(end + copied));
        }
        copied += B::LANES;
    }
    end + places.len()
}

/// Adds the fitting states at the `places` of one set to each slot, and moves its end.
///
/// # Safety
/// The places must be those of some buckets, and each slot must have room for the pairs of its own.
#[inline(always)]
unsafe fn gather_set<B: Backend>(
    backend: B,
    from: BucketsView,
    slot_numbers: &[u8],
    places: Range<usize>,
    queen: [B::Vector; 2],
    to: Arrays,
    ends: &mut Ends,
) {
    let (mut place, mut end) = (places.start, 0);
    for &number in &slot_numbers[places.start / B::LANES..places.end / B::LANES] {
        // A later pair reads an entry that is never written, and so need not wait for the pair before it.
        let stored = ends[usize::from(number)];
        end = std::hint::select_unpredictable(number < LATER_PAIR, stored, end);
        // SAFETY: `end` is in the room of the pair's slot, since a later pair of a bucket has the slot of the one before it.
        end += unsafe { keep_fitting(backend, from, place, queen, to, end as usize) } as u32;
        ends[usize::from(number) % MAX_SHORTS] = end;
        place += B::LANES;
    }
}
