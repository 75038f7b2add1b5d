//! The cells of one core's tables, while the endings add to them.

use super::aligned::Aligned;
use crate::engine::tables::batch::{Batch, SLOTS, Shorts};
use crate::simd::{Backend, MAX_LANES, prefetch_line};

/// A large board's counters pass the second cache, so those of a later cell are asked for early.
const CELLS_AHEAD: usize = 6;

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

    /// Gives a batch the cells of its tables, which follow each other from the core's `first` on. There are
    /// so many `slots` in all. The batch with the last of them leaves the counters zero.
    #[inline(always)]
    pub fn take<B: Backend>(&mut self, backend: B, first: usize, slots: usize, to: &mut Batch) {
        let shorts: &mut [u16] = bytemuck::cast_slice_mut(&mut self.words[first * B::LANES..]);
        let cell_len = 2 * B::LANES * self.tables;
        if slots > B::LANES.max(SLOTS / 2) {
            return copy(backend, shorts, cell_len, slots, to);
        }
        macro_rules! add_up {
            ($($slots:literal)+) => {
                match slots {
                    $($slots if $slots <= 2 * B::LANES => add_up::<B, $slots>(backend, shorts, cell_len, to),)+
                    _ => unreachable!("more slots have one short each"),
                }
            };
        }
        add_up!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }
}

/// For a batch of one table, whose slots have one short each.
#[inline(always)]
fn copy<B: Backend>(backend: B, shorts: &mut [u16], cell_len: usize, slots: usize, to: &mut Batch) {
    let len = 2 * B::LANES;
    let (first, is_last) = (to.lists().start % len, to.lists().end == slots);
    for (place, low) in to.low_digits().iter_mut().enumerate() {
        let counter = &mut shorts[place * cell_len..][..len + SLOTS];
        low.0.copy_from_slice(&counter[first..][..SLOTS]);
        if is_last {
            backend.store_shorts(backend.zero(), counter);
        }
    }
}

/// For a batch with all the `LISTS` of each of its tables.
#[inline(always)]
fn add_up<B: Backend, const LISTS: usize>(
    backend: B,
    shorts: &mut [u16],
    cell_len: usize,
    to: &mut Batch,
) {
    let (len, tables) = (2 * B::LANES, to.tables().len());
    to.write(
        #[inline(always)]
        |lows, highs| {
            for (place, (low, high)) in lows.iter_mut().zip(highs).enumerate() {
                let counters = shorts[place * cell_len..][..tables * len].chunks_exact_mut(len);
                let mut cells = [0; SLOTS];
                for (counter, cells) in counters.zip(cells.as_chunks_mut::<LISTS>().0) {
                    prefetch_line(counter.as_ptr().wrapping_add(CELLS_AHEAD * cell_len));
                    let mut sums = [0; LISTS];
                    for shorts in counter.as_chunks::<LISTS>().0 {
                        sums.iter_mut()
                            .zip(shorts)
                            .for_each(|(sum, &more)| *sum += u32::from(more));
                    }
                    *cells = sums;
                    backend.store_shorts(backend.zero(), counter);
                }
                (*low, *high) = Shorts::digits_of(&cells);
            }
        },
    );
}
