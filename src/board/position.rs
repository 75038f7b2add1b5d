//! A board part way through a search: the rows that still need a piece, and where each may stand.

use super::piece::Rules;

/// The widest board that has its own description.
pub const MAX_WIDTH: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub rules: Rules,
    pub open_rows: u64,
    /// For each row, the squares that are neither blocked nor attacked. A row that has its piece has
    /// just that square.
    pub free: [u64; MAX_WIDTH as usize],
}

/// The members of a set of up to 64 lines.
#[inline(always)]
pub fn lines(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let line = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        line
    })
}

impl Position {
    pub fn empty(rules: Rules) -> Self {
        let all = rules.all_columns();
        Self {
            rules,
            open_rows: all,
            free: std::array::from_fn(|row| if all >> row & 1 == 1 { all } else { 0 }),
        }
    }

    /// Whether the free squares of every row read the same from the left and from the right.
    pub(crate) fn is_mirrored(&self) -> bool {
        let mirrored = |row: u64| row.reverse_bits().checked_shr(64 - self.rules.n).unwrap_or(0);
        self.free.iter().all(|&row| mirrored(row) == row)
    }

    /// With a piece on this square, which must be free.
    pub fn with(mut self, row: u32, column: u32) -> Self {
        self.open_rows ^= 1 << row;
        self.free[row as usize] = 1 << column;
        for other in lines(self.open_rows) {
            self.free[other as usize] &= !self.rules.attacks(column, other as i32 - row as i32);
        }
        self
    }

    /// Each way to give `row` its piece, in the order of their columns.
    pub fn children(self, row: u32) -> impl Iterator<Item = Self> {
        lines(self.free[row as usize]).map(move |column| self.with(row, column))
    }

    /// The open row with the fewest free squares, and of those the first.
    pub fn tightest_row(&self) -> Option<u32> {
        lines(self.open_rows).min_by_key(|&row| self.free[row as usize].count_ones())
    }

    /// The same with rows and columns swapped. Every row of it is open.
    pub fn transposed(&self) -> Self {
        let mut free = [0; MAX_WIDTH as usize];
        for row in 0..self.rules.n {
            lines(self.free[row as usize]).for_each(|column| free[column as usize] |= 1 << row);
        }
        Self { free, ..Self::empty(self.rules) }
    }

    /// The columns of a position in which each row has one square.
    pub fn columns(&self) -> Vec<usize> {
        self.free[..self.rules.n as usize]
            .iter()
            .map(|square| square.trailing_zeros() as usize)
            .collect()
    }
}
