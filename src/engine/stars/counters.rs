//! The cells of one core's tables, while the endings add to them.

use super::aligned::Aligned;
use crate::engine::batch::{Batch, SLOTS, Shorts};
use crate::simd::{Backend, MAX_LANES};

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
        // A batch's worth of shorts can then be read from any short on.
        self.words.grow_to(cells * tables * lanes + MAX_LANES);
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    #[inline(always)]
    pub fn words(&mut self) -> &mut [u32] {
        &mut self.words
    }

    /// Gives a batch the cells of one table, which has so many `slots` in all. The batch with the last slot
    /// leaves the counters zero.
    #[inline(always)]
    pub fn take<B: Backend>(&mut self, backend: B, table: usize, slots: usize, to: &mut Batch) {
        let shorts: &mut [u16] = bytemuck::cast_slice_mut(&mut self.words[table * B::LANES..]);
        let (len, cell_len) = (2 * B::LANES, 2 * B::LANES * self.tables);
        let (first, is_last) = (to.slots.start % len, to.slots.end == slots);
        let spread = len / slots;
        if spread == 1 {
            for (place, low) in to.low_digits().iter_mut().enumerate() {
                let counter = &mut shorts[place * cell_len..][..len + SLOTS];
                low.0.copy_from_slice(&counter[first..][..SLOTS]);
                if is_last {
                    backend.store_shorts(backend.zero(), counter);
                }
            }
            return;
        }
        // With two shorts each, the slots all fit one batch.
        to.write(
            #[inline(always)]
            |lows, highs| {
                for (place, digits) in lows.iter_mut().zip(highs).enumerate() {
                    let counter = &mut shorts[place * cell_len..][..len + SLOTS];
                    let [mut low, mut high] = [Shorts::default(); 2];
                    low.0.copy_from_slice(&counter[..SLOTS]);
                    for turn in 1..spread {
                        let more = &counter[turn * slots % len..][..SLOTS];
                        for (slot, &more) in more.iter().enumerate() {
                            let carry;
                            (low.0[slot], carry) = low.0[slot].overflowing_add(more);
                            high.0[slot] = high.0[slot].wrapping_add(carry.into());
                        }
                    }
                    (*digits.0, *digits.1) = (low, high);
                    backend.store_shorts(backend.zero(), counter);
                }
            },
        );
    }
}
