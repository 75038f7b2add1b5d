//! Backtracking for the solutions that a turn of the board leaves unchanged. Their queens come in twos or
//! fours, so it is half or a quarter as deep as the full search. It counts superqueens, and checks folding.

use crate::board::piece::{Piece, Rules};
use crate::board::position::lines;
use crate::engine::bits::members;
use crate::engine::cancel::Cancel;
use crate::engine::parallel;
use crate::engine::parity::plan::Colour;
use crate::error::Result;

pub const EVEN_LINES: u64 = 0x5555_5555_5555_5555;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Half,
    Quarter,
}

impl Turn {
    pub const BOTH: [Self; 2] = [Self::Half, Self::Quarter];

    pub fn name(self) -> &'static str {
        if self == Self::Half { "half" } else { "quarter" }
    }

    /// The sequence of the solutions that it leaves unchanged.
    pub fn sequence(self) -> &'static str {
        if self == Self::Half { "A032522" } else { "A033148" }
    }

    /// Why this turn leaves no solution of a board unchanged, if a theorem says so.
    pub fn theorem(self, n: u32) -> Option<&'static str> {
        (self == Self::Quarter && n % 4 > 1).then_some(
            "a quarter turn moves all queens but a central one in fours, so it leaves a solution \
             unchanged only when N is 0 or 1 modulo 4",
        )
    }
}

/// A board with some queens, and their images under a turn.
#[derive(Clone, Copy)]
pub struct Orbits {
    last: u32,
    turn: Turn,
    open_rows: u64,
    open_columns: u64,
    falling: u128,
    rising: u128,
}

/// For queens or superqueens, on a board of up to 63. These solutions are few beside all the superqueens,
/// which must be counted too, so it need not be fast.
pub fn search_unchanged(turn: Turn, n: u32, piece: Piece, cancel: &Cancel) -> Result<u128> {
    if n <= 1 {
        return Ok(1);
    }
    let board = Orbits::new(n, turn);
    let rules = Rules { n, piece, torus: false };
    let centre = Vec::from_iter((n % 2 == 1).then_some((n / 2, n / 2)));
    // A mirror pairs the solutions, and the first queen is not in the middle column.
    let count = |column: usize| board.count_with(column as u32, rules, &centre, cancel);
    Ok(2 * parallel::sum(n as usize / 2, &count)?)
}

/// A random number whose mean is the count of the half turn, by Knuth's random path down its search.
pub fn guess_half_turns(n: u32, random: &mut fastrand::Rng) -> f64 {
    let (mut board, mut stands_for) = (Orbits::new(n, Turn::Half), 1.0);
    for row in (0..n / 2).rev() {
        let choices = board.safe_in(row).count_ones();
        let column = lines(board.safe_in(row)).nth(random.usize(..choices.max(1) as usize));
        let Some(child) = column.and_then(|column| board.with_orbit(row, column)) else {
            return 0.0;
        };
        (board, stands_for) = (child, stands_for * f64::from(choices));
    }
    stands_for
}

impl Orbits {
    /// The middle row's queen turns into that row again, so an odd board starts with one in the centre.
    pub fn new(n: u32, turn: Turn) -> Self {
        let open = (1 << n) - 1;
        let last = n.saturating_sub(1);
        let board = Self { last, turn, open_rows: open, open_columns: open, falling: 0, rising: 0 };
        if n % 2 == 1 { board.with_queen(n / 2, n / 2).expect("the board is empty") } else { board }
    }

    /// For each of some folded rows, in a good order for a search, its squares of one colour in some folded columns.
    pub fn squares_of_a_colour(n: u32, colour: Colour, rows: u32, columns: u32) -> Vec<(u32, u64)> {
        let columns = members(columns).fold(0, |both, line| both | 1 << line | 1 << (n - 1 - line));
        let squares = |row: u32| (row, columns & EVEN_LINES << ((row + colour as u32) % 2));
        let mut rows: Vec<(u32, u64)> = members(rows).map(squares).collect();
        rows.reverse();
        // On an odd board, the rows of one parity have the same columns. Together they leave fewer choices sooner.
        rows.sort_by_key(|(row, _)| row & n & 1);
        rows
    }

    /// The falling diagonals that one more orbit would take in one half of the board, if it fits. For the quarter
    /// turn, those say what it takes in the other half and the other direction too.
    pub fn diagonals_of(self, row: u32, column: u32) -> Option<u64> {
        let taken = self.with_orbit(row, column)?.falling ^ self.falling;
        Some(taken as u64 & ((1 << self.last) - 1))
    }

    /// Gives each of `rows` a queen on one of its squares, unless an earlier orbit has, and shows
    /// `found` the open columns of each way to do so.
    pub fn visit(
        self,
        rows: &[(u32, u64)],
        cancel: &Cancel,
        found: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let Some((&(row, squares), rest)) = rows.split_first() else {
            found(self.open_columns);
            return Ok(());
        };
        if self.open_rows >> row & 1 == 0 {
            return self.visit(rest, cancel, found);
        } else if rest.len() >= 6 {
            cancel.check()?;
        }
        let children = lines(squares & self.safe_in(row));
        let mut children = children.filter_map(|column| self.with_orbit(row, column));
        children.try_for_each(|child| child.visit(rest, cancel, found))
    }

    fn safe_in(self, row: u32) -> u64 {
        self.open_columns & !(self.falling >> (self.last - row) | self.rising >> row) as u64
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

    /// The solutions that have the `pieces` so far, and this column in the first open row.
    fn count_with(
        self,
        column: u32,
        rules: Rules,
        pieces: &[(u32, u32)],
        cancel: &Cancel,
    ) -> Result<u128> {
        cancel.check()?;
        let (row, last) = (self.open_rows.trailing_zeros(), self.last);
        let Some(board) = self.with_orbit(row, column) else { return Ok(0) };
        let images = [
            (row, column),
            (last - row, last - column),
            (column, last - row),
            (last - column, row),
        ];
        let orbit = &images[..if self.turn == Turn::Half { 2 } else { 4 }];
        let pieces = [pieces, orbit].concat();
        let is_attacked = |&ours: &(u32, u32)| {
            pieces.iter().any(|&theirs| ours != theirs && rules.attack_each_other(ours, theirs))
        };
        if rules.piece == Piece::Superqueen && orbit.iter().any(is_attacked) {
            return Ok(0);
        } else if board.open_rows == 0 {
            return Ok(1);
        }
        let safe = lines(board.safe_in(board.open_rows.trailing_zeros()));
        safe.map(|column| board.count_with(column, rules, &pieces, cancel)).sum()
    }

    /// Places a queen, and its images under the turn.
    #[inline(always)]
    fn with_orbit(self, row: u32, column: u32) -> Option<Self> {
        let last = self.last;
        let pair = self.with_queen(row, column)?.with_queen(last - row, last - column)?;
        match self.turn {
            Turn::Half => Some(pair),
            Turn::Quarter => pair.with_queen(column, last - row)?.with_queen(last - column, row),
        }
    }
}
