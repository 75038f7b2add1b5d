//! Works out a folded plan's tasks by backtracking on the real board, which shares nothing with a count
//! but the plan.

use super::folded_plan::{FoldedPlan, Task};
use super::symmetric::{EVEN_LINES, Orbits, Turn};
use crate::engine::bits::{full, interleave, of_size, twice_if_less};
use crate::engine::parallel;
use crate::engine::parity::plan::Colour;
use crate::engine::resources::Resources;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::Result;

pub struct Auditor<'a>(&'a FoldedPlan);

impl<'a> Auditor<'a> {
    pub fn new(plan: &'a FoldedPlan, resources: Resources) -> Result<Self> {
        let tables = if plan.turn == Turn::Half { 2 * resources.threads as u64 } else { 0 };
        resources.require((8 * tables) << plan.lines())?;
        Ok(Self(plan))
    }

    fn count_task(&self, number: u64, watch: &Watch) -> Result<u128> {
        let plan = self.0;
        let all = full(plan.lines());
        let sum_over = |sets: usize, count: &(dyn Fn(usize) -> Result<u128> + Sync)| {
            parallel::sum(sets, &|set| {
                let found = watch.work(Stage::Search, || count(set));
                watch.advance(1.0 / sets as f64);
                found
            })
        };
        match plan.task(number) {
            Task::HalfOfEven { rows } => sum_over(rows.len(), &|set| {
                let weight = |columns: u32| plan.even_weight(rows[set], columns);
                self.half_turn(rows[set], [all, all], &weight, watch)
            }),
            Task::HalfOfOdd { even_rows, odd_rows, even_columns } => {
                let odd_lines = all & !EVEN_LINES as u32;
                let dark_columns = interleave(even_columns, 0);
                let allowed = [dark_columns | odd_lines, all ^ dark_columns];
                sum_over(even_rows.len() * odd_rows.len(), &|set| {
                    let even = even_rows[set / odd_rows.len()];
                    let rows = interleave(even, odd_rows[set % odd_rows.len()]);
                    self.half_turn(rows, allowed, &|_| twice_if_less(even_columns, even), watch)
                })
            }
            Task::Quarter { mixed } => sum_over(1, &|_| self.quarter_turn(mixed, watch)),
        }
    }

    /// Counts each colour's placements by their columns, within the `allowed` ones, and multiplies them.
    fn half_turn(
        &self,
        dark_rows: u32,
        allowed: [u32; 2],
        weight: &dyn Fn(u32) -> u32,
        watch: &Watch,
    ) -> Result<u128> {
        let plan = self.0;
        let all = full(plan.lines());
        let table = |colour: Colour, rows: u32| -> Result<Vec<u64>> {
            let rows = Orbits::squares_of_a_colour(plan.n, colour, rows, allowed[colour as usize]);
            let mut table = vec![0; all as usize + 1];
            Orbits::new(plan.n, Turn::Half).visit(&rows, watch.cancel(), &mut |open_columns| {
                table[(!open_columns & u64::from(all)) as usize] += 1;
            })?;
            Ok(table)
        };
        let dark = table(Colour::Dark, dark_rows)?;
        let light = table(Colour::Light, dark_rows ^ all)?;
        let solutions = |columns: u32| {
            let product =
                u128::from(dark[columns as usize]) * u128::from(light[(columns ^ all) as usize]);
            u128::from(weight(columns)) * product
        };
        Ok(of_size(plan.lines(), dark_rows.count_ones()).map(solutions).sum())
    }

    /// An orbit's mirror image takes the same lines and diagonals, so this keeps to the orbits that have a
    /// queen in the top left quarter, above the long diagonal.
    fn quarter_turn(&self, mixed: u32, watch: &Watch) -> Result<u128> {
        let plan = self.0;
        let mixed = u64::from(interleave(mixed, 0));
        let squares = |row: u32| {
            let partners = match (row % 2, mixed >> row & 1) {
                (0, 1) => !EVEN_LINES,
                (0, _) => EVEN_LINES & !mixed,
                _ => !EVEN_LINES | mixed,
            };
            (row, partners & u64::from(full(plan.lines())))
        };
        let rows: Vec<(u32, u64)> = (0..plan.lines()).map(squares).collect();
        let mut found = 0_u128;
        Orbits::new(plan.n, Turn::Quarter).visit(&rows, watch.cancel(), &mut |_| found += 1)?;
        Ok(found << (plan.lines() / 2))
    }
}

impl Worker for Auditor<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        self.count_task(task, watch).map(Counted::from)
    }
}
