//! The column sets that one colour's tables are really worked out on.

use super::super::columns::Columns;
use super::copies::Copies;
use crate::engine::parity::plan::{ByParity, Colour, Parity};

/// Halves as this colour takes them.
pub struct Originals {
    pub colour: Colour,
    pub copies: Copies,
    pub widths: ByParity<u32>,
    /// By tile.
    pub even: Vec<Vec<u32>>,
    pub odd: Vec<u32>,
}

impl Originals {
    pub fn new(colour: Colour, copies: Copies, columns: &Columns, tiles: &[Vec<u32>]) -> Self {
        let of = |parity: Parity, dark: &[u32]| -> Vec<u32> {
            let taken = dark.iter().map(|&half| columns.taken(colour, parity, half));
            taken.filter(|&half| copies.is_original(parity, half)).collect()
        };
        let even = tiles.iter().map(|tile| of(Parity::Even, tile)).collect();
        Self { colour, copies, widths: columns.widths, even, odd: of(Parity::Odd, &columns.odd) }
    }
}
