//! A cell depends on how its lines lie to each other, not on where they are or which way round. So rows, and
//! columns too, are reduced to *shapes*, and each shape is worked out once.

use crate::engine::bits::members;

/// Where a shape's first listed line is put. That leaves room for searched lines on both sides.
const FIRST_LISTED: u32 = 15;

/// The rows of a table or the columns of a cell, in steps of two lines. A searched line is the one just after the
/// listed line with its number, and none has the number 31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub listed: u32,
    pub searched: u32,
}

impl Shape {
    /// From two half sets. The listed lines are the even ones, unless they are `shifted` to the odd ones.
    pub fn new(listed: u32, searched: u32, shifted: bool) -> Self {
        Self { listed: listed << 1, searched: searched << u32::from(!shifted) }.in_place()
    }

    /// Its lines, as they lie on a board.
    pub fn lines(self) -> Vec<u32> {
        let listed = members(self.listed).map(|line| 2 * line);
        listed.chain(members(self.searched).map(|line| 2 * line + 1)).collect()
    }

    pub(super) fn in_place(self) -> Self {
        let first = if self.listed == 0 { FIRST_LISTED } else { self.listed.trailing_zeros() };
        self.slid(FIRST_LISTED as i32 - first as i32)
    }

    /// No line may leave the word.
    pub(super) fn slid(self, by: i32) -> Self {
        Self { listed: slid(self.listed, by), searched: slid(self.searched, by) }
    }

    pub(super) fn reversed(self) -> Self {
        Self { listed: self.listed.reverse_bits(), searched: self.searched.reverse_bits() >> 1 }
    }
}

pub(super) fn slid(lines: u32, by: i32) -> u32 {
    lines.rotate_left(by as u32)
}
