//! Keeps the states of one bucket that have room for a queen, and gives them that queen.

#![allow(unsafe_code, reason = "filtering is up to half of a large board's time")]

use std::ops::Range;

use super::buckets::BucketsView;
use super::geometry::State;
use crate::simd::{Backend, MAX_LANES, Vector, Wide, prefetch_line};

/// A band passes the second cache, so the words that will be read or written are asked for early. What follows a bucket
/// is the next slot's, or most likely a parent of the next set.
const WORDS_AHEAD: usize = 192;

/// Where both words of the states go.
pub type Arrays = [*mut u32; 2];

/// Writes the fitting states of one bucket from place `end` on, and returns where they end. Past the widest vector from
/// there, it leaves no first word but zero.
///
/// Masked or half-width stores are no faster. Nor is taking four vectors at a time, dropping the states that leave a later row
/// no square, or listing the places that fit before moving them. One array for both words reads a tenth faster, but then
/// every level needs a copy, which costs as much.
///
/// # Safety
/// There must be room for the bucket's states, and two of the widest vectors.
#[inline(always)]
pub unsafe fn filter_bucket<B: Backend>(
    backend: B,
    from: BucketsView,
    bucket: usize,
    queen: State,
    to: Arrays,
    mut end: usize,
) -> usize {
    let (mut places, words) = (from.places(bucket, 1), from.words());
    if let Some(wide) = backend.double() {
        // SAFETY: the places are a bucket's, and the caller vouches for the room.
        return unsafe { filter_by_twos(wide, from, places, splat(wide, queen), to, end) };
    }
    let queen = splat(backend, queen);
    while !places.is_empty() {
        // A cache line holds two vectors, unless they are the widest. So the arrays take turns to ask for theirs.
        for [asking, other] in [[0, 1], [1, 0]] {
            prefetch_line(words[asking].as_ptr().wrapping_add(places.start + WORDS_AHEAD));
            if B::LANES == MAX_LANES {
                prefetch_line(words[other].as_ptr().wrapping_add(places.start + WORDS_AHEAD));
            }
            prefetch_line(to[asking].wrapping_add(end + WORDS_AHEAD));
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

/// The same, two wide vectors at a time. It takes no less time to find all the masks first, or to take the buckets of all
/// the parents in one loop.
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
    // SAFETY: the places stay the bucket's. No more states are kept than it has, and the caller vouches for room for two
    // vectors after those.
    unsafe {
        // An empty bucket takes a step too, which costs less than a branch would.
        let mut fitting = Fitting::take(wide, from, &mut places, queen);
        while fitting.count <= W::LANES {
            end = fitting.write::<1>(wide, to, end);
            if places.is_empty() {
                return end;
            }
            fitting = Fitting::take(wide, from, &mut places, queen);
        }
        // Where so many fit once, nothing could predict when they do again.
        loop {
            end = fitting.write::<2>(wide, to, end);
            if places.is_empty() {
                wide.zero().write(to[0].add(end + W::LANES));
                return end;
            }
            fitting = Fitting::take(wide, from, &mut places, queen);
        }
    }
}

/// Two wide vectors of states that have been given a queen, and which of them had room for it.
struct Fitting<W: Wide> {
    /// By word, and then by vector.
    states: [[W::Vector; 2]; 2],
    lanes: [W::Vector; 2],
    count: usize,
}

impl<W: Wide> Fitting<W> {
    /// Takes the first of some `places`.
    ///
    /// # Safety
    /// They must start in a bucket or at its end.
    #[inline(always)]
    unsafe fn take(
        wide: W,
        from: BucketsView,
        places: &mut Range<usize>,
        queen: [W::Vector; 2],
    ) -> Self {
        for words in from.words() {
            prefetch_line(words.as_ptr().wrapping_add(places.start + WORDS_AHEAD));
            prefetch_line(words.as_ptr().wrapping_add(places.start + WORDS_AHEAD + W::LANES));
        }
        // SAFETY: there are two vectors after any place in a bucket, and after its end.
        let [(low, low_fit), (high, high_fit)] = unsafe {
            [
                with_queen(wide, from, places.start, queen),
                with_queen(wide, from, places.start + W::LANES, queen),
            ]
        };
        let in_bucket = (1_u64 << places.len().min(2 * W::LANES)) - 1;
        let kept = (low_fit | high_fit << W::LANES) & in_bucket as u32;
        places.start += 2 * W::LANES;
        let states = [[low[0], high[0]], [low[1], high[1]]];
        Self { states, lanes: wide.members(kept), count: kept.count_ones() as usize }
    }

    /// Writes those that had room from place `end` on, and returns where they end. They must fit so many `VECTORS`.
    ///
    /// # Safety
    /// Both arrays must have room there for those vectors.
    #[inline(always)]
    unsafe fn write<const VECTORS: usize>(&self, wide: W, to: Arrays, end: usize) -> usize {
        for (states, to) in self.states.into_iter().zip(to) {
            prefetch_line(to.wrapping_add(end + WORDS_AHEAD));
            for vector in 0..VECTORS {
                let kept = wide.pick(states, self.lanes[vector]);
                // SAFETY: the caller vouches for the room.
                unsafe { kept.write(to.add(end + vector * W::LANES)) };
            }
        }
        end + self.count
    }
}

/// Writes the fitting states of the pair at a `place` from `end` on, and returns how many they are.
///
/// # Safety
/// The place must be in a bucket, and a vector must be writable at the end of both arrays.
#[inline(always)]
pub unsafe fn keep_fitting<B: Backend>(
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

#[inline(always)]
pub fn splat<B: Backend>(backend: B, [first, second]: State) -> [B::Vector; 2] {
    [backend.splat(first), backend.splat(second)]
}
