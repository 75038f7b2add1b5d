//! A partly filled board, as the next row sees it.

use crate::engine::bits::{full, members};

#[derive(Clone, Copy, Debug, Default)]
pub struct Masks {
    /// Columns with no queen.
    pub open: u32,
    /// Squares of the next row on a diagonal that runs towards higher columns, and lower ones.
    pub left: u32,
    pub right: u32,
}

impl Masks {
    pub fn empty(n: u32) -> Self {
        Self { open: full(n), left: 0, right: 0 }
    }

    pub fn rows_left(self) -> u32 {
        self.open.count_ones()
    }

    #[inline(always)]
    pub fn safe(self) -> u32 {
        self.open & !(self.left | self.right)
    }

    /// `queen` has the one bit of its column.
    #[inline(always)]
    pub fn with(self, queen: u32) -> Self {
        Self {
            open: self.open ^ queen,
            left: (self.left | queen) << 1,
            right: (self.right | queen) >> 1,
        }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        members(self.safe()).map(move |column| self.with(1 << column))
    }
}
