//! The counters of one table while it is searched.
//!
//! On a small board one listed set has too few states to keep the vectors full, so several go
//! together, each in a *slot*. The columns of every field then move left, to make room for the slot's
//! number under the open columns. That first field is also the *name* of a finished state's cell, so
//! the cells of one column set lie side by side, as they do in a table.

use crate::engine::bits::full;
use crate::engine::tables::batch::SLOTS;

/// A class has at most 15 columns, and the number of open ones implies the last.
const NAME_BITS: u32 = 14;
pub const NAMING: u32 = (1 << NAME_BITS) - 1;

/// Where the columns and the slot lie in a field.
#[derive(Clone, Copy)]
pub struct Fields {
    width: u32,
}

impl Fields {
    pub fn new(width: u32) -> Self {
        Self { width }
    }

    #[inline(always)]
    pub fn slot_bits(self) -> u32 {
        NAME_BITS.saturating_sub(self.width).min(SLOTS.ilog2())
    }

    #[inline(always)]
    pub fn slots(self) -> usize {
        1 << self.slot_bits()
    }

    /// The first field of a state in slot 0 that has taken these columns.
    #[inline(always)]
    pub fn open(self, taken: u32) -> u32 {
        (taken ^ full(self.width)) << self.slot_bits()
    }
}

/// Any short is an index that needs no check. The pages far past `NAMING` are never touched. Counters of
/// 16 bits would save under 4%, before any guard against overflow.
pub struct CellCounters(Box<[u32; 1 << 16]>);

impl CellCounters {
    pub const BYTES: usize = 4 << NAME_BITS;

    pub fn new() -> Self {
        Self(vec![0; 1 << 16].try_into().expect("the length is that of the array"))
    }

    /// The cells of one column set, from slot 0 on.
    #[inline(always)]
    pub fn of_set(&mut self, fields: Fields, taken: u32) -> &mut [u32; SLOTS] {
        let cells = &mut self.0[(fields.open(taken) & NAMING) as usize..];
        cells.first_chunk_mut().expect("the array is longer than any name")
    }

    /// Adds one to the cell of each name. Only the wanted cells are ever cleared, so the others wrap.
    #[inline(always)]
    pub fn count(&mut self, names: &[u16]) {
        let cells = &mut *self.0;
        for &name in names {
            cells[usize::from(name)] = cells[usize::from(name)].wrapping_add(1);
        }
    }
}
