//! The queens of one colour on the columns of one parity.
//!
//! A class sees only its own rows and columns, numbered in half steps from some row. Square
//! (i, j) lies on the falling diagonal `j - i + FALLING_OFFSET` and the rising one `i + j`.

use crate::engine::bits::members;

/// Something for the falling diagonals, and for the rising ones.
pub type Diagonals<T> = [T; 2];

pub const FALLING_OFFSET: u32 = 14;

/// The most rows of a class: the spread bound leaves no more on a board of 30.
pub const MAX_ROWS: usize = 12;

/// A probe's tag has this many diagonals of each direction, under a byte for its column set.
pub const WINDOW: u32 = 12;
pub const RUN_SHIFT: u32 = 2 * WINDOW;

/// The other class of a colour is *searched* against a listed one. In a set of searched rows, this
/// bit is the row just under the first listed row, so that there is room for rows above it too.
pub const SEARCHED_ROW_0: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Class {
    /// A half set. That of probes has row 0, unless it is empty.
    pub rows: u32,
    pub width: u32,
}

impl Class {
    pub fn queens(self) -> usize {
        self.rows.count_ones() as usize
    }

    /// The first falling and rising diagonals in a tag, chosen to centre the window.
    pub fn window(self) -> [u32; 2] {
        let twice_mean_row = 2 * members(self.rows).sum::<u32>() / self.rows.count_ones().max(1);
        [self.width + 2 * FALLING_OFFSET - twice_mean_row, self.width + twice_mean_row]
            .map(|twice_centre| (twice_centre + 1).saturating_sub(WINDOW) / 2)
    }
}

/// About what share of a searched row's `width` squares the `listed` queens leave free.
pub fn share_free(listed: Class, row: u32, width: u32) -> f64 {
    let square = |column: i32| -> f64 {
        let spared_by = |listed_row: u32| {
            let below = row as i32 - SEARCHED_ROW_0 as i32 - listed_row as i32;
            let is_on_the_board =
                |column: i32| f64::from((0..listed.width as i32).contains(&column));
            1.0 - (is_on_the_board(column - below) + is_on_the_board(column + below + 1))
                / f64::from(listed.width)
        };
        members(listed.rows).map(spared_by).product()
    };
    (0..width as i32).map(square).sum::<f64>() / f64::from(width.max(1))
}
