//! The cells of one core's tables, while the endings add to them.

use super::aligned::Aligned;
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

    #[inline(always)]
    pub fn words(&mut self) -> &mut [u32] {
        &mut self.words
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
            // A small board has a slot for each short, and then spends a twentieth of its time here.
            if spread == 1 {
                for short in 0..2 * B::LANES {
                    if short < slots {
                        to[short * groups + group] = cells_of(short).map(u32::from);
                    }
                }
                continue;
            }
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

/// Three of these transpose 8 x 8 shorts, within each 128 bits.
#[inline(always)]
fn zip_shorts<V: Vector>(mut vectors: [V; 8]) -> [V; 8] {
    let before = vectors;
    for pair in 0..4 {
        (vectors[2 * pair], vectors[2 * pair + 1]) = before[pair].zip16(before[pair + 4]);
    }
    vectors
}
