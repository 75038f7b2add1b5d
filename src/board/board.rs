//! A problem to solve: a size, a piece, and squares that are given or blocked.

use super::MAX_N;
use super::clash::{Clash, Line};
use super::piece::{Piece, Rules};
use super::position::{MAX_WIDTH, Position, lines};
use crate::error::{Error, Result};

/// A board up to 64 wide, which may have another piece, wrap round, and have given queens and
/// blocked squares. A solution has a piece in every row, and no two attack each other.
///
/// ```
/// use queens::{Board, Count};
///
/// let board = Board::new(8)?.queen(3, 3)?.queen(4, 1)?;
/// assert_eq!(Count::of(&board).run()?.count(), Some(2));
///
/// let grid: Board = "Q...\n....\n....\n...x".parse()?;
/// assert_eq!(grid, Board::new(4)?.queen(0, 0)?.block(3, 3)?);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Board {
    rules: Rules,
    queens: [u64; MAX_WIDTH as usize],
    blocked: [u64; MAX_WIDTH as usize],
}

impl Board {
    /// An empty board of `n`, from 0 to 64, for queens.
    pub fn new(n: u32) -> Result<Self> {
        if n > MAX_WIDTH {
            return Err(Error::Invalid(format!(
                "N = {n} is too large: a board is at most {MAX_WIDTH} wide"
            )));
        }
        let none = [0; MAX_WIDTH as usize];
        Ok(Self {
            rules: Rules { n, piece: Piece::Queen, torus: false },
            queens: none,
            blocked: none,
        })
    }

    /// By default queens.
    pub fn piece(self, piece: Piece) -> Self {
        Self { rules: Rules { piece, ..self.rules }, ..self }
    }

    /// Whether its edges wrap round, so that every move goes on from the opposite side.
    pub fn torus(self, torus: bool) -> Self {
        Self { rules: Rules { torus, ..self.rules }, ..self }
    }

    /// With a piece that every solution must have.
    pub fn queen(mut self, row: u32, column: u32) -> Result<Self> {
        self.check_square(row, column, self.is_blocked(row, column))?;
        self.queens[row as usize] |= 1 << column;
        Ok(self)
    }

    /// With a square that no piece may stand on. Attacks pass over it.
    pub fn block(mut self, row: u32, column: u32) -> Result<Self> {
        self.check_square(row, column, self.is_given(row, column))?;
        self.blocked[row as usize] |= 1 << column;
        Ok(self)
    }

    fn check_square(&self, row: u32, column: u32, is_taken: bool) -> Result<()> {
        let n = self.n();
        let fault = match row < n && column < n {
            true if is_taken => "has a queen and is blocked: drop one of the two".into(),
            true => return Ok(()),
            false => format!("is off a board of {n}, whose rows and columns count from 0"),
        };
        Err(Error::Invalid(format!("row {row}, column {column} {fault}")))
    }

    /// Its width.
    pub fn n(&self) -> u32 {
        self.rules.n
    }

    /// Whether this square has a given piece.
    pub fn is_given(&self, row: u32, column: u32) -> bool {
        row < self.n() && column < self.n() && self.queens[row as usize] >> column & 1 == 1
    }

    /// Whether this square is blocked.
    pub fn is_blocked(&self, row: u32, column: u32) -> bool {
        row < self.n() && column < self.n() && self.blocked[row as usize] >> column & 1 == 1
    }

    /// Whether it is the N-queens problem itself, of a size that the parity engine counts.
    pub fn is_ordinary(&self) -> bool {
        self.n() <= MAX_N && Self::new(self.n()).is_ok_and(|empty| empty == *self)
    }

    /// The given pieces, row by row.
    pub fn given(&self) -> Vec<(u32, u32)> {
        squares(&self.queens)
    }

    /// The blocked squares, row by row.
    pub fn blocked(&self) -> Vec<(u32, u32)> {
        squares(&self.blocked)
    }

    /// Its piece, and whether it wraps round.
    pub fn moves(&self) -> (Piece, bool) {
        (self.rules.piece, self.rules.torus)
    }

    /// The theorem by which it has no solution, if there is one. Counting, listing and solving then make
    /// no search.
    ///
    /// ```
    /// let theorem = queens::Board::new(22)?.torus(true).theorem();
    /// assert!(theorem.is_some_and(|theorem| theorem.contains("prime to 6")));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn theorem(&self) -> Option<&'static str> {
        self.rules.theorem()
    }

    /// A row or a column whose squares are all blocked, such as "row 3".
    #[cfg(feature = "cli")]
    pub(crate) fn blocked_line(&self) -> Option<String> {
        let (all, rows) = (self.rules.all_columns(), &self.blocked[..self.n() as usize]);
        let row = rows.iter().position(|&row| row == all).map(|row| format!("row {row}"));
        let columns = rows.iter().fold(all, |columns, row| columns & row);
        row.or(lines(columns).next().map(|column| format!("column {column}")))
    }

    /// Each pair of given pieces that attack each other. With any, there is no solution.
    pub fn clashes(&self) -> Vec<Clash> {
        let given = self.given();
        let mut clashes = Vec::new();
        for (number, &second) in given.iter().enumerate() {
            clashes.extend(given[..number].iter().filter_map(|&first| self.clash(first, second)));
        }
        clashes
    }

    fn clash(&self, first: (u32, u32), second: (u32, u32)) -> Option<Clash> {
        let attack = |piece: Piece| Rules { piece, ..self.rules }.attack_each_other(first, second);
        let line = match attack(self.rules.piece) {
            false => return None,
            true if first.0 == second.0 => Line::Row,
            true if first.1 == second.1 => Line::Column,
            true if attack(Piece::Queen) => Line::Diagonal,
            true => Line::KnightsMove,
        };
        let [first, second] = [first, second].map(|(row, column)| (row as usize, column as usize));
        Some(Clash { first, second, line })
    }

    /// Whether these columns, from the first row down, solve it.
    pub fn is_solved_by(&self, columns: &[usize]) -> bool {
        let place = |board: Self, (row, &column): (u32, &usize)| {
            board.queen(row, column.try_into().ok()?).ok()
        };
        let full = (0..).zip(columns).try_fold(self.clone(), place);
        columns.len() == self.n() as usize && full.is_some_and(|full| full.clashes().is_empty())
    }

    /// Every row of it is open, and a given piece leaves its row no other square.
    pub(crate) fn position(&self) -> Position {
        let mut position = Position::empty(self.rules);
        for (row, free) in position.free.iter_mut().enumerate().take(self.n() as usize) {
            *free &= !self.blocked[row];
        }
        for (row, column) in self.given() {
            for other in 0..self.n() {
                let attacked = self.rules.attacks(column, other as i32 - row as i32);
                position.free[other as usize] &= if other == row { 1 << column } else { !attacked };
            }
        }
        position
    }
}

fn squares(rows: &[u64]) -> Vec<(u32, u32)> {
    (0..)
        .zip(rows)
        .flat_map(|(row, &columns)| lines(columns).map(move |column| (row, column)))
        .collect()
}
