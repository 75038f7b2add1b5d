//! The eight symmetries of the board.

use std::ops::ControlFlow;

use super::position::MAX_WIDTH;
use crate::error::{Error, Result};

/// Passes on a solution only if it is the first of its kind. Solutions come in the order of their columns,
/// so it breaks at the right half, where all are mirror images.
pub fn if_first_of_its_kind(
    columns: &[usize],
    visitor: &mut impl FnMut(&[usize]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    match columns.first() {
        Some(&first) if 2 * first >= columns.len() => ControlFlow::Break(()),
        _ if is_first_of_its_kind(columns) => visitor(columns),
        _ => ControlFlow::Continue(()),
    }
}

/// Whether a solution comes first among its rotations and mirror images.
pub fn is_first_of_its_kind(columns: &[usize]) -> bool {
    let n = columns.len();
    let mut rows = [0; MAX_WIDTH as usize];
    for (row, &column) in columns.iter().enumerate() {
        rows[column] = row;
    }
    let flip = |line: usize, flipped: bool| if flipped { n - 1 - line } else { line };
    (1..8).all(|symmetry: u8| {
        let source = if symmetry & 4 == 0 { columns } else { &rows[..n] };
        let image = (0..n).map(|row| flip(source[flip(row, symmetry & 1 != 0)], symmetry & 2 != 0));
        image.ge(columns.iter().copied())
    })
}

/// The solutions of a board, counted with and without its symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symmetries {
    /// All solutions.
    pub total: u128,
    /// Those that a half turn leaves unchanged.
    pub half_turn: u128,
    /// Those that a quarter turn leaves unchanged.
    pub quarter_turn: u128,
    /// Solutions, when those that differ by a rotation or a mirror count once.
    pub distinct: u128,
}

impl Symmetries {
    /// Burnside's lemma. Past N = 1 no solution is its own mirror image.
    pub(crate) fn new(n: u32, total: u128, half_turn: u128, quarter_turn: u128) -> Result<Self> {
        let fixed = crate::error::add(total, half_turn + 2 * quarter_turn)?;
        if n > 1 && fixed % 8 != 0 {
            return Err(Error::Check(format!(
                "{total} solutions, {half_turn} unchanged by a half turn and {quarter_turn} by a \
                 quarter turn leave a remainder modulo 8, so one is wrong: run `queens verify`"
            )));
        }
        Ok(Self { total, half_turn, quarter_turn, distinct: if n > 1 { fixed / 8 } else { total } })
    }
}
