//! Why some queens are no solution.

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

/// Checks queens' columns, from the first row down, in linear time. It gives each queen that
/// attacks the nearest one above it on a line, so a solution has none. A column past the last is an
/// error.
///
/// ```
/// assert!(queens::clashes(&[1, 3, 0, 2])?.is_empty());
/// assert_eq!(queens::clashes(&[0, 2, 1])?[0].to_string(), "the queens at 1,2 and 2,1 share a diagonal");
/// # Ok::<(), queens::Error>(())
/// ```
pub fn clashes(columns: &[usize]) -> crate::Result<Vec<Clash>> {
    let n = columns.len();
    let mut found = Vec::new();
    // For each column, rising and falling diagonal: one more than the last row that took it.
    let mut taken = [n, 2 * n, 2 * n].map(|lines| vec![0; lines]);
    for (row, &column) in columns.iter().enumerate() {
        if column >= n {
            return Err(crate::Error::Check(format!(
                "the queen at {row},{column} is off the board: {n} rows have the columns 0 to {}",
                n - 1
            )));
        }
        let ours = [
            (column, Line::Column),
            (row + column, Line::Diagonal),
            (n + row - column, Line::Diagonal),
        ];
        for (taken, (number, line)) in taken.iter_mut().zip(ours) {
            if let Some(above) =
                usize::checked_sub(std::mem::replace(&mut taken[number], row + 1), 1)
            {
                found.push(Clash { first: (above, columns[above]), second: (row, column), line });
            }
        }
    }
    Ok(found)
}
