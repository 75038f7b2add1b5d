//! Searches for the solutions that a turn of the board leaves unchanged. Their queens come in
//! twos or fours, so the searches are half or a quarter as deep as the full one.

use rayon::prelude::*;

use super::bits::{full, members};
use super::cancel::Cancel;
use crate::board::symmetry::Symmetries;
use crate::error::Result;

/// A search with this many rows left is not worth sharing among threads.
const SERIAL_ROWS: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Half,
    Quarter,
}

#[derive(Clone, Copy)]
struct Board {
    last: u32,
    turn: Turn,
    open_rows: u32,
    open_columns: u32,
    falling: u64,
    rising: u64,
}

/// Completes a board's `total`.
pub fn symmetries(n: u32, total: u128, cancel: &Cancel) -> Result<Symmetries> {
    let half_turn = count(n, Turn::Half, cancel)?;
    Symmetries::new(n, total, half_turn, count(n, Turn::Quarter, cancel)?)
}

fn count(n: u32, turn: Turn, cancel: &Cancel) -> Result<u128> {
    if n <= 1 {
        return Ok(1);
    }
    let open = full(n);
    let mut board =
        Board { last: n - 1, turn, open_rows: open, open_columns: open, falling: 0, rising: 0 };
    if n % 2 == 1 {
        // The middle row's queen turns into that row again, so it stands in the centre.
        board = board.with_queen(n / 2, n / 2).expect("the board is empty");
    }
    // A mirror pairs the solutions, and the first queen is not in the middle column.
    let left_half = (0..n / 2).into_par_iter().filter_map(|column| board.with_orbit(column));
    Ok(2 * left_half.map(|board| board.count_shared(cancel)).sum::<Result<u128>>()?)
}

impl Board {
    fn safe_in(self, row: u32) -> u32 {
        self.open_columns & !(self.falling >> (self.last - row) | self.rising >> row) as u32
    }

    fn with_queen(mut self, row: u32, column: u32) -> Option<Self> {
        if (self.open_rows >> row) & (self.safe_in(row) >> column) & 1 == 0 {
            return None;
        }
        self.open_rows ^= 1 << row;
        self.open_columns ^= 1 << column;
        self.falling |= 1 << (column + self.last - row);
        self.rising |= 1 << (column + row);
        Some(self)
    }

    /// Places a queen in the first open row, and its images under the turn.
    fn with_orbit(self, column: u32) -> Option<Self> {
        let (row, last) = (self.open_rows.trailing_zeros(), self.last);
        let pair = self.with_queen(row, column)?.with_queen(last - row, last - column)?;
        match self.turn {
            Turn::Half => Some(pair),
            Turn::Quarter => pair.with_queen(column, last - row)?.with_queen(last - column, row),
        }
    }

    fn children(self) -> impl Iterator<Item = Self> {
        members(self.safe_in(self.open_rows.trailing_zeros()))
            .filter_map(move |column| self.with_orbit(column))
    }

    fn count_shared(self, cancel: &Cancel) -> Result<u128> {
        cancel.check()?;
        if self.open_rows.count_ones() <= SERIAL_ROWS {
            return Ok(self.count().into());
        }
        let children: Vec<Self> = self.children().collect();
        children.into_par_iter().map(|child| child.count_shared(cancel)).sum()
    }

    fn count(self) -> u64 {
        if self.open_rows == 0 { 1 } else { self.children().map(Self::count).sum() }
    }
}
