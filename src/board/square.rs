//! A square, as people write it.

use std::str::FromStr;

use crate::error::Error;

/// The column of a square such as `d4`, from 0, and its rank, from 1 at the bottom.
pub fn chess_square(word: &str) -> Option<(u32, u32)> {
    let file = word.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let rank = word[1..].parse().ok().filter(|&rank| rank > 0 && !word[1..].starts_with('+'))?;
    Some((u32::from(file.to_ascii_lowercase() - b'a'), rank))
}

/// A square by its row and column, or as in chess.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Square {
    At {
        row: u32,
        column: u32,
    },
    /// Ranks count from 1 at the bottom, so its row depends on the size of the board.
    Chess {
        column: u32,
        rank: u32,
    },
}

impl FromStr for Square {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((column, rank)) = chess_square(text.trim()) {
            return Ok(Self::Chess { column, rank });
        }
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once(',').and_then(|(row, column)| number(row).zip(number(column))) {
            Some((row, column)) => Ok(Self::At { row, column }),
            None => {
                Err("it must be a row and a column from 0, such as 3,4, or a square such as d4")
            }
        }
    }
}

impl Square {
    /// Its row and column on a board of `n`.
    pub fn on(self, n: u32) -> Result<(u32, u32), Error> {
        match self {
            Self::At { row, column } => Ok((row, column)),
            Self::Chess { column, rank } if column < n && rank <= n => Ok((n - rank, column)),
            Self::Chess { column, rank } => {
                let file = char::from(b'a' + column as u8);
                Err(Error::Invalid(format!(
                    "{file}{rank} is off a board of {n}, which has a1 at its bottom left"
                )))
            }
        }
    }
}
