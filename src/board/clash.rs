//! Two pieces that attack each other.

use std::fmt;

/// How one piece attacks another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Line {
    /// They share a row.
    Row,
    /// They share a column.
    Column,
    /// They share a diagonal.
    Diagonal,
    /// They are a knight's move apart.
    KnightsMove,
}

/// Two pieces that attack each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clash {
    /// The row and column of the upper one.
    pub first: (usize, usize),
    /// Those of the other.
    pub second: (usize, usize),
    /// How they attack.
    pub line: Line,
}

impl fmt::Display for Clash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first: (row, column), second: (other_row, other_column), line } = *self;
        let how = match line {
            Line::Row => "share a row",
            Line::Column => "share a column",
            Line::Diagonal => "share a diagonal",
            Line::KnightsMove => "are a knight's move apart",
        };
        write!(formatter, "the queens at {row},{column} and {other_row},{other_column} {how}")
    }
}
