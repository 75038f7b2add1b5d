//! The cells of one core's tables, while the endings add to them.

#![allow(unsafe_code, reason = "the endings are half of a large board's time")]

use super::aligned::Aligned;
use super::cores::Core;
use super::geometry::MAX_LINES;
use super::lattice::Completion;
use crate::simd::{Backend, MAX_SHORTS, Vector};

/// Cells are read so many at a time.
pub const CELLS_TOGETHER: usize = 8;

/// For each cell and then each table, a vector of 16-bit counts. A slot has the same shorts as in a
/// plane. They are all zero between cores.
#[derive(Default)]
pub struct Counters {
    words: Aligned,
    tables: usize,
}

impl Counters {
    pub fn prepare(&mut self, cells: usize, tables: usize, lanes: usize) {
        self.tables = tables;
        self.words.grow_to(cells.next_multiple_of(CELLS_TOGETHER) * tables * lanes);
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Adds the placements that one set's states have on two more columns, in each table of the core.
    /// `free` has `PLANES` planes for each column and each of the core's ending rows.
    ///
    /// Two columns go to two rows in two orders, and the queens attack each other in both or in neither.
    #[inline(always)]
    pub fn add<B: Backend, const PLANES: usize>(
        &mut self,
        backend: B,
        core: &Core,
        free: &[u32],
        completions: &[Completion],
        distances: &[[u64; MAX_LINES]; MAX_LINES],
    ) {
        let row_len = PLANES * B::LANES;
        let column_len = core.ending_rows.len() * row_len;
        let cell_len = core.endings.len() * B::LANES;
        let words = &mut *self.words;
        for completion in completions {
            let [a, b] = completion.columns();
            let distances = distances[a][b];
            let left = free[a * column_len..][..column_len].as_ptr();
            let right = free[b * column_len..][..column_len].as_ptr();
            let mut counter = words[completion.cell() * cell_len..][..cell_len].as_mut_ptr();
            let mut ending = core.endings.as_ptr();
            for &run in &core.runs {
                // SAFETY: a core's runs add up to its endings, which have a counter each, and their rows
                // are places among its ending rows. Both columns were cut to that many rows.
                unsafe {
                    let upper = (*ending).rows[0] * row_len;
                    let upper_left = read::<B, PLANES>(backend, left.add(upper));
                    let upper_right = read::<B, PLANES>(backend, right.add(upper));
                    for _ in 0..run {
                        let lower = (*ending).rows[1] * row_len;
                        let lower_left = read::<B, PLANES>(backend, left.add(lower));
                        let lower_right = read::<B, PLANES>(backend, right.add(lower));
                        let mut ones = backend.zero();
                        for plane in 0..PLANES {
                            let one_way = (upper_left[plane] & lower_right[plane]).partial_counts();
                            let other_way =
                                (upper_right[plane] & lower_left[plane]).partial_counts();
                            ones = ones.wrapping_add(one_way.wrapping_add(other_way));
                        }
                        let is_safe = (*ending).distances & distances == 0;
                        let ones = ones.counts_of_shorts()
                            & backend.read(KEEP[usize::from(is_safe)].as_ptr());
                        backend.read(counter).wrapping_add(ones).write(counter);
                        counter = counter.add(B::LANES);
                        ending = ending.add(1);
                    }
                }
            }
        }
    }

    /// Moves the cells of one table to `to`, where each of `slots` has an equal stretch for them.
    #[inline(always)]
    pub fn take<B: Backend>(&mut self, backend: B, table: usize, slots: usize, to: &mut [u32]) {
        let spread = 2 * B::LANES / slots;
        let to = to.as_chunks_mut::<CELLS_TOGETHER>().0;
        let groups = to.len() / slots;
        let cell_len = self.tables * B::LANES;
        for (group, words) in
            self.words.chunks_exact_mut(CELLS_TOGETHER * cell_len).take(groups).enumerate()
        {
            let mut vectors = [backend.zero(); CELLS_TOGETHER];
            for (cell, vector) in vectors.iter_mut().enumerate() {
                let counter = &mut words[cell * cell_len + table * B::LANES..];
                *vector = backend.load(counter);
                backend.store(backend.zero(), counter);
            }
            // Each 128 bits then have the cells of one short.
            let vectors = zip_shorts(zip_shorts(zip_shorts(vectors)));
            let mut by_short = [[0_u16; MAX_SHORTS]; CELLS_TOGETHER];
            for (&vector, shorts) in vectors.iter().zip(&mut by_short) {
                backend.store_shorts(vector, shorts);
            }
            let cells_of =
                |short: usize| by_short[short % 8].as_chunks::<CELLS_TOGETHER>().0[short / 8 % 4];
            for slot in 0..slots {
                let mut cells = cells_of(slot * spread).map(u32::from);
                for short in slot * spread + 1..(slot + 1) * spread {
                    cells
                        .iter_mut()
                        .zip(cells_of(short))
                        .for_each(|(cell, more)| *cell += u32::from(more));
                }
                to[slot * groups + group] = cells;
            }
        }
    }
}

#[repr(align(64))]
struct Mask([u32; 16]);

impl Mask {
    #[inline(always)]
    fn as_ptr(&self) -> *const u32 {
        self.0.as_ptr()
    }
}

/// Loading a mask costs less than a branch that goes either way.
static KEEP: [Mask; 2] = [Mask([0; _]), Mask([u32::MAX; _])];

/// # Safety
/// So many vectors must be readable.
#[inline(always)]
unsafe fn read<B: Backend, const PLANES: usize>(
    backend: B,
    from: *const u32,
) -> [B::Vector; PLANES] {
    let mut planes = [backend.zero(); PLANES];
    for (number, plane) in planes.iter_mut().enumerate() {
        // SAFETY: the caller vouches for them.
        *plane = unsafe { backend.read(from.add(number * B::LANES)) };
    }
    planes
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
