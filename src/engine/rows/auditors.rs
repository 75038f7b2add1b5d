//! The searches for audits, which share no code with those that count.

use super::bitmask_plan::BitmaskPlan;
use super::board_plan::BoardPlan;
use super::tight::Tight;
use crate::engine::parallel;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::Result;

const SERIAL_ROWS: u32 = 12;

/// Counts by the search for tight boards, with rows and columns swapped.
pub struct BoardAuditor<'a>(pub &'a BoardPlan);

impl Worker for BoardAuditor<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let (position, weight) = self.0.task(task);
        let count = || Tight::new(position.rules).count(&position.transposed(), watch.cancel());
        Ok(Counted::from(u128::from(weight) * watch.work(Stage::Search, count)?))
    }
}

/// Goes up from the last row, and numbers the diagonals instead of shifting them.
pub struct BitmaskAuditor<'a>(pub &'a BitmaskPlan);

impl Worker for BitmaskAuditor<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let (n, prefix) = (self.0.n, self.0.prefix(task));
        let mut taken = TakenLines { n, columns: !0 << n, falling: 0, rising: 0 };
        for (row, &column) in (0..).zip(prefix.columns()) {
            taken = taken.with(row, 1 << column);
        }
        let found = taken.count_shared(prefix.columns().len() as u32, n, 1.0, watch)?;
        Ok(Counted::from(u128::from(prefix.weight) * found))
    }
}

#[derive(Clone, Copy)]
struct TakenLines {
    n: u32,
    columns: u64,
    falling: u64,
    rising: u64,
}

impl TakenLines {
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
