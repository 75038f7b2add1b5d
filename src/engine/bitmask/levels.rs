//! The search in vectors, level by level. Each row has a buffer of states. In a pass, the last
//! states of one row each give up their lowest safe square: live children go to the next row's
//! buffer, and parents with squares left go back.

#![allow(unsafe_code, reason = "bounds checks in the pass cost a measurable share of its time")]

use super::state::State;
use crate::simd::{Backend, MAX_LANES, Vector};

/// The most rows that a search may have left.
pub const MAX_ROWS: usize = 18;

const PASS: usize = 256;

/// A buffer under `PASS` gains at most `PASS`, and a vector is stored whole. The odd cache line
/// keeps the arrays from sharing their low address bits.
const ROOM: usize = 2 * PASS + 3 * MAX_LANES;

/// Open columns, the two diagonals, and the safe squares not yet tried.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Level {
    arrays: [[u32; ROOM]; 4],
    len: usize,
}

pub struct Levels([Level; MAX_ROWS + 1]);

impl Levels {
    pub fn new() -> Box<Self> {
        Box::new(Self([Level { arrays: [[0; ROOM]; 4], len: 0 }; MAX_ROWS + 1]))
    }

    /// `start` has from 3 to `MAX_ROWS` rows left.
    pub fn count<B: Backend>(&mut self, backend: B, start: State) -> u64 {
        backend.enter(
            #[inline(always)]
            || {
                // Levels are numbered by the rows left.
                let mut top = start.rows_left() as usize;
                let first = &mut self.0[top];
                for (array, word) in
                    first.arrays.iter_mut().zip([start.open, start.left, start.right, start.safe()])
                {
                    array[0] = word;
                }
                first.len = usize::from(start.safe() != 0);
                let (mut rows, mut found) = (top, 0);
                while top >= 3 {
                    let (below, here) = self.0.split_at_mut(rows);
                    let (children, parents) = (&mut below[rows - 1], &mut here[0]);
                    if children.len >= PASS {
                        rows -= 1;
                    } else if parents.len >= PASS || (rows == top && parents.len > 0) {
                        found += match rows {
                            3 => pass::<B, true>(backend, parents, children),
                            _ => pass::<B, false>(backend, parents, children),
                        };
                    } else if rows < top {
                        rows += 1;
                    } else {
                        top -= 1;
                        rows = top;
                    }
                }
                found
            },
        )
    }
}

/// With `LAST`, the children have two rows left and are only counted.
#[inline(always)]
fn pass<B: Backend, const LAST: bool>(
    backend: B,
    parents: &mut Level,
    children: &mut Level,
) -> u64 {
    let end = parents.len;
    assert!(end <= 2 * PASS && children.len < PASS);
    let mut read = end.saturating_sub(PASS);
    let (mut kept, mut born, mut found) = (read, children.len, 0);
    // Past the end, lanes have no square to try, and so no effect.
    backend.store(backend.zero(), &mut parents.arrays[3][end..]);
    while read < end {
        let mut parent = [backend.zero(); 4];
        for (word, array) in parent.iter_mut().zip(&parents.arrays) {
            // SAFETY: `read` is under `end`, and `ROOM` leaves a vector after that.
            *word = unsafe { backend.read(array.as_ptr().add(read)) };
        }
        let [open, left, right, untried] = parent;
        let rest = untried & untried.wrapping_sub(backend.splat(1));
        let queen = untried ^ rest;
        let (child_open, child_left, child_right) =
            (open ^ queen, (left | queen).shift_left(1), (right | queen).shift_right(1));
        let safe = child_open.without(child_left | child_right);
        let next_safe = child_open.without(child_left.shift_left(1) | child_right.shift_right(1));
        let real =
            if read + B::LANES <= end { B::ALL_LANES } else { backend.first_lanes(end - read) };

        if LAST {
            // One of two open columns goes in each row, and they must not be neighbours.
            let higher = child_open & child_open.wrapping_sub(backend.splat(1));
            let lower = child_open ^ higher;
            let touching = lower.shift_left(1) & higher;
            for (first, second) in [(lower, higher), (higher, lower)] {
                let faults = first.without(safe) | second.without(next_safe) | touching;
                found += (faults.zero_lanes() & real).count_ones();
            }
        } else {
            let live = safe.nonzero_lanes() & next_safe.nonzero_lanes() & real;
            // SAFETY: at most `PASS` children join fewer than `PASS`, and `ROOM` has a vector more.
            born = unsafe {
                append(children, born, [child_open, child_left, child_right, safe], live)
            };
        }
        // SAFETY: `kept` never passes `read`.
        kept = unsafe { append(parents, kept, [open, left, right, rest], rest.nonzero_lanes()) };
        read += B::LANES;
    }
    (parents.len, children.len) = (kept, born);
    found.into()
}

/// Writes the `lanes` of `words` from `at`, and returns where they end.
///
/// # Safety
/// A whole vector must fit after `at`.
#[inline(always)]
unsafe fn append<V: Vector>(level: &mut Level, at: usize, words: [V; 4], lanes: u32) -> usize {
    for (word, array) in words.into_iter().zip(&mut level.arrays) {
        // SAFETY: the caller vouches for the room.
        unsafe { word.write_lanes(lanes, array.as_mut_ptr().add(at)) };
    }
    at + lanes.count_ones() as usize
}
