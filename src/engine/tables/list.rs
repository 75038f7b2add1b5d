//! The placements of a listed class, and where a shape's squares lie among the diagonals.
//!
//! Diagonals are numbered modulo 32. Two queens of one table are fewer than 32 of its
//! diagonals apart, so that never confuses two which could meet.

use super::stars::{Geometry, MAX_LINES, State};
use crate::engine::bits::members;

/// The searched squares of a shape.
pub struct Searched;

impl Geometry for Searched {
    /// A searched square is half a step after a listed one in both directions.
    #[inline(always)]
    fn diagonals(&self, row: u32, column: u32) -> [u32; 2] {
        [column.wrapping_sub(row) % 32, (column + row + 1) % 32]
    }

    fn row_distances(&self, first: u32, second: u32) -> u64 {
        1 << first.abs_diff(second)
    }

    fn column_distances(&self, first: u32, second: u32) -> u64 {
        self.row_distances(first, second)
    }
}

/// Every placement on these listed rows and columns.
pub fn placements(rows: u32, columns: u32) -> Vec<State> {
    let mut list = Vec::new();
    extend(rows, columns, [u32::MAX; 2], &mut list);
    list
}

fn extend(rows: u32, columns: u32, state: State, list: &mut Vec<State>) {
    let Some(row) = members(rows).next() else {
        return list.push(state);
    };
    if (rows ^ 1 << row).is_power_of_two() {
        return finish(rows, columns, state, list);
    }
    let [falling, rising] = state;
    for column in members(columns & falling.rotate_left(row) & rising.rotate_right(row)) {
        extend(rows ^ 1 << row, columns ^ 1 << column, with_queen(state, row, column), list);
    }
}

/// Tries both ways to fill the last two rows, with no branch to mispredict.
fn finish(rows: u32, columns: u32, state: State, list: &mut Vec<State>) {
    let ends = |lines: u32| [lines.trailing_zeros(), lines.ilog2()];
    let ([upper, lower], [left, right]) = (ends(rows), ends(columns));
    for [first, second] in [[left, right], [right, left]] {
        let half = with_queen(state, upper, first);
        let whole = with_queen(half, lower, second);
        // A queen on a taken diagonal would set its bit.
        let set_bits = (half[0] & !state[0] | half[1] & !state[1])
            | (whole[0] & !half[0] | whole[1] & !half[1]);
        list.push(whole);
        list.truncate(list.len() - usize::from(set_bits != 0));
    }
}

/// Flips the bits of the queen's diagonals.
fn with_queen([falling, rising]: State, row: u32, column: u32) -> State {
    let queen: u32 = 1 << column;
    [falling ^ queen.rotate_right(row), rising ^ queen.rotate_left(row)]
}

/// About how many placements so many queens of one class have on their rows and columns, out of `width`.
pub fn length(queens: u32, width: u32) -> f64 {
    let tolerant = 1.0 - 4.0 / (3.0 * f64::from(width.max(2)));
    (1..=queens).map(|queen| f64::from(queen) * tolerant.powi(queen as i32 - 1)).product()
}

/// For each searched row, about what share of its squares the queens in some `listed` sets of rows leave free.
pub fn free_shares(listed: &[u32], width: u32) -> [f64; MAX_LINES] {
    let mut queens_in = [0.0; MAX_LINES];
    for row in listed.iter().flat_map(|&rows| members(rows)) {
        queens_in[row as usize] += 1.0 / listed.len() as f64;
    }
    let rows = listed.iter().fold(0, |all, rows| all | rows);
    let width = f64::from(width.max(2));
    std::array::from_fn(|searched| {
        // The further a queen is, the likelier each of its diagonals is to have left the board.
        let spared_by = |row: u32| {
            let distance = (searched as f64 + 0.5 - f64::from(row)).abs();
            1.0 - queens_in[row as usize] * 2.0 * (width - distance).max(0.0) / (width * width)
        };
        members(rows).map(spared_by).product()
    })
}
