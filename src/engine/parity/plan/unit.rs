//! One set of rows for the dark queens.

use super::sets::{EVEN_LINES, split};
use super::sides::{ByParity, Colour};
use crate::engine::bits::full;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub dark_rows: u32,
    /// How many sets of rows it stands for.
    pub weight: u32,
}

impl Unit {
    /// The rows of one colour, as whole sets, by the parity of the columns that they take.
    pub fn classes(self, n: u32, colour: Colour) -> ByParity<u32> {
        let (rows, lines) = match colour {
            Colour::Dark => (self.dark_rows, EVEN_LINES),
            Colour::Light => (self.dark_rows ^ full(n), !EVEN_LINES),
        };
        ByParity { even: rows & lines, odd: rows & !lines }
    }

    pub fn halves(self) -> ByParity<u32> {
        split(self.dark_rows)
    }
}
