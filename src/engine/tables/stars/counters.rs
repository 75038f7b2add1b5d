//! The cells of one core's tables, while the endings add to them.

use super::aligned::Aligned;
use super::layout::Layout;
use crate::engine::tables::batch::{Batch, SLOTS, Shorts};
use crate::error::{Error, Result};
use crate::simd::{Backend, MAX_LANES, Vector, prefetch_line};

/// A large board's counters pass the second cache, so those of a later cell are asked for early.
const CELLS_AHEAD: usize = 6;

/// What a carry stands for: the top bit of a short.
pub const CARRY: u16 = 1 << 15;

/// For each cell, some vectors of 16-bit counts in the order of a [`Layout`]. They are all zero between cores.
#[derive(Default)]
pub struct Counters {
    words: Aligned,
    /// For each short, how often [`CARRY`] has been taken from it. It is empty until that first happens.
    carries: Vec<u16>,
    layout: Layout,
    cells: usize,
    /// The shorts of one cell.
    cell_len: usize,
    is_in_use: bool,
}

impl Counters {
    /// Also drops the counts of a core that was not finished.
    pub fn prepare(&mut self, layout: Layout, cells: usize, tables: usize) {
        if self.is_in_use {
            self.words = Aligned::default();
        }
        self.carries = Vec::new();
        (self.layout, self.cells, self.is_in_use) = (layout, cells, true);
        self.cell_len = layout.vectors(tables) * layout.shorts;
        // A batch's worth of shorts can then be read from any short on.
        self.words.grow_to(cells * self.cell_len / 2 + MAX_LANES);
    }

    /// After the last batch.
    pub fn finish(&mut self) {
        self.is_in_use = false;
    }

    #[inline(always)]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    #[inline(always)]
    pub fn words(&mut self) -> &mut [u32] {
        &mut self.words
    }

    /// Leaves each counter of some `cells` under [`CARRY`].
    #[inline(always)]
    pub fn carry<B: Backend>(
        &mut self,
        backend: B,
        cells: impl Iterator<Item = usize> + Clone,
    ) -> Result<()> {
        let (words, len) = (&*self.words, self.cell_len / 2);
        let mut bits = backend.zero();
        for cell in cells.clone() {
            for vector in words[cell * len..][..len].chunks_exact(B::LANES) {
                bits = bits | backend.load(vector);
            }
        }
        match (bits & backend.splat(u32::from(CARRY) * 0x1_0001)).any() {
            true => self.carry_each(cells),
            false => Ok(()),
        }
    }

    #[cold]
    fn carry_each(&mut self, cells: impl Iterator<Item = usize>) -> Result<()> {
        self.carries.resize(self.cells * self.cell_len, 0);
        let shorts: &mut [u16] = bytemuck::cast_slice_mut(&mut self.words);
        for first in cells.map(|cell| cell * self.cell_len) {
            for (short, carries) in
                shorts[first..][..self.cell_len].iter_mut().zip(&mut self.carries[first..])
            {
                *carries = carries.checked_add(*short / CARRY).ok_or_else(Error::cell_too_large)?;
                *short %= CARRY;
            }
        }
        Ok(())
    }

    /// Gives a batch the cells of its tables, which follow each other from the core's `first` on. The batch with the
    /// last of their slots leaves the counters zero.
    #[inline(always)]
    pub fn take<B: Backend>(&mut self, backend: B, first: usize, to: &mut Batch) {
        let Layout { slots, merged, .. } = self.layout;
        let shorts: &mut [u16] =
            bytemuck::cast_slice_mut(&mut self.words[first / merged * B::LANES..]);
        let cell_len = self.cell_len;
        if slots > B::LANES.max(SLOTS / 2) {
            return copy(backend, shorts, cell_len, slots, to);
        }
        macro_rules! add_up {
            ($($slots:literal)+) => {
                match (slots, merged) {
                    $(($slots, 1) if $slots <= 2 * B::LANES => add_up::<B, $slots, false>(backend, shorts, cell_len, to),
                    ($slots, _) if Layout::most_merged(2 * B::LANES, $slots) > 1 => {
                        add_up::<B, $slots, true>(backend, shorts, cell_len, to)
                    })+
                    _ => unreachable!("more slots have one short each"),
                }
            };
        }
        add_up!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }

    /// Adds the carries to a batch that has [taken](Self::take) its counters. No cell may pass `largest`.
    pub fn add_carries(&self, first: usize, largest: u32, to: &mut Batch) -> Result<()> {
        if self.carries.is_empty() {
            return Ok(());
        }
        let lists = to.lists().len();
        to.raise(largest, |content, cell| {
            let carries = &self.carries[cell * self.cell_len..];
            let places = self.layout.counters(first + content.slot / lists, content.list);
            let carried: u64 = places.map(|place| u64::from(carries[place])).sum();
            carried * u64::from(CARRY)
        })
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
fn add_up<B: Backend, const LISTS: usize, const MERGED: bool>(
    backend: B,
    shorts: &mut [u16],
    cell_len: usize,
    to: &mut Batch,
) {
    let merged = const { if MERGED { Layout::most_merged(2 * B::LANES, LISTS) } else { 1 } };
    let (len, vectors) = (2 * B::LANES, to.tables().len().div_ceil(merged));
    to.write(
        #[inline(always)]
        |lows, highs| {
            for (place, (low, high)) in lows.iter_mut().zip(highs).enumerate() {
                let counters = shorts[place * cell_len..][..vectors * len].chunks_exact_mut(len);
                let mut cells = [0; SLOTS];
                for (counter, cells) in counters.zip(cells.chunks_exact_mut(merged * LISTS)) {
                    prefetch_line(counter.as_ptr().wrapping_add(CELLS_AHEAD * cell_len));
                    let mut sums = [0; SLOTS];
                    for shorts in counter.chunks_exact(merged * LISTS) {
                        sums.iter_mut()
                            .zip(shorts)
                            .for_each(|(sum, &more)| *sum += u32::from(more));
                    }
                    for (slot, cell) in cells.iter_mut().enumerate() {
                        *cell = sums[Layout::counter(merged, slot / LISTS, slot % LISTS)];
                    }
                    backend.store_shorts(backend.zero(), counter);
                }
                (*low, *high) = Shorts::digits_of(&cells);
            }
        },
    );
}
