//! Cells that are copies of others, on an even board.
//!
//! If one colour leaves column 0 empty, its queens can move a column to the left and then be
//! mirrored. That keeps their rows and their colour, so the two column sets have the same cell.
//! Likewise to the right, if it leaves the last column empty:
//!
//! ```text
//!   . Q . . Q Q     left:   Q . . Q Q .     mirrored:   . Q Q . . Q
//! ```
//!
//! The first move pairs up the even halves that lack their first column, and the second the odd
//! halves that lack their last. Only the lesser of each pair is an *original*. Moves from any cell
//! lead to one with two original halves, and only those cells are worked out: about 56% of all.

use crate::engine::parity::plan::sets::reverse;
use crate::engine::parity::plan::{ByParity, Parity};

/// Each move slides the queens by one of at most 30 columns.
const LONGEST_PATH: usize = 32;

/// A half after each number of moves, up to the number that it allows.
struct Path {
    halves: [u16; LONGEST_PATH],
    allowed: u8,
}

/// The paths that start with a move to the left, and to the right.
pub struct Moves([Path; 2]);

#[derive(Clone, Copy)]
pub struct Copies {
    /// The width of a half, or `None` if nothing is copied.
    pub width: Option<u32>,
}

impl Copies {
    /// The other half of this one's pair, if that is the original.
    #[inline(always)]
    fn lesser_counterpart(self, parity: Parity, half: u32) -> Option<u32> {
        let width = self.width?;
        let moved = match parity {
            Parity::Even => (half & 1 == 0).then_some(half >> 1),
            Parity::Odd => (half << 1 >> width == 0).then_some(half << 1),
        };
        moved.map(|moved| reverse(moved, width)).filter(|&moved| moved < half)
    }

    pub fn is_original(self, parity: Parity, half: u32) -> bool {
        self.lesser_counterpart(parity, half).is_none()
    }

    pub fn moves(self, parity: Parity, half: u32) -> Moves {
        Moves([Parity::Even, Parity::Odd].map(|first| self.path(parity, half, first)))
    }

    /// Where a half goes as the two kinds of move take turns, starting with those of `first`.
    fn path(self, parity: Parity, mut half: u32, first: Parity) -> Path {
        let mut path = Path { halves: [0; LONGEST_PATH], allowed: 0 };
        for (step, kind) in
            [first, first.other()].into_iter().cycle().enumerate().take(LONGEST_PATH)
        {
            (path.halves[step], path.allowed) = (half as u16, step as u8);
            let mirrored = reverse(half, self.width.unwrap_or(0));
            match if kind == parity {
                self.lesser_counterpart(parity, half)
            } else {
                Some(mirrored)
            } {
                Some(moved) => half = moved,
                None => break,
            }
        }
        path
    }
}

impl Moves {
    /// The original of the cell of this even half and an `odd` one. Moves of the two kinds in turn
    /// slide the queens ever further one way, until the half whose turn it is is an original.
    #[inline(always)]
    pub fn original(&self, odd: &Moves) -> ByParity<u32> {
        let first = usize::from(self.0[0].allowed == 0);
        let (even, odd) = (&self.0[first], &odd.0[first]);
        let steps = usize::from(even.allowed.min(odd.allowed)) % LONGEST_PATH;
        ByParity { even: even.halves[steps].into(), odd: odd.halves[steps].into() }
    }
}
