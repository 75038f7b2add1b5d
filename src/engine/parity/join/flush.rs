//! The flush: from bit planes by run to counters by column set.
//!
//! The adders leave, for each run, a count of 0 to 15 for each of a block's placements. A tally
//! has a row for each placement's column set, with the runs side by side. So the flush transposes:
//!
//! ```text
//!            placement 0 1 2                          run 0 1 2
//!   run 0              3 0 1        row of placement 0   += 3 1 0
//!   run 1              1 2 0   -->  row of placement 1   += 0 2 4
//!   run 2              0 4 1        row of placement 2   += 1 0 1
//! ```
//!
//! It is bound by its stores. Putting it off until a whole tile is scanned is no faster.

#![allow(unsafe_code, reason = "this is an inner loop of the join")]

use super::target::Target;
use super::tree::swap_bits;
use crate::simd::{Backend, MAX_LANES, Vector};

/// The runs in a group: as many as a vector has counters.
#[inline(always)]
pub fn group<B: Backend>() -> usize {
    4 * B::LANES
}

/// Counts for a group of runs. `[i][slot]` has a nibble for each placement whose number is i
/// modulo 4.
pub struct Nibbles<B: Backend>([[B::Vector; 4 * MAX_LANES]; 4]);

impl<B: Backend> Nibbles<B> {
    pub fn new(backend: B) -> Self {
        Self([[backend.zero(); 4 * MAX_LANES]; 4])
    }

    #[inline(always)]
    pub fn set(&mut self, backend: B, slot: usize, [ones, twos, fours, eights]: [B::Vector; 4]) {
        let (odd_bits, odd_pairs) = (backend.splat(0x5555_5555), backend.splat(0x3333_3333));
        let (low_even, low_odd) = swap_bits(ones, twos, 1, odd_bits);
        let (high_even, high_odd) = swap_bits(fours, eights, 1, odd_bits);
        (self.0[0][slot], self.0[2][slot]) = swap_bits(low_even, high_even, 2, odd_pairs);
        (self.0[1][slot], self.0[3][slot]) = swap_bits(low_odd, high_odd, 2, odd_pairs);
    }
}

/// Transposes the nibbles, so that a vector has one placement's counts for all the group's
/// runs, and adds each to its row.
#[inline(always)]
pub fn flush<B: Backend, const CARRIES: bool>(
    backend: B,
    nibbles: &Nibbles<B>,
    first_run: usize,
    target: &mut Target<CARRIES>,
) {
    assert!(first_run.is_multiple_of(group::<B>()) && target.placements() == B::BITS);
    let run_start = target.run_start(first_run);
    let chunks = B::LANES / 4;
    let low_nibble = backend.splat(0x0f0f_0f0f);
    let mut turned = [[backend.zero(); 8]; MAX_LANES / 4];
    for (residue, runs) in nibbles.0.iter().enumerate() {
        for byte in 0..2 {
            for (eight, turned) in turned.iter_mut().enumerate().take(chunks) {
                let mut rows = [backend.zero(); 8];
                for (row, slot) in rows.iter_mut().zip(8 * eight..) {
                    // A short takes a byte from each of two runs.
                    let mask = backend.splat(0x00ff_00ff);
                    let (low, high) = swap_bits(runs[2 * slot], runs[2 * slot + 1], 8, mask);
                    *row = if byte == 0 { low } else { high };
                }
                *turned = interleave_eight(interleave_eight(interleave_eight(rows)));
            }
            for lane in 0..8 {
                for (chunk, counts) in
                    by_chunk::<B>(&turned, lane).into_iter().enumerate().take(chunks)
                {
                    for nibble in 0..2 {
                        let counts = counts.shift_right16(4 * nibble as u32) & low_nibble;
                        let placement = 128 * chunk + 16 * lane + 8 * byte + 4 * nibble + residue;
                        // SAFETY: the placement is under `BITS`, and the assertions cover the rest.
                        unsafe { target.add_vector(backend, placement, run_start, counts) };
                    }
                }
            }
        }
    }
}

/// Transposes the 128-bit chunks of the vectors at `lane`.
#[inline(always)]
fn by_chunk<B: Backend>(turned: &[[B::Vector; 8]; 4], lane: usize) -> [B::Vector; 4] {
    match B::LANES / 4 {
        1 => [turned[0][lane]; 4],
        2 => {
            let (first, second) = turned[0][lane].zip128(turned[1][lane]);
            [first, second, first, second]
        }
        _ => {
            let (a, b) = turned[0][lane].zip128(turned[2][lane]);
            let (c, d) = turned[1][lane].zip128(turned[3][lane]);
            let ((first, second), (third, fourth)) = (a.zip128(c), b.zip128(d));
            [first, second, third, fourth]
        }
    }
}

/// Three of these transpose 8 x 8 16-bit lanes, within each 128 bits.
#[inline(always)]
fn interleave_eight<V: Vector>(rows: [V; 8]) -> [V; 8] {
    let ((a, b), (c, d)) = (rows[0].zip16(rows[4]), rows[1].zip16(rows[5]));
    let ((e, f), (g, h)) = (rows[2].zip16(rows[6]), rows[3].zip16(rows[7]));
    [a, b, c, d, e, f, g, h]
}
