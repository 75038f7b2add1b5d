//! How attacks move from one row to the next, for one word or a vector of them.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::board::piece::{Piece, Rules};
use crate::simd::{Backend, Vector};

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

/// The rules as constants, so that each kind of piece gets a kernel with nothing to spare. `PIECE` is
/// its place in [`Piece::ALL`].
#[derive(Clone, Copy)]
pub struct Moves<W, const PIECE: usize, const TORUS: bool> {
    /// At least 3.
    n: u32,
    all_columns: W,
}

impl<const PIECE: usize, const TORUS: bool> Moves<u32, PIECE, TORUS> {
    pub fn new(rules: Rules) -> Self {
        Self { n: rules.n, all_columns: rules.all_columns() as u32 }
    }

    #[inline(always)]
    pub fn in_lanes<B: Backend>(self, backend: B) -> Moves<B::Vector, PIECE, TORUS> {
        Moves { n: self.n, all_columns: backend.splat(self.all_columns) }
    }
}

impl<W: Word, const PIECE: usize, const TORUS: bool> Moves<W, PIECE, TORUS> {
    const HAS_FALLING: bool = Piece::ALL[PIECE].has_falling_diagonal();
    const JUMPS: Option<[u32; 2]> = Piece::ALL[PIECE].jumps();

    /// Which words of the attacks a state must keep.
    pub const IS_KEPT: Attacks<bool> = [true, Self::HAS_FALLING, true, Self::JUMPS.is_some()];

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

    /// The squares that `piece` attacks in the row under its own, off its column.
    #[inline(always)]
    pub fn attacks_below(self, piece: W) -> W {
        let mut attacked = self.leftwards(piece, 1);
        if Self::HAS_FALLING {
            attacked = attacked | self.rightwards(piece, 1);
        }
        if let Some([near, _]) = Self::JUMPS {
            attacked = attacked | self.either_way(piece, near);
        }
        attacked
    }

    /// The attacks once `piece` stands in the next row. It also gives which of the `free`
    /// squares of the two rows after that no piece attacks yet.
    #[inline(always)]
    pub fn place(self, attacks: Attacks<W>, piece: W, free: [W; 2]) -> (Attacks<W>, [W; 2]) {
        let [columns, mut falling, rising, last_piece] = attacks;
        let columns = columns | piece;
        let rising = self.leftwards(rising | piece, 1);
        let mut next = columns | rising;
        let mut after = columns | self.leftwards(rising, 1);
        if Self::HAS_FALLING {
            falling = self.rightwards(falling | piece, 1);
            next = next | falling;
            after = after | self.rightwards(falling, 1);
        }
        if let Some([near, far]) = Self::JUMPS {
            next = next | self.either_way(piece, near) | self.either_way(last_piece, far);
            after = after | self.either_way(piece, far);
        }
        ([columns, falling, rising, piece], [free[0].except(next), free[1].except(after)])
    }
}
