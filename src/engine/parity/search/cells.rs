//! The counters of one table while it is searched.
//!
//! A cell's *name* is its open columns, under the number of its slot. So on a small board, where one
//! listed set has too few states to keep the vectors full, several go together.

/// A class has at most 15 columns, and the number of open ones implies the last.
const NAME_BITS: u32 = 14;
pub const NAMING: u32 = (1 << NAME_BITS) - 1;

/// Any short is an index that needs no check. The pages past `NAMING` are never touched.
pub struct Cells(Box<[u32; 1 << 16]>);

/// The most slots for a class of this width.
pub fn most_slots(width: u32) -> usize {
    1 << NAME_BITS.saturating_sub(width)
}

/// The first field of a state with these open columns.
#[inline(always)]
pub fn in_slot(slot: usize, width: u32, open: u32) -> u32 {
    (slot as u32) << width | open
}

impl Cells {
    pub const BYTES: usize = 4 << NAME_BITS;

    pub fn new() -> Self {
        Self(vec![0; 1 << 16].try_into().expect("the length is that of the array"))
    }

    #[inline(always)]
    pub fn get(&self, first_field: u32) -> u32 {
        self.0[(first_field & NAMING) as usize]
    }

    pub fn set(&mut self, first_field: u32, count: u32) {
        self.0[(first_field & NAMING) as usize] = count;
    }

    pub fn clear(&mut self, slots: usize, width: u32) {
        self.0[..(slots << width).min(1 << NAME_BITS)].fill(0);
    }

    /// Adds one to the cell of each name.
    #[inline(always)]
    pub fn count(&mut self, names: &[u16]) {
        let cells = &mut *self.0;
        for &name in names {
            cells[usize::from(name)] = cells[usize::from(name)].wrapping_add(1);
        }
    }
}
