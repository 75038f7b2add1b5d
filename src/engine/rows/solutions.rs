//! The recursive search, paused at each solution.

use super::masks::Masks;
use crate::board::MAX_N;

/// Every solution of a board, found only as it is asked for. See [`solutions`](crate::solutions).
#[derive(Clone, Debug)]
pub struct Solutions {
    n: usize,
    /// The rows that still have safe squares to try, the deepest last.
    forks: [Fork; CAPACITY],
    fork_count: usize,
    columns: [usize; CAPACITY],
    empty_board_is_due: bool,
}

#[derive(Clone, Copy, Debug)]
struct Fork {
    masks: Masks,
    untried: u32,
    row: usize,
}

/// A power of two past the largest board, so that an index needs no check.
const CAPACITY: usize = (MAX_N as usize + 1).next_power_of_two();

impl Solutions {
    pub(crate) fn new(n: u32) -> Self {
        let masks = Masks::empty(n);
        Self {
            n: n as usize,
            forks: [Fork { masks, untried: masks.safe(), row: 0 }; CAPACITY],
            fork_count: usize::from(n > 0),
            columns: [0; CAPACITY],
            empty_board_is_due: n == 0,
        }
    }

    /// The next solution, without allocating.
    pub(crate) fn advance(&mut self) -> Option<&[usize]> {
        if std::mem::take(&mut self.empty_board_is_due) {
            return Some(&[]);
        }
        let mut forks = self.fork_count;
        while forks > 0 {
            forks -= 1;
            let Fork { mut masks, mut untried, mut row } = self.forks[forks % CAPACITY];
            while untried != 0 {
                let rest = untried & (untried - 1);
                // Always written, and kept only if it has squares left: that saves a branch.
                self.forks[forks % CAPACITY] = Fork { masks, untried: rest, row };
                forks += usize::from(rest != 0);
                self.columns[row % CAPACITY] = untried.trailing_zeros() as usize;
                masks = masks.with(untried & untried.wrapping_neg());
                untried = masks.safe();
                row += 1;
            }
            if masks.open == 0 {
                self.fork_count = forks;
                return Some(&self.columns[..self.n]);
            }
        }
        self.fork_count = 0;
        None
    }
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        self.advance().map(<[usize]>::to_vec)
    }
}

impl std::iter::FusedIterator for Solutions {}
