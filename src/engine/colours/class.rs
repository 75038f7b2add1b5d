//! The squares of one class, its placements, and the tables that two classes make.

use crate::engine::tables::stars::{Geometry, MAX_LINES, Queens, State, children};

/// The squares that have one parity of the rows and one of the columns. Lines are numbered within their half.
pub struct Class {
    pub geometry: Box<dyn Geometry + Send + Sync>,
    /// The diagonals that are free on the empty board.
    pub start: State,
    /// The ways to take column 0, as a set.
    signs: u32,
    /// For each row.
    queens: Box<[Queens; MAX_LINES]>,
}

impl Class {
    pub fn new(geometry: impl Geometry + Send + Sync + 'static, start: State) -> Self {
        let queen = |row: usize, column: usize| {
            geometry.diagonals(row as u32, column as u32).map(|diagonal| 1 << diagonal)
        };
        let queens = std::array::from_fn(|row| std::array::from_fn(|column| queen(row, column)));
        let signs = if geometry.has_two_signs() { 0x1_0001 } else { 1 };
        Self { geometry: Box::new(geometry), start, signs, queens: Box::new(queens) }
    }

    /// The diagonals of a queen.
    #[inline(always)]
    pub fn queen(&self, row: u32, column: u32) -> State {
        self.queens[row as usize % MAX_LINES][column as usize % MAX_LINES]
    }

    /// Shows `found` the free diagonals of each placement on these rows and columns.
    pub fn visit(&self, rows: u32, columns: u32, found: &mut impl FnMut(State)) {
        self.extend(rows, [columns * self.signs; 2], self.start, found);
    }

    /// The placements on these rows and columns, less those that a mirror stands for.
    pub fn list(&self, rows: u32, columns: u32) -> Vec<State> {
        let mut list = Vec::new();
        self.extend(rows, [columns, columns * self.signs], self.start, &mut |state| {
            list.push(state)
        });
        list
    }

    /// The last row may take the columns `choices`, and the others those that are `open`.
    fn extend(
        &self,
        rows: u32,
        [choices, open]: [u32; 2],
        state: State,
        found: &mut impl FnMut(State),
    ) {
        let Some(row) = rows.checked_ilog2() else {
            return found(state);
        };
        for (column, state) in children(state, &self.queens[row as usize], choices) {
            match rows ^ 1 << row {
                0 => found(state),
                rows => {
                    self.extend(rows, [open & !self.signs.rotate_left(column); 2], state, found)
                }
            }
        }
    }
}

/// Some cells of one colour. Each has a *list*, which is a set of listed rows, a *table*, which is a set of searched
/// rows, and a set of searched columns. Its *place* is the numbers of those three.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub listed: &'a Class,
    pub listed_rows: &'a [u32],
    pub listed_columns: u32,
    pub searched: &'a Class,
    pub rows: &'a [u32],
    pub columns: &'a [u32],
}

impl Tables<'_> {
    pub fn cells(&self) -> usize {
        self.listed_rows.len() * self.rows.len() * self.columns.len()
    }

    pub fn list(&self, number: usize) -> Vec<State> {
        self.listed.list(self.listed_rows[number], self.listed_columns)
    }

    /// How many placements each one in a list stands for. With two signs, its first queen has only one of them.
    pub fn mirror_images(&self) -> u32 {
        1 + u32::from(self.listed.geometry.has_two_signs() && self.listed_columns != 0)
    }
}
