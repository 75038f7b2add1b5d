//! Turns listed placements into the states that a search starts from.

use super::super::list::{Diagonals, FALLING_OFFSET, SEARCHED_ROW_0, Slice};
use super::cells::Fields;
use super::children::Onward;
use super::frontier::{Children, MAX_FIELDS};
use crate::simd::{Backend, Vector};

/// Takes placements from the start of `listed` until `top` is full, and returns how many. `rows`
/// are the searched ones, the last first.
#[inline(always)]
pub fn feed<B: Backend>(
    backend: B,
    rows: &[u32],
    fields: Fields,
    slot: usize,
    listed: Slice,
    top: &mut Onward<B>,
) -> usize {
    let all = backend.splat(fields.open(0) * 0x1_0001);
    let mut state = [all | backend.splat(slot as u32 * 0x1_0001); MAX_FIELDS];
    let falling = listed.padded(0);
    let rising = listed.padded(1);
    let mut read = 0;
    while read < listed.len() && !top.are_full() {
        let later = listed.len().min(read + B::LANES);
        let first = [backend.load(&falling[read..]), backend.load(&rising[read..])];
        let second = [backend.load(&falling[later..]), backend.load(&rising[later..])];
        for (field, &row) in state[1..].iter_mut().zip(rows) {
            let attacked = in_shorts(backend, attacked(first, row), attacked(second, row));
            // What leaves a low short lands among the next one's slot bits.
            *field = all.without(attacked.shift_left(fields.slot_bits()));
        }
        let present = in_shorts(
            backend,
            backend.ones_in_first_lanes(listed.len() - read),
            backend.ones_in_first_lanes(listed.len() - later),
        );
        let state = &state[..=rows.len()];
        top.take(top.live(present, state), state);
        read = listed.len().min(later + B::LANES);
    }
    read
}

/// The columns of a searched row that lie on these diagonals.
#[inline(always)]
fn attacked<V: Vector>([falling, rising]: Diagonals<V>, row: u32) -> V {
    let rising = rising
        .shift_right((row + 1).saturating_sub(SEARCHED_ROW_0))
        .shift_left(SEARCHED_ROW_0.saturating_sub(row + 1));
    falling.shift_right(FALLING_OFFSET + SEARCHED_ROW_0 - row) | rising
}

/// The low shorts of two vectors, in turns.
#[inline(always)]
fn in_shorts<B: Backend>(backend: B, first: B::Vector, second: B::Vector) -> B::Vector {
    backend.splat(0xffff).select(first, second.shift_left(16))
}
