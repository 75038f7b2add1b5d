//! The searched rows that some tables have in common, and where they lie among the diagonals.

use super::super::list::Diagonals;
use super::super::list::{FALLING_OFFSET, SEARCHED_ROW_0};

/// The rows that planes finish.
pub const LAST_ROWS: u32 = 3;

pub struct Core {
    /// Its rows, in the order that they get their queens.
    pub(super) rows: Vec<u32>,
    /// For each table, its searched rows outside the core.
    pub(super) endings: Vec<u32>,
    top: u32,
    bottom: u32,
}

impl Core {
    /// Whether 32 diagonals of each direction cover these searched rows.
    pub fn can_cover(rows: u32, width: u32) -> bool {
        rows.ilog2() - rows.trailing_zeros() + width <= 32
    }

    /// `tables` are the searched rows of each table. All have `rows`, and three more.
    pub fn new(rows: Vec<u32>, tables: &[u32]) -> Self {
        let core: u32 = rows.iter().map(|row| 1 << row).sum();
        let all = tables.iter().fold(0, |all, table| all | table);
        let endings: Vec<u32> = tables.iter().map(|table| table ^ core).collect();
        Self { rows, endings, top: all.trailing_zeros(), bottom: all.ilog2() }
    }

    pub fn tables(&self) -> usize {
        self.endings.len()
    }

    /// The diagonals of a row's column 0. Each further column adds one to both.
    #[inline(always)]
    pub(super) fn diagonals(&self, row: u32) -> Diagonals<u32> {
        [self.bottom - row, row - self.top]
    }

    /// The diagonals of one square, as bits.
    #[inline(always)]
    pub(super) fn queen(&self, row: u32, column: u32) -> Diagonals<u32> {
        let [falling, rising] = self.diagonals(row);
        [1 << (falling + column), 1 << (rising + column)]
    }

    pub(super) fn diagonals_in_use(&self, width: u32) -> u32 {
        self.bottom - self.top + width
    }

    /// How far left a listed state must move to have these numbers for its diagonals.
    pub(super) fn shifts(&self) -> Diagonals<i32> {
        let [top, bottom] = [self.top, self.bottom].map(|row| row as i32 - SEARCHED_ROW_0 as i32);
        [bottom - FALLING_OFFSET as i32, -1 - top]
    }
}
