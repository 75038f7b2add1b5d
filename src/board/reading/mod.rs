//! Reads a board or an answer from text, in the layouts that `docs/boards.md` lists.
//!
//! There are three kinds of text: a `.param` file, a list in brackets, and plain lines. The last two
//! come down to rows of numbers or rows of marks. No punctuation is dropped before it has been used,
//! and a text that has two readings is refused.

mod lines;
mod lists;
mod marks;
mod numbers;
mod parameters;
#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod reading;
mod source;
mod surroundings;
mod syntax;
#[cfg(test)]
mod tests;

use std::str::FromStr;

pub use reading::{Content, Reading};
pub use source::{MAX_POSITIONS, Wanted};

use super::board::Board;
use crate::error::{Error, Result};
use source::Source;

/// A grid has a line for each row: `.` is free, `Q` a queen, and `*`, `x` or `#` blocked. Lists,
/// spreadsheets and `.param` files are read too, as `docs/boards.md` describes.
///
/// ```
/// let board: queens::Board = "[1, 3, 0, 2]".parse()?;
/// assert_eq!(board, ".Q..\n...Q\nQ...\n..Q.".parse()?);
/// # Ok::<(), queens::Error>(())
/// ```
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Reading::new(text, Wanted::Board)?.board()
    }
}

impl Reading {
    /// It takes time in proportion to the text. An answer with a queen off its board is an
    /// [`Error::Check`], and any other fault an [`Error::Invalid`] with its line.
    pub fn new(text: &str, wanted: Wanted) -> Result<Self> {
        // Excel's "CSV (Macintosh)" ends lines with a carriage return alone.
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
        let note = surroundings::remove(&mut text);
        let is_parameters = parameters::is_parameter_file(&text);
        if is_parameters {
            // A spreadsheet puts quotes round any line that has a comma.
            text = text.replace('"', " ");
        }
        let source = Source::new(&text, wanted)?;
        surroundings::refuse_other_layouts(source)?;
        let reading = match is_parameters {
            true => parameters::read(source),
            false if lists::is_a_list(&text) => lists::read(source),
            false => lines::read(source),
        };
        match (reading, note) {
            (Ok(reading), Some(note)) => Ok(reading.noting(note)),
            (Err(Error::Invalid(why)), Some(note)) => {
                Err(Error::Invalid(format!("{why} ({note})")))
            }
            (reading, _) => reading,
        }
    }
}
