//! Finds one solution of a board, or all of them in order.

use std::ops::ControlFlow;

use super::tight::Tight;
use crate::board::board::Board;
use crate::board::piece::Piece;
use crate::board::position::{Position, lines};
use crate::board::symmetry::if_first_of_its_kind;
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

/// With no more rows left than this, going row by row is quicker than asking whether it is worth it.
const FEW_ROWS: u32 = 12;

impl Board {
    /// A solution as the columns from the first row down, if there is one. Which it is depends on
    /// `seed`, though not all are equally likely. It is checked before it is returned.
    ///
    /// ```
    /// let board = queens::Board::new(64)?.queen(0, 0)?;
    /// assert_eq!(board.solve(1, &queens::Cancel::new())?.map(|columns| columns[0]), Some(0));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn solve(&self, seed: u64, cancel: &Cancel) -> Result<Option<Vec<usize>>> {
        if self.theorem().is_some() {
            return Ok(None);
        }
        let position = self.position();
        let found = Tight::new(position.rules).solve(
            &position,
            &mut fastrand::Rng::with_seed(seed),
            cancel,
        )?;
        match found.map(|solution| solution.columns()) {
            Some(columns) if !self.is_solved_by(&columns) => Err(Error::Check(format!(
                "the search gave {columns:?}, which is no solution: run `queens verify`"
            ))),
            columns => Ok(columns),
        }
    }

    /// Shows the solutions to a visitor, in the order of their columns, until it breaks.
    pub fn visit(
        &self,
        cancel: &Cancel,
        mut visitor: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<()> {
        if self.theorem().is_some() {
            return Ok(());
        }
        let position = self.position();
        let tight = Tight::new(position.rules);
        let random = fastrand::Rng::with_seed(0);
        InOrder { tight, random, cancel, visitor: &mut visitor }.visit(&position, None).map(drop)
    }

    /// The same for only the first of the solutions that differ by a rotation or a mirror. That needs
    /// queens or superqueens on an empty flat board.
    pub fn visit_distinct(
        &self,
        cancel: &Cancel,
        mut visitor: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<()> {
        let (piece, _) = self.moves();
        if piece == Piece::Semiqueen || *self != Board::new(self.n())?.piece(piece) {
            let rule = "a distinct list is for queens or superqueens on an empty flat board";
            return Err(Error::Invalid(rule.into()));
        }
        self.visit(cancel, |columns| if_first_of_its_kind(columns, &mut visitor))
    }
}

struct InOrder<'a> {
    tight: Tight,
    random: fastrand::Rng,
    cancel: &'a Cancel,
    visitor: &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>,
}

impl InOrder<'_> {
    /// `witness` is a solution of `position`, if one is known.
    fn visit(
        &mut self,
        position: &Position,
        mut witness: Option<Position>,
    ) -> Result<ControlFlow<()>> {
        self.cancel.check()?;
        let Some(row) = lines(position.open_rows).next() else {
            return Ok((self.visitor)(&position.columns()));
        };
        if witness.is_none() && position.open_rows.count_ones() > FEW_ROWS {
            witness = self.tight.solve(position, &mut self.random, self.cancel)?;
            if witness.is_none() {
                return Ok(ControlFlow::Continue(()));
            }
        }
        for child in position
            .children(row)
            .filter(|child| lines(child.open_rows).all(|row| child.free[row as usize] != 0))
        {
            let witness =
                witness.filter(|witness| witness.free[row as usize] == child.free[row as usize]);
            if self.visit(&child, witness)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
