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

/// Every search and check takes a piece's moves from here.
impl Piece {
    /// Whether it attacks along the diagonal that falls to the right. All attack along the other.
    pub(crate) const fn has_falling_diagonal(self) -> bool {
        !matches!(self, Self::Semiqueen)
    }

    /// How many columns to either side it jumps: into a row that is one away, and two away.
    pub(crate) const fn jumps(self) -> Option<[u32; 2]> {
        if matches!(self, Self::Superqueen) { Some([2, 1]) } else { None }
    }
}

/// The size of a board, and how its pieces attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub n: u32,
    pub piece: Piece,
    pub torus: bool,
}

impl Rules {
    /// Why no board with these rules has a solution, if a theorem says so.
    pub fn theorem(self) -> Option<&'static str> {
        let shares_a_factor =
            |factor: u32| self.torus && self.n > 0 && self.n.is_multiple_of(factor);
        match self.piece {
            Piece::Semiqueen => shares_a_factor(2)
                .then_some("by Euler's theorem, semi-queens on a torus have a solution only when N is odd"),
            Piece::Queen | Piece::Superqueen => (shares_a_factor(2) || shares_a_factor(3))
                .then_some("by Pólya's theorem, queens on a torus have a solution only when N is prime to 6"),
        }
    }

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
        if below == 0 {
            return self.all_columns();
        }
        let mut attacked = square(0) | square(-below);
        if self.piece.has_falling_diagonal() {
            attacked |= square(below);
        }
        for (rows, columns) in (1..).zip(self.piece.jumps().into_iter().flatten()) {
            if below.abs() == rows || (self.torus && n - below.abs() == rows) {
                attacked |= square(columns as i32) | square(-(columns as i32));
            }
        }
        attacked
    }

    /// Whether pieces on these two squares attack each other. Each is a row and a column.
    pub fn attack_each_other(self, first: (u32, u32), second: (u32, u32)) -> bool {
        self.attacks(first.1, second.0 as i32 - first.0 as i32) >> second.1 & 1 == 1
    }
}
