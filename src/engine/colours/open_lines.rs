//! What is left of a board once its forced queens are placed. Checkpoints hang on it.

use std::cmp::Reverse;

use crate::board::piece::Piece;
use crate::board::position::{Position, lines};
use crate::engine::bits::even_half;
use crate::engine::parity::plan::spread;

pub struct OpenLines {
    /// Each row that had one square has its queen.
    pub position: Position,
    /// The even rows, the odd rows, the even columns and the odd columns that have none.
    pub halves: [u32; 4],
    pub is_its_transpose: bool,
    pub is_its_half_turn: bool,
}

impl OpenLines {
    /// For a board up to 30 wide.
    pub fn new(start: Position) -> Self {
        let mut position = start;
        let has_one_square = |position: &Position| {
            lines(position.open_rows).find(|&row| position.free[row as usize].is_power_of_two())
        };
        while let Some(row) = has_one_square(&position) {
            position = position.with(row, position.free[row as usize].ilog2());
        }
        let all = start.rules.all_columns();
        let taken: u64 =
            lines(all ^ position.open_rows).map(|row| position.free[row as usize]).sum();
        let [rows, columns] = [position.open_rows as u32, (all ^ taken) as u32];
        let n = start.rules.n;
        let free = &position.free[..n as usize];
        let turned = free.iter().rev().map(|row| row.reverse_bits() >> (64 - n));
        Self {
            position,
            halves: [rows, rows >> 1, columns, columns >> 1].map(even_half),
            is_its_transpose: position.transposed().free == position.free,
            is_its_half_turn: turned.eq(free.iter().copied()),
        }
    }

    /// For each way to share the lines out between the colours, the sizes of the dark halves. The most even
    /// way is the first.
    pub fn layers(&self) -> Vec<[u32; 4]> {
        let Position { rules, open_rows, free } = self.position;
        if lines(open_rows).any(|row| free[row as usize] == 0) {
            return Vec::new();
        }
        let [even_rows, odd_rows, even_columns, odd_columns] = self.halves.map(u32::count_ones);
        let placed = lines(rules.all_columns() ^ open_rows);
        let placed_dark =
            placed.filter(|&row| (row + free[row as usize].ilog2()).is_multiple_of(2));
        let placed_dark = placed_dark.count() as u32;
        let has_room = |&[even, odd, ..]: &[u32; 4]| {
            let dark = placed_dark + even + odd;
            rules.piece == Piece::Semiqueen || spread::has_room(rules.n, dark.max(rules.n - dark))
        };
        // The light queens of the odd rows take the even columns that the dark ones leave.
        let sizes = |even: u32| {
            let odd = (odd_rows + even).checked_sub(even_columns)?;
            (odd <= odd_columns).then_some([even, odd, even, odd])
        };
        let mut layers: Vec<_> =
            (0..=even_rows.min(even_columns)).filter_map(sizes).filter(has_room).collect();
        layers.sort_by_key(|&layer| Reverse(self.queens(layer).into_iter().min()));
        layers
    }

    /// The dark queens and the light ones that a layer has yet to place.
    pub fn queens(&self, [even, odd, ..]: [u32; 4]) -> [u32; 2] {
        [even + odd, self.position.open_rows.count_ones() - even - odd]
    }
}
