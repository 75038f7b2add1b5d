//! The pieces, and the squares that they attack.

use crate::named::named_enum;

named_enum! {
    /// What stands on the board. Each attacks along its row and its column.
    Piece, "piece" {
        /// It also attacks along both its diagonals.
        Queen = "queen",
        /// A queen that also moves as a knight.
        Superqueen = "superqueen",
        /// Of the diagonals, it attacks only that with its own row + column.
        Semiqueen = "semiqueen",
    }
}

/// The size of a board, and how its pieces attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub n: u32,
    pub piece: Piece,
    pub torus: bool,
}

impl Rules {
    pub fn all_columns(self) -> u64 {
        u64::MAX.checked_shr(64 - self.n).unwrap_or(0)
    }

    /// The squares that a piece in `column` attacks in the row that is `below` rows under its own.
    /// Every piece attacks alike when rows and columns are swapped.
    pub fn attacks(self, column: u32, below: i32) -> u64 {
        let n = self.n as i32;
        let square = |right: i32| match column as i32 + right {
            column if self.torus => 1 << column.rem_euclid(n),
            column if (0..n).contains(&column) => 1 << column,
            _ => 0,
        };
        let is_apart = |rows: i32| below.abs() == rows || (self.torus && n - below.abs() == rows);
        let jump = |rows: i32, columns: i32| {
            if is_apart(rows) { square(columns) | square(-columns) } else { 0 }
        };
        match self.piece {
            _ if below == 0 => self.all_columns(),
            Piece::Semiqueen => square(0) | square(-below),
            Piece::Queen => square(0) | square(-below) | square(below),
            Piece::Superqueen => {
                square(0) | square(-below) | square(below) | jump(1, 2) | jump(2, 1)
            }
        }
    }
}
