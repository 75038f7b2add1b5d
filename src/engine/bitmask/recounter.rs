//! The search for audits. It shares no code with the two that count: it goes up from the last
//! row, and numbers the diagonals instead of shifting them.

use super::bitmask_plan::BitmaskPlan;
use crate::engine::parallel;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::Result;

const SERIAL_ROWS: u32 = 12;

#[derive(Clone, Copy)]
struct Lines {
    n: u32,
    columns: u64,
    falling: u64,
    rising: u64,
}

pub struct Recounter<'a>(pub &'a BitmaskPlan);

impl Worker for Recounter<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let prefix = self.0.prefix(task);
        Ok(Counted::from(
            u128::from(prefix.weight) * completions(self.0.n, prefix.columns(), watch)?,
        ))
    }
}

/// The solutions that start with these columns.
fn completions(n: u32, first_columns: &[u8], watch: &Watch) -> Result<u128> {
    let empty = Lines { n, columns: !0 << n, falling: 0, rising: 0 };
    let lines =
        (0..).zip(first_columns).fold(empty, |lines, (row, &column)| lines.with(row, 1 << column));
    let first_row = first_columns.len() as u32;
    lines.count_shared(first_row, n, 1.0, watch)
}

impl Lines {
    fn with(self, row: u32, queen: u64) -> Self {
        Self {
            n: self.n,
            columns: self.columns | queen,
            falling: self.falling | queen << (self.n - row),
            rising: self.rising | queen << row,
        }
    }

    fn placements(self, row: u32) -> impl Iterator<Item = Self> {
        let mut taken = self.columns | self.falling >> (self.n - row) | self.rising >> row;
        std::iter::from_fn(move || {
            let queen = taken.checked_add(1)? & !taken;
            taken |= queen;
            Some(self.with(row, queen))
        })
    }

    /// Fills the rows from `first` to before `end`.
    fn count_shared(self, first: u32, end: u32, share: f64, watch: &Watch) -> Result<u128> {
        watch.check()?;
        if end - first <= SERIAL_ROWS {
            watch.advance(share);
            return Ok(watch.work(Stage::Search, || self.count(first, end)).into());
        }
        let boards: Vec<Self> = self.placements(end - 1).collect();
        let share = share / boards.len() as f64;
        parallel::sum(boards.len(), &|next| boards[next].count_shared(first, end - 1, share, watch))
    }

    fn count(self, first: u32, end: u32) -> u64 {
        match end == first {
            true => 1,
            false => self.placements(end - 1).map(|lines| lines.count(first, end - 1)).sum(),
        }
    }
}
