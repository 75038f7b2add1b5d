//! The half turn. An orbit has one colour, so the colours are counted apart, and multiplied.

use super::folded_plan::FoldedPlan;
use super::symmetric::{Orbits, Turn};
use crate::engine::bits::{full, of_size, twice_if_less};
use crate::engine::colours::{Class, TaskCells, WeightedHalf};
use crate::engine::parity::plan::Colour;
use crate::engine::tables::stars::Geometry;
use crate::engine::watch::Watch;
use crate::error::Result;

/// The value 0 is the two long diagonals, along which an orbit would attack itself.
const ALL_BUT_ZERO: u32 = !1;

/// On an even board an orbit has an even value and an odd one. Its colour says which of them is for which
/// direction, so a colour's orbits just need values that all differ.
struct EvenBoard {
    lines: u32,
}

impl EvenBoard {
    fn values(&self, first: u32, second: u32) -> [u32; 2] {
        [(2 * self.lines - 1).saturating_sub(first + second), first.abs_diff(second)]
    }
}

impl Geometry for EvenBoard {
    fn diagonals(&self, row: u32, column: u32) -> [u32; 2] {
        let mut values = self.values(row, column);
        values.sort_by_key(|value| value % 2);
        values.map(|value| value / 2)
    }

    fn row_distances(&self, first: u32, second: u32) -> u64 {
        self.values(first, second).iter().map(|value| 1 << value).sum()
    }

    fn column_distances(&self, first: u32, second: u32) -> u64 {
        self.row_distances(first, second)
    }
}

/// On an odd board both values have the orbit's colour, and its *sign* says which is for which direction.
/// This is one half of the rows with one half of the columns.
#[derive(Clone, Copy)]
struct OddBoard {
    /// How far the first row and the first column of those halves are from the middle.
    first_row: i32,
    first_column: i32,
}

impl OddBoard {
    fn new(lines: u32, row_parity: u32, column_parity: u32) -> Self {
        Self {
            first_row: lines as i32 - row_parity as i32,
            first_column: lines as i32 - column_parity as i32,
        }
    }

    fn row(self, row: u32) -> i32 {
        self.first_row - 2 * row as i32
    }

    fn column(self, column: u32) -> i32 {
        let distance = self.first_column - 2 * (column % 16) as i32;
        if column < 16 { distance } else { -distance }
    }
}

/// Half of the sum of two distances from the middle, and half of their difference.
fn halved_values(first: i32, second: i32) -> [u32; 2] {
    [first + second, first - second].map(|value| value.unsigned_abs() / 2 % 32)
}

fn as_distances([sum, difference]: [u32; 2]) -> u64 {
    1 << (32 + sum) | 1 << difference
}

impl Geometry for OddBoard {
    fn has_two_signs(&self) -> bool {
        true
    }

    fn diagonals(&self, row: u32, column: u32) -> [u32; 2] {
        halved_values(self.row(row), self.column(column))
    }

    fn row_distances(&self, first: u32, second: u32) -> u64 {
        as_distances(halved_values(self.row(first), self.row(second)))
    }

    fn column_distances(&self, first: u32, second: u32) -> u64 {
        as_distances(halved_values(self.column(first), self.column(second)))
    }
}

/// By the parity of the rows, and then of the columns. An even board has only one class, which is in every place.
pub fn classes(plan: &FoldedPlan) -> [[Class; 2]; 2] {
    let lines = plan.lines();
    let class = |rows: u32, columns: u32| match plan.n % 2 {
        0 => Class::new(EvenBoard { lines: lines.max(1) }, [ALL_BUT_ZERO, u32::MAX]),
        _ if rows == columns => Class::new(OddBoard::new(lines, rows, columns), [ALL_BUT_ZERO; 2]),
        _ => Class::new(OddBoard::new(lines, rows, columns), [u32::MAX; 2]),
    };
    [0, 1].map(|rows| [0, 1].map(|columns| class(rows, columns)))
}

/// One colour's placements on some lines of the real board.
pub fn plain_cell(
    n: u32,
    colour: Colour,
    [rows, columns]: [u32; 2],
    watch: &Watch,
) -> Result<u128> {
    let mut found = 0;
    let squares = Orbits::squares_of_a_colour(n, colour, rows, columns);
    Orbits::new(n, Turn::Half).visit(&squares, watch.cancel(), &mut |_| found += 1)?;
    Ok(found)
}

/// The cells of a task of an odd board.
pub fn odd_cells(plan: &FoldedPlan, rows: [&[u32]; 2], even_columns: u32) -> TaskCells {
    let [even, odd] = plan.widths();
    let weighted = |sets: &[u32], weight: &dyn Fn(u32) -> u32| {
        Vec::from_iter(sets.iter().map(|&lines| WeightedHalf { lines, weight: weight(lines) }))
    };
    TaskCells {
        even_rows: weighted(rows[0], &|rows| twice_if_less(even_columns, rows)),
        odd_rows: weighted(rows[1], &|_| 2),
        even_columns,
        odd_columns: weighted(&Vec::from_iter(of_size(odd, rows[1][0].count_ones())), &|_| 1),
        open: [even, odd, even, odd].map(full),
    }
}
