//! Recursive backtracking over an array of positions: the first method that people learn.

use std::ops::ControlFlow;

use super::step::{Step, Visitor};

/// The row of the first queen that attacks `column` of the next row. With none, it is safe.
pub fn attacker(positions: &[usize], column: usize) -> Option<usize> {
    let row = positions.len();
    positions.iter().enumerate().position(|(their_row, &their_column)| {
        their_column == column || their_column.abs_diff(column) == row - their_row
    })
}

/// Finds every way to complete `positions`, which holds a column for each row so far.
pub fn search(n: usize, positions: &mut Vec<usize>, visit: &mut impl Visitor) -> ControlFlow<()> {
    let row = positions.len();
    if row == n {
        return visit(Step::Solved, positions);
    }
    for column in 0..n {
        if let Some(by_row) = attacker(positions, column) {
            visit(Step::Attacked { row, column, by_row }, positions)?;
            continue;
        }
        positions.push(column);
        visit(Step::Placed, positions)?;
        search(n, positions, visit)?;
        positions.pop();
        visit(Step::TookBack { column }, positions)?;
    }
    ControlFlow::Continue(())
}
