//! A batch, as digits of 16 bits.

use std::ops::Range;

use super::bytes::padded;
use crate::simd::Backend;

pub const SLOTS: usize = 16;

/// Gets each batch as it is filled.
pub type Take<'a> = &'a mut dyn FnMut(&Batch);

/// 16 bits for each slot.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Shorts(pub [u16; SLOTS]);

impl Shorts {
    /// The low digits of some cells, and the high ones.
    #[inline(always)]
    pub fn digits_of(cells: &[u32; SLOTS]) -> (Self, Self) {
        let [mut low, mut high] = [Self::default(); 2];
        for (slot, &cell) in cells.iter().enumerate() {
            (low.0[slot], high.0[slot]) = split(cell);
        }
        (low, high)
    }

    /// The first slot of each vector that a back end needs for them all.
    #[inline(always)]
    pub(super) fn vectors<B: Backend>() -> impl Iterator<Item = usize> {
        (0..SLOTS).step_by(2 * B::LANES)
    }
}

/// A cell is two *digits* of 16 bits. The shorts past its slots may have any value.
#[derive(Clone, Default)]
pub struct Batch {
    /// The table's place among those that were asked for.
    pub table: usize,
    /// Its slots, among all that were filled together. Its methods count them from the first of these.
    pub slots: Range<usize>,
    cells: usize,
    /// Both are [`padded`] with zeros.
    low: Vec<Shorts>,
    high: Vec<Shorts>,
    /// The OR of each slot's high digits. Those of a batch where all these are zero may be stale.
    high_bits: Shorts,
}

impl Batch {
    /// The slots of each batch, if so many are filled together.
    pub fn slot_ranges(slots: usize) -> impl Iterator<Item = Range<usize>> {
        (0..slots).step_by(SLOTS).map(move |first| first..slots.min(first + SLOTS))
    }

    /// Begins another table, all of whose cells must then be written in one of the ways below.
    pub fn start(&mut self, table: usize, slots: Range<usize>, cells: usize) {
        if cells != self.cells {
            for digits in [&mut self.low, &mut self.high] {
                digits.clear();
                digits.resize(padded(cells), Shorts::default());
            }
        }
        (self.table, self.slots, self.cells) = (table, slots, cells);
        self.high_bits = Shorts::default();
    }

    /// For cells that all fit one digit.
    #[inline(always)]
    pub fn low_digits(&mut self) -> &mut [Shorts] {
        &mut self.low[..self.cells]
    }

    /// For cells of any size. `write` gets the low digits and the high ones, and may leave some to a later call.
    #[inline(always)]
    pub fn write(&mut self, write: impl FnOnce(&mut [Shorts], &mut [Shorts])) {
        write(&mut self.low[..self.cells], &mut self.high[..self.cells]);
        let mut bits = [0; SLOTS];
        for high in &self.high {
            bits.iter_mut().zip(high.0).for_each(|(bits, high)| *bits |= high);
        }
        self.high_bits = Shorts(bits);
    }

    /// Writes each cell anew, given its slot, its place and its value so far.
    pub fn change(&mut self, mut change: impl FnMut(usize, usize, u32) -> u32) {
        let (high_mask, slots) = (self.high_mask(), self.slots.len());
        self.write(|low, high| {
            for (place, (low, high)) in low.iter_mut().zip(high).enumerate() {
                for (slot, (low, high)) in low.0.iter_mut().zip(&mut high.0).enumerate().take(slots)
                {
                    (*low, *high) = split(change(slot, place, join(*low, *high & high_mask)));
                }
            }
        });
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The cells of one slot.
    pub fn of_slot(&self, slot: usize) -> impl Iterator<Item = u32> {
        let high_mask = self.high_mask();
        let digits = self.low[..self.cells].iter().zip(&self.high);
        digits.map(move |(low, high)| join(low.0[slot], high.0[slot] & high_mask))
    }

    /// The low digits and any high ones, each with the place of its lowest bit.
    pub fn digits(&self) -> impl Iterator<Item = (&[Shorts], u32)> {
        let high = (self.high_mask() != 0).then_some((&self.high[..], 16));
        [(&self.low[..], 0)].into_iter().chain(high)
    }

    /// No cell is larger than this, and if it passes one digit, some cell has as many bits.
    pub fn bound(&self) -> u32 {
        let high = self.high_bits.0[..self.slots.len()].iter().fold(0, |all, bits| all | bits);
        join(u16::MAX, high)
    }

    /// Zero if the high digits are not to be read.
    fn high_mask(&self) -> u16 {
        if self.bound() > u16::MAX.into() { u16::MAX } else { 0 }
    }
}

#[inline(always)]
fn split(cell: u32) -> (u16, u16) {
    (cell as u16, (cell >> 16) as u16)
}

fn join(low: u16, high: u16) -> u32 {
    u32::from(high) << 16 | u32::from(low)
}
