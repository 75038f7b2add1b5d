//! How attacks move from one row to the next, for one word or a vector of them.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::simd::Vector;

/// The widest board whose rows fit a word.
pub const MAX_WIDTH_BY_ROWS: u32 = 32;

pub trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn up(self, bits: u32) -> Self;
    fn down(self, bits: u32) -> Self;
    fn except(self, other: Self) -> Self;
}

impl<V: Vector> Word for V {
    #[inline(always)]
    fn up(self, bits: u32) -> Self {
        self.shift_left(bits)
    }

    #[inline(always)]
    fn down(self, bits: u32) -> Self {
        self.shift_right(bits)
    }

    #[inline(always)]
    fn except(self, other: Self) -> Self {
        self.without(other)
    }
}

impl Word for u32 {
    #[inline(always)]
    fn up(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn down(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn except(self, other: Self) -> Self {
        self & !other
    }
}

/// The taken columns, the two diagonals as the next row sees them, and the last row's piece.
pub type Attacks<W> = [W; 4];

/// The rules as constants, so that each kind of piece gets a kernel with nothing to spare.
#[derive(Clone, Copy)]
pub struct Moves<W, const SEMI: bool, const KNIGHT: bool, const TORUS: bool> {
    /// At least 3.
    pub n: u32,
    pub all_columns: W,
}

impl<W: Word, const SEMI: bool, const KNIGHT: bool, const TORUS: bool>
    Moves<W, SEMI, KNIGHT, TORUS>
{
    /// Which words of the attacks a state must keep.
    pub const KEPT: [bool; 4] = [true, !SEMI, true, KNIGHT];

    #[inline(always)]
    fn rightwards(self, squares: W, by: u32) -> W {
        if TORUS {
            (squares.up(by) & self.all_columns) | squares.down(self.n - by)
        } else {
            squares.up(by)
        }
    }

    #[inline(always)]
    fn leftwards(self, squares: W, by: u32) -> W {
        if TORUS { self.rightwards(squares, self.n - by) } else { squares.down(by) }
    }

    #[inline(always)]
    fn either_way(self, squares: W, by: u32) -> W {
        self.rightwards(squares, by) | self.leftwards(squares, by)
    }

    /// The attacks once `piece` stands in the next row. It also gives what is safe of the `free`
    /// squares of the row after that, and at most what is safe of those of one more.
    #[inline(always)]
    pub fn place(
        self,
        [columns, falling, rising, last]: Attacks<W>,
        piece: W,
        free: [W; 2],
    ) -> (Attacks<W>, [W; 2]) {
        let (columns, rising) = (columns | piece, self.leftwards(rising | piece, 1));
        let falling = if SEMI { falling } else { self.rightwards(falling | piece, 1) };
        let (mut next, mut after) = (columns | rising, columns | self.leftwards(rising, 1));
        if !SEMI {
            (next, after) = (next | falling, after | self.rightwards(falling, 1));
        }
        if KNIGHT {
            next = next | self.either_way(piece, 2) | self.either_way(last, 1);
            after = after | self.either_way(piece, 1);
        }
        ([columns, falling, rising, piece], [free[0].except(next), free[1].except(after)])
    }
}
