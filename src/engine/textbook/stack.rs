//! The search of `array` without recursion: the positions are the stack.

use std::ops::ControlFlow;

use super::array::attacker;
use super::step::{Step, Visitor};

/// Finds every way to complete `stack`, which holds a column for each row so far.
pub fn search(n: usize, stack: &mut Vec<usize>, visit: &mut impl Visitor) -> ControlFlow<()> {
    let given = stack.len();
    let mut column = 0;
    loop {
        let row = stack.len();
        if row == n {
            visit(Step::Solved, stack)?;
        }
        if row == n || column == n {
            if row == given {
                return ControlFlow::Continue(());
            }
            column = stack.pop().expect("the stack is above its start");
            visit(Step::TookBack { column }, stack)?;
            column += 1;
        } else if let Some(by_row) = attacker(stack, column) {
            visit(Step::Attacked { row, column, by_row }, stack)?;
            column += 1;
        } else {
            stack.push(column);
            visit(Step::Placed, stack)?;
            column = 0;
        }
    }
}
