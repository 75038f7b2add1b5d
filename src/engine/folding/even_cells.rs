//! The half turn of an even board, which has one class of orbits.

use super::folded_plan::FoldedPlan;
use super::half_turn::plain_cell;
use crate::engine::bits::{full, of_size};
use crate::engine::colours::{Class, Kernel, Tables, Tools, check_cell};
use crate::engine::parity::plan::Colour;
use crate::engine::watch::Watch;
use crate::error::Result;

/// The cells of a task of an even board. Nothing is listed, and both colours have the same class.
pub struct EvenCells<'a> {
    plan: &'a FoldedPlan,
    class: &'a Class,
    /// Those of the dark orbits, and those of the light ones.
    rows: [Vec<u32>; 2],
    columns: [Vec<u32>; 2],
}

impl<'a> EvenCells<'a> {
    pub fn new(plan: &'a FoldedPlan, class: &'a Class, rows: Vec<u32>) -> Self {
        let counts = |&columns: &u32| plan.even_weight(rows[rows.len() - 1], columns) > 0;
        let columns = of_size(plan.lines(), rows[0].count_ones()).filter(counts).collect();
        let with_complements = |sets: Vec<u32>| {
            let complements = sets.iter().map(|set| set ^ full(plan.lines())).collect();
            [sets, complements]
        };
        Self { plan, class, rows: with_complements(rows), columns: with_complements(columns) }
    }

    pub fn tables(&self, colour: Colour) -> Tables<'_> {
        let (rows, columns) = (&self.rows[colour as usize], &self.columns[colour as usize]);
        let (listed, searched) = (self.class, self.class);
        Tables { listed, listed_rows: &[0], listed_columns: 0, searched, rows, columns }
    }

    /// It checks both factors of one product by plain backtracking.
    pub fn count(&self, Tools { kernel, held }: &mut Tools, watch: &Watch) -> Result<u128> {
        let [rows, columns] = [&self.rows[0], &self.columns[0]];
        held.clear();
        held.reserve_exact(rows.len() * columns.len());
        held.resize(rows.len() * columns.len(), 0);
        // Only an audit's cells come in parts. One that passed 32 bits would have ended the count with an error.
        self.fill(Colour::Dark, &mut **kernel, watch, &mut |table, cell, dark| {
            held[table * columns.len() + cell] += dark;
        })?;
        let spot = [rows.len(), columns.len()].map(|length| fastrand::usize(..length));
        let (mut sum, mut at_spot) = (0, 0);
        self.fill(Colour::Light, &mut **kernel, watch, &mut |table, cell, light| {
            let weight = self.plan.even_weight(rows[table], columns[cell]);
            let dark = held[table * columns.len() + cell];
            sum += u128::from(weight) * u128::from(u64::from(dark) * u64::from(light));
            at_spot += if [table, cell] == spot { light } else { 0 };
        })?;
        let found = [held[spot[0] * columns.len() + spot[1]], at_spot];
        for (colour, found) in Colour::BOTH.into_iter().zip(found) {
            let lines =
                [self.rows[colour as usize][spot[0]], self.columns[colour as usize][spot[1]]];
            check_cell(found.into(), plain_cell(self.plan.n, colour, lines, watch)?)?;
        }
        Ok(sum)
    }

    /// Gives `take` the places of a cell's rows and columns, and a part of that cell.
    fn fill(
        &self,
        colour: Colour,
        kernel: &mut dyn Kernel,
        watch: &Watch,
        take: &mut impl FnMut(usize, usize, u32),
    ) -> Result<()> {
        let all = self.tables(colour);
        kernel.fill(&all, watch.cancel(), &mut |[_, table, _], run, share| {
            run.iter().enumerate().for_each(|(cell, &value)| take(table, cell, value));
            watch.advance(run.len() as f64 * share / (2 * all.cells()) as f64);
        })
    }
}
