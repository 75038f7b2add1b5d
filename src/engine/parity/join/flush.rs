//! From bit planes by run to cells by column set.

use super::target::Target;
use super::tree::swap_bits;
use crate::simd::{Backend, MAX_LANES, Vector};

/// Counts for a group of runs: as many as a vector has 16-bit lanes. `[i][slot]` has a nibble
/// for each placement whose number is i modulo 4.
pub struct Nibbles<B: Backend>([[B::Vector; 2 * MAX_LANES]; 4]);

impl<B: Backend> Nibbles<B> {
    pub fn new(backend: B) -> Self {
        Self([[backend.zero(); 2 * MAX_LANES]; 4])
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
pub fn flush<B: Backend>(
    backend: B,
    nibbles: &mut Nibbles<B>,
    first_run: usize,
    target: &mut Target<u16>,
) {
    assert!(first_run.is_multiple_of(2 * B::LANES) && target.placements() == B::BITS);
    let run_start = target.run_start(first_run);
    let chunks = B::LANES / 4;
    let low_nibble = backend.splat(0x000f_000f);
    for (residue, runs) in nibbles.0.iter_mut().enumerate() {
        for eight in runs.as_chunks_mut::<8>().0.iter_mut().take(chunks) {
            *eight = interleave_eight(interleave_eight(interleave_eight(*eight)));
        }
        for lane in 0..8 {
            let by_chunk = match chunks {
                1 => [runs[lane]; 4],
                2 => {
                    let (first, second) = runs[lane].zip128(runs[8 + lane]);
                    [first, second, first, second]
                }
                _ => {
                    let (a, b) = runs[lane].zip128(runs[16 + lane]);
                    let (c, d) = runs[8 + lane].zip128(runs[24 + lane]);
                    let ((first, second), (third, fourth)) = (a.zip128(c), b.zip128(d));
                    [first, second, third, fourth]
                }
            };
            for (chunk, counts) in by_chunk.into_iter().enumerate().take(chunks) {
                for nibble in 0..4 {
                    let counts = counts.shift_right16(4 * nibble as u32) & low_nibble;
                    let placement = 128 * chunk + 16 * lane + 4 * nibble + residue;
                    // SAFETY: the placement is under `BITS`, and the assertion covers the rest.
                    unsafe { target.add_vector(backend, placement, run_start, counts) };
                }
            }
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
