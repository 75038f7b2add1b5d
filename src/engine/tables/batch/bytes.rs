//! Transposes between a batch, and tables that each lie by themselves with a byte for each cell.

#![allow(unsafe_code, reason = "a vector takes each 128 bits from a table of its own")]

use super::digits::{CELLS_TOGETHER, SLOTS, Shorts};
use crate::simd::{Backend, Vector};

/// The slots in 128 bits of shorts.
const SLOTS_TOGETHER: usize = 8;

/// Writes the byte of each digit that starts at bit `shift`, slot after slot. It returns the OR of each slot's
/// whole digits.
#[inline(always)]
pub fn to_bytes<B: Backend>(backend: B, digits: &[Shorts], shift: u32, to: &mut [u8]) -> Shorts {
    let blocks = digits.as_chunks::<CELLS_TOGETHER>().0;
    let to = &mut to.as_chunks_mut::<CELLS_TOGETHER>().0[..SLOTS * blocks.len()];
    let low_bytes = backend.splat(0x00ff_00ff);
    let mut bits_by_slot = Shorts::default();
    for first in Shorts::vectors::<B>() {
        let mut all_bits = backend.zero();
        for (number, block) in blocks.iter().enumerate() {
            // Each short has the bytes of two cells.
            let mut vectors = [backend.zero(); SLOTS_TOGETHER];
            for (vector, [even, odd]) in vectors.iter_mut().zip(block.as_chunks().0) {
                let even = backend.load_shorts(&even.0[first..]);
                let odd = backend.load_shorts(&odd.0[first..]);
                all_bits = all_bits | even | odd;
                *vector = low_bytes.select(even.shift_right(shift), odd.shift_left(8 - shift));
            }
            let by_slot = zip_shorts(zip_shorts(zip_shorts(vectors)));
            for (slot, vector) in (first..).zip(by_slot) {
                let mut chunks = [[0_u16; CELLS_TOGETHER / 2]; SLOTS / SLOTS_TOGETHER];
                backend.store_shorts(vector, chunks.as_flattened_mut());
                for (chunk, shorts) in chunks.into_iter().enumerate().take(B::LANES / 4) {
                    to[(slot + SLOTS_TOGETHER * chunk) * blocks.len() + number] =
                        bytemuck::cast(shorts);
                }
            }
        }
        backend.store_shorts(all_bits, &mut bits_by_slot.0[first..]);
    }
    bits_by_slot
}

/// Adds a table of bytes to each slot of `sums`, or with `ADDS` false, writes it there. No sum may pass 16 bits.
#[inline(always)]
pub fn add_bytes<B: Backend, const ADDS: bool>(
    backend: B,
    tables: &[&[u8]; SLOTS],
    sums: &mut [Shorts],
) {
    assert!(tables.iter().all(|table| table.len() >= sums.len()));
    for first in Shorts::vectors::<B>() {
        for (number, block) in sums.as_chunks_mut::<CELLS_TOGETHER>().0.iter_mut().enumerate() {
            let mut vectors = [backend.zero(); SLOTS_TOGETHER];
            for (slot, vector) in (first..).zip(&mut vectors) {
                // SAFETY: each table has a byte for each of `sums`, and this reads those of one block.
                *vector = unsafe {
                    backend.read_chunks(
                        #[inline(always)]
                        |chunk| {
                            let table = tables[slot + SLOTS_TOGETHER * chunk].as_ptr();
                            table.add(CELLS_TOGETHER * number).cast()
                        },
                    )
                };
            }
            // Each 128 bits then have two cells of eight slots.
            let by_cell = zip_bytes(zip_bytes(zip_bytes(vectors)));
            for (vector, two_sums) in by_cell.into_iter().zip(block.as_chunks_mut::<2>().0) {
                let cells: [B::Vector; 2] = vector.zip8(backend.zero()).into();
                for (cell, sum) in cells.into_iter().zip(two_sums) {
                    let sum = &mut sum.0[first..];
                    let before = if ADDS { backend.load_shorts(sum) } else { backend.zero() };
                    backend.store_shorts(before.wrapping_add(cell), sum);
                }
            }
        }
    }
}

/// Three of these transpose 8 x 8 shorts, within each 128 bits.
#[inline(always)]
fn zip_shorts<V: Vector>(mut vectors: [V; 8]) -> [V; 8] {
    let before = vectors;
    for pair in 0..4 {
        (vectors[2 * pair], vectors[2 * pair + 1]) = before[pair].zip16(before[pair + 4]);
    }
    vectors
}

/// Three of these transpose 8 x 16 bytes, within each 128 bits.
#[inline(always)]
fn zip_bytes<V: Vector>(mut vectors: [V; 8]) -> [V; 8] {
    let before = vectors;
    for pair in 0..4 {
        (vectors[2 * pair], vectors[2 * pair + 1]) = before[pair].zip8(before[pair + 4]);
    }
    vectors
}
