//! What the stars need to know of a board.

use crate::engine::bits::members;

/// Rows and columns are numbered under this.
pub const MAX_LINES: usize = 32;

/// The diagonals of each direction that some queens leave free, as bits.
pub type State = [u32; 2];

/// For each column, the diagonals of a queen in one row.
pub type Queens = [State; MAX_LINES];

/// Each of some `columns` where a state has room for one of a row's `queens`, and the state with that queen.
#[inline(always)]
pub fn children(state: State, queens: &Queens, columns: u32) -> impl Iterator<Item = (u32, State)> {
    let fits = |column: u32| {
        let queen = queens[column as usize];
        u32::from(queen[0] & !state[0] | queen[1] & !state[1] == 0) << column
    };
    // Taking all the squares that fit at once spares a branch that nothing could predict.
    members(members(columns).map(fits).sum()).map(move |column| {
        let queen = queens[column as usize];
        (column, [state[0] ^ queen[0], state[1] ^ queen[1]])
    })
}

pub trait Geometry {
    /// Whether a row and a column meet in two squares. The second is then that of the column's number
    /// plus 16.
    fn has_two_signs(&self) -> bool {
        false
    }

    /// The numbers of a square's two diagonals, under 32.
    fn diagonals(&self, row: u32, column: u32) -> [u32; 2];

    /// Two queens attack each other if this, for their rows, shares a bit with
    /// [`column_distances`](Self::column_distances) for their columns.
    fn row_distances(&self, first: u32, second: u32) -> u64;

    fn column_distances(&self, first: u32, second: u32) -> u64;

    /// About what share of each row's squares a state leaves free. Only the speed depends on it.
    fn free_shares(&self) -> [f64; MAX_LINES] {
        // The outer rows of a folded board have the rarest diagonals.
        std::array::from_fn(|row| 1.0 / (row + 8) as f64)
    }

    /// About how many states each listed one makes in a set of the last level, given the listed queens and the
    /// searched ones. Only the speed depends on it.
    fn growth_of_a_list(&self, _queens: [u32; 2]) -> f64 {
        1.0
    }
}

/// Each square's diagonals, by row and column.
pub type Squares = [[[u8; 2]; MAX_LINES]; MAX_LINES];

/// The ways to take one column: its number, and with two signs also its second number.
pub fn signed(geometry: &dyn Geometry, column: u32) -> impl Iterator<Item = u32> + Clone + use<> {
    [column, column + 16].into_iter().take(1 + usize::from(geometry.has_two_signs()))
}
