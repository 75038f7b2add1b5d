//! Finds the states of a set. They are those of each parent that leave its column's queen room, with that queen.

#![allow(unsafe_code, reason = "gathering is up to half of a large board's time")]

use std::ops::Range;

use super::buckets::{Buckets, BucketsView, Queue};
use super::gathered::{Ends, Gathered};
use super::geometry::{MAX_LINES, Queens, State};
use super::lattice::Parent;
use super::level::{LATER_PAIR, Level};
use crate::engine::bits::members;
use crate::simd::{Backend, MAX_LANES, MAX_SHORTS, Vector, Wide, prefetch_line};

/// A band passes the second cache. What follows a bucket is the next slot's, or most likely a parent of the next set.
const WORDS_AHEAD: usize = 128;

/// A queue passes it too, and is read and written in stretches too short for the processor to foresee.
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

/// Where both words of the states go.
type Arrays = [*mut u32; 2];

impl Parents<'_> {
    /// Appends the set to a level, a bucket at a time.
    #[inline(always)]
    pub fn gather_to_level<B: Backend>(&self, backend: B, to: &mut Level) {
        let most = self.most_states(to.slots());
        for slot in 0..to.slots() {
            let (words, start) = to.room(most);
            // SAFETY: that is the room that it needs.
            let end = unsafe { self.gather_bucket(backend, slot, arrays(words), start) };
            to.end_bucket(slot, (end - start).div_ceil(B::LANES), B::LANES);
        }
    }

    /// Goes a bucket at a time if they are `LONG`, and otherwise a parent at a time.
    #[inline(always)]
    pub fn gather<B: Backend, const LONG: bool>(&self, backend: B, gathered: &mut Gathered) {
        let slots = gathered.slots();
        let (words, ends) = gathered.room::<B>(self.most_states(slots));
        let to = arrays(words);
        // SAFETY: each slot has room for all that its parents' buckets have, and a vector more.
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
    /// Both arrays must have room there for the [most states](Self::most_states), and the widest vector.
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
            // SAFETY: that is room for any bucket's states, and the widest vector.
            let end = unsafe { filter_bucket(backend, from, bucket, queen, words, start) };
            for place in (start..end).step_by(MAX_LANES) {
                words.iter().for_each(|words| {
                    prefetch_line(words.wrapping_add(place + QUEUED_WORDS_AHEAD))
                });
            }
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

#[inline(always)]
fn splat<B: Backend>(backend: B, [first, second]: State) -> [B::Vector; 2] {
    [backend.splat(first), backend.splat(second)]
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

/// Writes the fitting states of one bucket from place `end` on, and returns where they end.
///
/// Masked or half-width stores are no faster. Nor is taking four vectors at a time, dropping the states that leave a later row
/// no square, or listing the places that fit before moving them. One array for both words reads a tenth faster, but then
/// every level needs a copy, which costs as much.
///
/// # Safety
/// There must be room for the bucket's states, and the widest vector.
#[inline(always)]
unsafe fn filter_bucket<B: Backend>(
    backend: B,
    from: BucketsView,
    bucket: usize,
    queen: State,
    to: Arrays,
    mut end: usize,
) -> usize {
    let (mut places, [first, second]) = (from.places(bucket, 1), from.words());
    if let Some(wide) = backend.double() {
        // SAFETY: the places are a bucket's, and the caller vouches for the room.
        return unsafe { filter_by_twos(wide, from, places, splat(wide, queen), to, end) };
    }
    let queen = splat(backend, queen);
    while !places.is_empty() {
        // A cache line holds two vectors, unless they are the widest. So the arrays take turns to ask for theirs.
        for [asking, other] in [[first, second], [second, first]] {
            prefetch_line(asking.as_ptr().wrapping_add(places.start + WORDS_AHEAD));
            if B::LANES == MAX_LANES {
                prefetch_line(other.as_ptr().wrapping_add(places.start + WORDS_AHEAD));
            }
            // SAFETY: the place is in a bucket, and the caller vouches for the room.
            end += unsafe { keep_fitting(backend, from, places.start, queen, to, end) };
            places.start += B::LANES;
            if places.is_empty() {
                return end;
            }
        }
    }
    end
}

/// The same, two wide vectors at a time. It takes no less time to find all the masks first, or to align the buckets.
///
/// # Safety
/// The places must be a bucket's, with room as for [`filter_bucket`].
#[inline(always)]
unsafe fn filter_by_twos<W: Wide>(
    wide: W,
    from: BucketsView,
    mut places: Range<usize>,
    queen: [W::Vector; 2],
    to: Arrays,
    mut end: usize,
) -> usize {
    // An empty bucket takes a step too, which costs less than a branch would.
    loop {
        for words in from.words() {
            prefetch_line(words.as_ptr().wrapping_add(places.start + WORDS_AHEAD));
            prefetch_line(words.as_ptr().wrapping_add(places.start + WORDS_AHEAD + W::LANES));
        }
        // SAFETY: there are two vectors after any place in a bucket, and after its end. Each vector that is written starts
        // at a state that is kept, or at their end, and the caller vouches for the room.
        unsafe {
            let (low, low_fit) = with_queen(wide, from, places.start, queen);
            let (high, high_fit) = with_queen(wide, from, places.start + W::LANES, queen);
            let in_bucket = (1_u64 << places.len().min(2 * W::LANES)) - 1;
            let kept = (low_fit | high_fit << W::LANES) & in_bucket as u32;
            let (numbers, count) = (wide.members(kept), kept.count_ones() as usize);
            for word in 0..2 {
                wide.pick([low[word], high[word]], numbers[0]).write(to[word].add(end));
                if count > W::LANES {
                    wide.pick([low[word], high[word]], numbers[1])
                        .write(to[word].add(end + W::LANES));
                }
            }
            end += count;
        }
        places.start += 2 * W::LANES;
        if places.is_empty() {
            return end;
        }
    }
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

/// Writes the fitting states of the pair at a `place` from `end` on, and returns how many they are.
///
/// # Safety
/// The place must be in a bucket, and a vector must be writable at the end of both arrays.
#[inline(always)]
unsafe fn keep_fitting<B: Backend>(
    backend: B,
    from: BucketsView,
    place: usize,
    queen: [B::Vector; 2],
    to: Arrays,
    end: usize,
) -> usize {
    // SAFETY: there is a vector after any place in a bucket, and the caller vouches for the room.
    unsafe {
        let ([first, second], kept) = with_queen(backend, from, place, queen);
        first.write_lanes(kept, to[0].add(end));
        second.write_lanes(kept, to[1].add(end));
        kept.count_ones() as usize
    }
}

/// Gives the queen to a vector of states from a `place` on. It returns both their words, and the mask of those that had room.
///
/// # Safety
/// Both arrays must have a vector there.
#[inline(always)]
unsafe fn with_queen<B: Backend>(
    backend: B,
    from: BucketsView,
    place: usize,
    [falling, rising]: [B::Vector; 2],
) -> ([B::Vector; 2], u32) {
    let [first, second] = from.words();
    // SAFETY: the caller vouches for both.
    let [first, second] = unsafe {
        [
            backend.read(first.as_ptr().add(place)) ^ falling,
            backend.read(second.as_ptr().add(place)) ^ rising,
        ]
    };
    // A queen on a taken diagonal has set its bit.
    ([first, second], (first & falling | second & rising).zero_lanes())
}
