//! A batch, as digits of 16 bits.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::simd::Backend;

pub const SLOTS: usize = 16;

/// Cells are moved so many at a time: 128 bits of bytes.
pub const CELLS_TOGETHER: usize = 16;

/// The room of a table with so many cells.
pub fn padded(cells: usize) -> usize {
    cells.next_multiple_of(CELLS_TOGETHER)
}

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

/// What one slot of a batch has.
#[derive(Clone, Copy)]
pub struct SlotContent {
    pub slot: usize,
    /// The places of its table and its list, among all that were filled together.
    pub table: usize,
    pub list: usize,
}

/// Its slots have each of its lists for its first table, then each for the second, and so on. A cell is two
/// *digits* of 16 bits. The shorts past its slots may have any value.
#[derive(Clone, Default)]
pub struct Batch {
    tables: Vec<usize>,
    lists: Range<usize>,
    cells: usize,
    /// Both are [`padded`] with zeros.
    low: Vec<Shorts>,
    high: Vec<Shorts>,
    /// The OR of all high digits. If it is zero, they may be stale.
    high_bits: u16,
}

impl Batch {
    /// The lists of each batch, if so many are filled together.
    pub fn list_ranges(lists: usize) -> impl Iterator<Item = Range<usize>> {
        (0..lists).step_by(SLOTS).map(move |first| first..lists.min(first + SLOTS))
    }

    /// How many tables fit a batch, if so many lists are filled together.
    pub fn most_tables(lists: usize) -> usize {
        (SLOTS / lists).max(1)
    }

    /// What one with so many `cells` holds.
    pub fn bytes(cells: usize) -> usize {
        2 * size_of::<Shorts>() * padded(cells)
    }

    /// Begins other tables, all of whose cells must then be written in one of the ways below.
    pub fn start(
        &mut self,
        tables: impl IntoIterator<Item = usize>,
        lists: Range<usize>,
        cells: usize,
    ) {
        if cells != self.cells {
            for digits in [&mut self.low, &mut self.high] {
                digits.clear();
                digits.resize(padded(cells), Shorts::default());
            }
        }
        self.tables.clear();
        self.tables.extend(tables);
        (self.lists, self.cells, self.high_bits) = (lists, cells, 0);
        assert!(self.slots() <= SLOTS);
    }

    /// For lists that were numbered from 0, and are in truth those from the `first` on.
    pub fn renumber_lists(&mut self, first: usize) {
        self.lists = first + self.lists.start..first + self.lists.end;
    }

    pub fn tables(&self) -> &[usize] {
        &self.tables
    }

    pub fn lists(&self) -> Range<usize> {
        self.lists.clone()
    }

    /// How many are in use.
    pub fn slots(&self) -> usize {
        self.tables.len() * self.lists.len()
    }

    pub fn contents(&self) -> impl Iterator<Item = SlotContent> {
        self.tables.iter().enumerate().flat_map(|(place, &table)| {
            let slots = place * self.lists.len()..;
            slots.zip(self.lists()).map(move |(slot, list)| SlotContent { slot, table, list })
        })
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
        self.high_bits = bits[..self.slots()].iter().fold(0, |all, bits| all | bits);
    }

    /// Writes each cell anew, given its slot, its place and its value so far.
    pub fn change(&mut self, mut change: impl FnMut(SlotContent, usize, u32) -> u32) {
        let (high_mask, contents) = (self.high_mask(), Vec::from_iter(self.contents()));
        self.write(|low, high| {
            for (place, (low, high)) in low.iter_mut().zip(high).enumerate() {
                for (&content, (low, high)) in
                    contents.iter().zip(low.0.iter_mut().zip(&mut high.0))
                {
                    (*low, *high) = split(change(content, place, join(*low, *high & high_mask)));
                }
            }
        });
    }

    /// Adds the cells of an `other` with the same contents. No sum may pass `largest`.
    pub fn add(&mut self, other: &Self, largest: u32) -> Result<()> {
        assert!(
            (&self.tables, &self.lists, self.cells) == (&other.tables, &other.lists, other.cells)
        );
        self.raise(largest, |content, place| other.cell(content.slot, place).into())
    }

    /// Adds `more` to each cell, given its slot and its place. No sum may pass `largest`.
    pub fn raise(&mut self, largest: u32, more: impl Fn(SlotContent, usize) -> u64) -> Result<()> {
        let mut fits = true;
        self.change(|content, place, cell| {
            let sum = u64::from(cell) + more(content, place);
            fits &= sum <= largest.into();
            sum as u32
        });
        fits.then_some(()).ok_or_else(Error::cell_too_large)
    }

    fn cell(&self, slot: usize, place: usize) -> u32 {
        join(self.low[place].0[slot], self.high[place].0[slot] & self.high_mask())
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
        join(u16::MAX, self.high_bits)
    }

    /// Zero if the high digits are not to be read.
    fn high_mask(&self) -> u16 {
        if self.high_bits != 0 { u16::MAX } else { 0 }
    }
}

#[inline(always)]
fn split(cell: u32) -> (u16, u16) {
    (cell as u16, (cell >> 16) as u16)
}

fn join(low: u16, high: u16) -> u32 {
    u32::from(high) << 16 | u32::from(low)
}
