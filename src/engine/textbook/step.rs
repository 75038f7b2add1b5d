//! What the textbook searches tell their observer.

use std::ops::ControlFlow;

/// One step of a backtracking search. It comes with the columns of the queens then standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A square was tried, and a queen attacks it.
    Attacked {
        /// The square's row.
        row: usize,
        /// The square's column.
        column: usize,
        /// The row of the first queen that attacks it.
        by_row: usize,
    },
    /// A square was tried and is safe, so the last queen now stands on it.
    Placed,
    /// Every row has its queen.
    Solved,
    /// Nothing more follows from a queen, so it was taken back from the next free row.
    TookBack {
        /// Where it stood.
        column: usize,
    },
}

/// Sees each step, and can stop the search.
pub trait Visitor: FnMut(Step, &[usize]) -> ControlFlow<()> {}

impl<F: FnMut(Step, &[usize]) -> ControlFlow<()>> Visitor for F {}
