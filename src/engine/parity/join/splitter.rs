//! Chooses the diagonal that a node of a tree splits on, and sorts its placements by it.

use std::ops::Range;

use super::super::list::Words;
use crate::simd::{Backend, MAX_LANES, Vector};

/// Falling diagonals, rising ones, and column sets.
pub type Arrays<'a> = [&'a mut [u32]; 3];

pub struct Splitter<'a> {
    pub arrays: Arrays<'a>,
    spare: Arrays<'a>,
    /// How common each diagonal is in the whole list. Probes take the same ones often, so a
    /// promise of those sieves best.
    worth: [u32; 64],
}

impl<'a> Splitter<'a> {
    /// Pads the list to whole blocks. The padding takes every diagonal, so it fits wherever a
    /// side is short of a block.
    pub fn new<B: Backend>(backend: B, signatures: &'a mut Words, spare: &'a mut Words) -> Self {
        let (len, padded) = (signatures.len(), signatures.len().next_multiple_of(B::BITS));
        signatures.reserve::<3>(B::BITS);
        spare.reserve::<3>(padded);
        let [mut arrays, spare] = [signatures, spare].map(Words::arrays);
        for (array, padding) in arrays.iter_mut().zip([u32::MAX, u32::MAX, 0]) {
            array[len..padded].fill(padding);
        }
        let (worth, _) = backend.enter(
            #[inline(always)]
            || count_takers(backend, &arrays, 0..len),
        );
        Self { arrays, spare, worth }
    }

    /// Moves the takers of the best diagonal to the front of `range`, and returns their number.
    pub fn split<B: Backend>(&mut self, backend: B, range: Range<usize>) -> usize {
        backend.enter(
            #[inline(always)]
            || {
                let (takers, sampled) = count_takers(backend, &self.arrays, range.clone());
                // In a small node, a diagonal whose takers fill no block promises nothing.
                let least = if sampled as usize > 4 * B::BITS { 0 } else { B::BITS as u32 };
                let gain = |diagonal: usize| match takers[diagonal] {
                    takers if takers == sampled => 0,
                    takers if takers >= least => takers * self.worth[diagonal],
                    takers => takers,
                };
                let best = (0..64).max_by_key(|&diagonal| gain(diagonal)).unwrap_or(0);
                move_takers_first(
                    backend,
                    &mut self.arrays,
                    &mut self.spare,
                    range,
                    best / 32,
                    best as u32 % 32,
                )
            },
        )
    }
}

/// How many placements take each falling and each rising diagonal, out of how many.
#[inline(always)]
fn count_takers<B: Backend>(backend: B, arrays: &Arrays, range: Range<usize>) -> ([u32; 64], u32) {
    // Byte counters hold 255 vectors; a larger range is sampled.
    let vectors = range.len() / B::LANES;
    let step = vectors.div_ceil(255).max(1);
    let sampled = (vectors.div_ceil(step) * B::LANES) as u32;
    let mut takers = [0; 64];
    for (word, array) in arrays[..2].iter().enumerate() {
        let mut counters = [backend.zero(); 8];
        for vector in (0..vectors).step_by(step) {
            let taken = backend.load(&array[range.start + vector * B::LANES..]);
            for (shift, counter) in counters.iter_mut().enumerate() {
                let bits = taken.shift_right(shift as u32) & backend.splat(0x0101_0101);
                *counter = counter.wrapping_add(bits);
            }
        }
        for (shift, counter) in counters.into_iter().enumerate() {
            for byte in 0..2 {
                let mut lanes = [0; MAX_LANES];
                backend
                    .store(counter.shift_right(8 * byte) & backend.splat(0x00ff_00ff), &mut lanes);
                let sums: u32 = lanes[..B::LANES].iter().sum();
                let diagonal = 32 * word + 8 * byte as usize + shift;
                (takers[diagonal], takers[diagonal + 16]) = (sums & 0xffff, sums >> 16);
            }
        }
    }
    (takers, sampled)
}

/// Returns how many placements take the diagonal.
#[inline(always)]
fn move_takers_first<B: Backend>(
    backend: B,
    arrays: &mut Arrays,
    spare: &mut Arrays,
    range: Range<usize>,
    word: usize,
    bit: u32,
) -> usize {
    let (mut read, mut takers, mut others) = (range.start, range.start, 0);
    while read < range.end {
        let lacking = (backend.load(&arrays[word][read..]) & backend.splat(1 << bit)).zero_lanes();
        for (array, spare) in arrays.iter_mut().zip(spare.iter_mut()) {
            let words = backend.load(&array[read..]);
            backend.store_lanes(words, lacking, &mut spare[others..]);
            backend.store_lanes(words, lacking ^ B::ALL_LANES, &mut array[takers..]);
        }
        others += lacking.count_ones() as usize;
        takers += B::LANES - lacking.count_ones() as usize;
        read += B::LANES;
    }

    for (array, spare) in arrays.iter_mut().zip(spare.iter()) {
        array[takers..read].copy_from_slice(&spare[..others]);
    }
    takers - range.start
}
