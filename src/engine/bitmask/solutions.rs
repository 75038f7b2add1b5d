//! The plain search, paused at each solution.

use super::state::State;
use crate::board::MAX_N;

/// Every solution of a board, found only as it is asked for. See [`solutions`](crate::solutions).
#[derive(Clone, Debug)]
pub struct Solutions {
    n: usize,
    row: usize,
    /// For each row down to `row`: its state, and the safe squares not yet tried.
    stack: [(State, u32); MAX_N as usize + 1],
    columns: [usize; MAX_N as usize],
    empty_board_is_due: bool,
}

impl Solutions {
    pub(crate) fn new(n: u32) -> Self {
        let start = State::empty(n);
        Self {
            n: n as usize,
            row: 0,
            stack: [(start, start.safe()); MAX_N as usize + 1],
            columns: [0; MAX_N as usize],
            empty_board_is_due: n == 0,
        }
    }

    /// The next solution, without allocating.
    pub(crate) fn advance(&mut self) -> Option<&[usize]> {
        if std::mem::take(&mut self.empty_board_is_due) {
            return Some(&[]);
        }
        let mut row = self.row;
        let (mut state, mut untried) = self.stack[row];
        loop {
            if untried == 0 {
                let Some(above) = row.checked_sub(1) else {
                    (self.row, self.stack[0].1) = (0, 0);
                    return None;
                };
                row = above;
                (state, untried) = self.stack[row];
                continue;
            }
            let queen = untried & untried.wrapping_neg();
            self.stack[row] = (state, untried ^ queen);
            self.columns[row] = queen.trailing_zeros() as usize;
            state = state.with(queen);
            if state.open == 0 {
                self.row = row;
                return Some(&self.columns[..self.n]);
            }
            (row, untried) = (row + 1, state.safe());
        }
    }
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        self.advance().map(<[usize]>::to_vec)
    }
}

impl std::iter::FusedIterator for Solutions {}
