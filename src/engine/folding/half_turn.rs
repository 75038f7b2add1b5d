//! The half turn. An orbit has one colour, so the colours are counted apart by stars, and multiplied.

use super::folded_plan::FoldedPlan;
use crate::engine::bits::{full, members, of_size, twice_if_less};
use crate::engine::cancel::Cancel;
use crate::engine::tables::batch::{Batch, SlotContent};
use crate::engine::tables::stars::{
    Cores, Geometry, Kernels, Lattice, MAX_LINES, StarFiller, State,
};
use crate::error::Result;

/// What the counters of one core may hold.
pub const COUNTER_BYTES: usize = 128 << 20;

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

    /// Each placement on these rows and columns. A mirror pairs them up, so the first orbit has one sign.
    fn list(self, rows: u32, columns: u32) -> Vec<State> {
        let is_dark = (self.first_row - self.first_column) % 2 == 0;
        let start = [if is_dark { ALL_BUT_ZERO } else { u32::MAX }; 2];
        let mut list = Vec::new();
        self.extend(rows, columns, start, columns, &mut list);
        list
    }

    fn extend(self, rows: u32, open: u32, state: State, choices: u32, list: &mut Vec<State>) {
        let Some(row) = rows.checked_ilog2() else {
            return list.push(state);
        };
        for column in members(choices) {
            let [first, second] = self.diagonals(row, column);
            if state[0] >> first & state[1] >> second & 1 == 1 {
                let open = open ^ 1 << (column % 16);
                let state = [state[0] ^ 1 << first, state[1] ^ 1 << second];
                self.extend(rows ^ 1 << row, open, state, open | open << 16, list);
            }
        }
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

/// One thread's work on a task.
pub struct HalfTurn<'a> {
    pub plan: &'a FoldedPlan,
    pub kernels: &'a dyn Kernels,
    pub filler: &'a mut StarFiller,
    pub cancel: &'a Cancel,
}

impl HalfTurn<'_> {
    pub fn on_an_even_board(&mut self, rows: &[u32]) -> Result<u128> {
        let plan = self.plan;
        let lines = plan.lines();
        let board = EvenBoard { lines: lines.max(1) };
        let counts = |&columns: &u32| plan.even_weight(rows[rows.len() - 1], columns) > 0;
        let columns: Vec<u32> = of_size(lines, rows[0].count_ones()).filter(counts).collect();
        let start = [vec![[ALL_BUT_ZERO, u32::MAX]]];

        let mut dark = vec![0; rows.len() * columns.len()];
        self.fill(&board, rows, &columns, &start, &mut |_, table, cells| {
            dark[table * columns.len()..][..columns.len()].copy_from_slice(cells);
        })?;
        let mut sum = 0;
        let light_rows = complements(rows, lines);
        self.fill(
            &board,
            &light_rows,
            &complements(&columns, lines),
            &start,
            &mut |_, table, light| {
                for ((&dark, &light), &columns) in
                    dark[table * columns.len()..].iter().zip(light).zip(&columns)
                {
                    let weight = plan.even_weight(rows[table], columns);
                    sum += u128::from(weight) * u128::from(u64::from(dark) * u64::from(light));
                }
            },
        )?;
        Ok(sum)
    }

    /// Each colour's orbits on the even columns are listed, and those on the odd columns are added by stars.
    pub fn on_an_odd_board(
        &mut self,
        even_rows: &[u32],
        odd_rows: &[u32],
        even_columns: u32,
    ) -> Result<u128> {
        let board = |rows: u32, columns: u32| OddBoard::new(self.plan.lines(), rows, columns);
        let [dark_listed, dark_added, light_listed, light_added] =
            [board(0, 0), board(1, 1), board(1, 0), board(0, 1)];
        let [even, odd] = self.plan.widths();
        let odd_columns: Vec<u32> = of_size(odd, odd_rows[0].count_ones()).collect();
        let cells = odd_columns.len();
        let place = |even: usize, odd: usize| (even * odd_rows.len() + odd) * cells;

        let mut dark = vec![0; even_rows.len() * odd_rows.len() * cells];
        let lists = self.lists(dark_listed, even_rows, even_columns)?;
        self.fill(&dark_added, odd_rows, &odd_columns, &lists, &mut |even, odd, found| {
            dark[place(even, odd)..][..cells].copy_from_slice(found);
        })?;

        let mut sum = 0;
        let light_columns = even_columns ^ full(even);
        let lists = self.lists(light_listed, &complements(odd_rows, odd), light_columns)?;
        let rows = complements(even_rows, even);
        self.fill(
            &light_added,
            &rows,
            &complements(&odd_columns, odd),
            &lists,
            &mut |odd, even, light| {
                let product =
                    |(&dark, &light): (&u32, &u32)| u128::from(u64::from(dark) * u64::from(light));
                let products: u128 = dark[place(even, odd)..].iter().zip(light).map(product).sum();
                sum += u128::from(twice_if_less(even_columns, even_rows[even])) * products;
            },
        )?;
        let mirrors = u32::from(even_columns != 0) + u32::from(light_columns != 0);
        Ok(sum << mirrors)
    }

    fn lists(&self, board: OddBoard, rows: &[u32], columns: u32) -> Result<Vec<Vec<State>>> {
        rows.iter().map(|&rows| self.cancel.check().map(|()| board.list(rows, columns))).collect()
    }

    /// Gives `take` the cells of each list and each set of rows, with the places of both.
    fn fill(
        &mut self,
        board: &dyn Geometry,
        rows: &[u32],
        columns: &[u32],
        lists: &[Vec<State>],
        take: &mut dyn FnMut(usize, usize, &[u32]),
    ) -> Result<()> {
        // The outer rows have the rarest values.
        let free: [f64; MAX_LINES] = std::array::from_fn(|row| 1.0 / (row + 8) as f64);
        let most_tables = COUNTER_BYTES / (4 * self.kernels.lanes() * columns.len());
        let cores = Cores::new(rows, &free, most_tables, board);
        let lattice = Lattice::new(columns, board);
        // A last set has about as many states as a list.
        let states = lists.iter().map(Vec::len).sum::<usize>() / lists.len();
        let slots = self.kernels.slots_for(states as f64);
        let mut cells = Vec::new();
        for (first, lists) in (0..).step_by(slots).zip(lists.chunks(slots)) {
            let take = &mut |batch: &Batch| {
                for SlotContent { slot, table, list } in batch.contents() {
                    cells.clear();
                    cells.extend(batch.of_slot(slot));
                    take(first + list, table, &cells);
                }
            };
            self.filler.fill(
                self.kernels,
                cores.piece(0..cores.len()),
                &lattice,
                lists,
                self.cancel,
                take,
            )?;
        }
        Ok(())
    }
}

fn complements(sets: &[u32], width: u32) -> Vec<u32> {
    sets.iter().map(|set| set ^ full(width)).collect()
}
