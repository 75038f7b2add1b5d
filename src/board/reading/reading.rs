//! What a text turned out to say.

use crate::board::board::Board;
use crate::error::{Error, Result};

/// A board or an answer, with notes on how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// What the text describes.
    pub content: Content,
    /// What a reader might not expect of the layout, each as a phrase.
    pub notes: Vec<String>,
}

/// What a text describes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A grid or a `.param` file.
    Board(Box<Board>),
    /// A list of queens, on a board of any size.
    Queens {
        /// The size of the board.
        n: usize,
        /// Their rows and columns. They differ, and are in order.
        squares: Vec<(usize, usize)>,
    },
}

impl Reading {
    pub(super) fn of_a_board(board: Board) -> Self {
        Self { content: Content::Board(Box::new(board)), notes: Vec::new() }
    }

    pub(super) fn of_queens(n: usize, squares: Vec<(usize, usize)>) -> Self {
        Self { content: Content::Queens { n, squares }, notes: Vec::new() }
    }

    pub(super) fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The board, with every queen as a given one.
    pub fn board(&self) -> Result<Board> {
        match &self.content {
            Content::Board(board) => Ok(Board::clone(board)),
            Content::Queens { n, squares } => {
                let n = u32::try_from(*n).map_err(|error| Error::Invalid(error.to_string()))?;
                squares
                    .iter()
                    .try_fold(Board::new(n)?, |board, it| board.queen(it.0 as u32, it.1 as u32))
            }
        }
    }
}
