//! The text that is being read. Every word is a slice of it, which is how a refusal finds its line.

use std::fmt::Display;

use crate::board::board::Board;
use crate::error::{Error, Result};

/// The most queens in an answer.
pub const MAX_POSITIONS: usize = 10_000_000;

/// What the caller needs. Both are read alike, but they differ in their limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// A board of up to 64, to count or to solve.
    Board,
    /// Queens to check, of any number up to [`MAX_POSITIONS`].
    Answer,
}

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    pub wanted: Wanted,
    /// Whether it gives N apart from its queens.
    pub has_size: bool,
}

impl<'a> Source<'a> {
    /// Refuses a text that is past the limit before any memory goes on its words.
    pub fn new(text: &'a str, wanted: Wanted) -> Result<Self> {
        let source = Self { text, wanted, has_size: false };
        // A pair has a bracket and two numbers, each followed by something else.
        let is_inside_a_word = |byte: &u8| byte.is_ascii_alphanumeric() || b". _".contains(byte);
        let pieces = text.bytes().filter(|byte| !is_inside_a_word(byte)).count();
        let words = text.split_ascii_whitespace().count();
        if pieces.max(words) > 5 * MAX_POSITIONS {
            return source.too_many(text);
        }
        Ok(source)
    }

    /// `part` is a slice of the text.
    pub fn refuse<T>(self, part: &str, why: impl Display) -> Result<T> {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        // A fault at the very end belongs to the last line that says anything.
        let before = &self.text[..offset.min(self.text.trim_end().len())];
        Err(Error::Invalid(format!("line {}: {why}", 1 + before.matches('\n').count())))
    }

    /// Gives an error the line of `part`.
    pub fn at<T>(self, part: &str, result: Result<T>) -> Result<T> {
        result.or_else(|error| self.refuse(part, error))
    }

    pub fn too_many<T>(self, part: &str) -> Result<T> {
        self.refuse(part, format!("there are more positions than the limit of {MAX_POSITIONS}"))
    }

    pub fn nothing_given<T>(self) -> Result<T> {
        Err(Error::Invalid(String::from(match self.wanted {
            Wanted::Board => "there is no board in it: give a line for each row, such as `. Q . .`",
            Wanted::Answer => "no positions were given",
        })))
    }

    /// An empty board of the size that `part` gives.
    pub fn empty_board(self, part: &str, n: usize) -> Result<Board> {
        self.at(part, Board::new(u32::try_from(n).unwrap_or(u32::MAX)))
    }
}

/// The start of a word, for a message.
pub fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(20).collect::<String>())
}

/// A whole number, which numpy may write as `3.` or `3.000e+00`.
pub fn integer(word: &str) -> Option<i64> {
    let as_a_float = || {
        let starts_with_a_digit = word.trim_start_matches('-').starts_with(char::is_numeric);
        let number: f64 = word.parse().ok().filter(|_| starts_with_a_digit)?;
        (number.fract() == 0.0).then_some(number as i64)
    };
    word.parse().ok().or_else(as_a_float)
}
