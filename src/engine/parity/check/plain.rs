//! The plain method: backtracking, a square at a time. It is the oracle for tests, the self-check
//! and spot checks. It shares nothing with the other methods, and uses neither walks nor the spread bound.

use crate::engine::bits::{full, interleave, members};
use crate::engine::parallel;
use crate::engine::parity::multiply::balance;
use crate::engine::parity::plan::sets::{EVEN_LINES, split};
use crate::engine::parity::plan::{ByParity, Colour, Cut, ParityPlan, Task, Unit};
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::Result;

/// Calls `found` with the columns of each placement of one colour on `classes`, which are its rows
/// by the parity of the columns that they take. It keeps to the `allowed` columns.
pub fn placements(
    classes: ByParity<u32>,
    allowed: u32,
    watch: &Watch,
    found: &mut impl FnMut(u32),
) -> Result<()> {
    let squares = |row: u32| match classes.even >> row & 1 {
        1 => (row, allowed & EVEN_LINES),
        _ => (row, allowed & !EVEN_LINES),
    };
    let mut rows: Vec<(u32, u32)> = members(classes.even | classes.odd).map(squares).collect();
    // The middle rows lose their squares soonest, so they go first.
    let sum = rows.iter().map(|(row, _)| row).sum::<u32>();
    let len = rows.len() as u32;
    rows.sort_by_key(|(row, _)| (row * len).abs_diff(sum));
    place(&rows, 0, 0, 0, watch, found)
}

fn place(
    rows: &[(u32, u32)],
    columns: u32,
    falling: u64,
    rising: u64,
    watch: &Watch,
    found: &mut impl FnMut(u32),
) -> Result<()> {
    let Some((&(row, squares), rest)) = rows.split_first() else {
        found(columns);
        return Ok(());
    };
    if rest.len() >= 8 {
        watch.check()?;
    }
    for column in members(squares & !(columns | (falling >> (32 - row) | rising >> row) as u32)) {
        let falls = 1 << (column + 32 - row);
        let rises = 1 << (column + row);
        place(rest, columns | 1 << column, falling | falls, rising | rises, watch, found)?;
    }
    Ok(())
}

/// A task's count and balance.
pub fn count(task: &Task, watch: &Watch) -> Result<Counted> {
    let units = task.units();
    let of_unit = |number: usize| {
        let add =
            |sum: Counted, &even: &u32| sum.plus(count_half(task, units[number], even, watch)?);
        let mut halves = task.cut.even_halves.iter();
        let counted = watch.work(Stage::Search, || halves.try_fold(Counted::BALANCED_ZERO, add))?;
        watch.advance(1.0 / units.len() as f64);
        Ok(counted)
    };
    parallel::map(units.len(), of_unit)?.into_iter().try_fold(Counted::BALANCED_ZERO, Counted::plus)
}

/// Counts the dark placements with one `even` half by their columns. Each light one then adds those of its
/// complement.
fn count_half(task: &Task, unit: Unit, even: u32, watch: &Watch) -> Result<Counted> {
    let (cut, n) = (task.cut, task.layer.n);
    let [for_dark, for_light] =
        [interleave(even, 0) | full(n) & !EVEN_LINES, full(n) ^ interleave(even, 0)];
    let mut cells: foldhash::HashMap<u32, [u32; 2]> = Default::default();
    placements(unit.classes(n, Colour::Dark), for_dark, watch, &mut |columns| {
        cells.entry(columns).or_default()[0] += 1;
    })?;
    placements(unit.classes(n, Colour::Light), for_light, watch, &mut |columns| {
        cells.entry(columns ^ full(n)).and_modify(|cell| cell[1] += 1);
    })?;
    cells.into_iter().try_fold(Counted::BALANCED_ZERO, |sum, (columns, [dark, light])| {
        sum.plus(weighted(cut, unit, split(columns), u128::from(dark) * u128::from(light)))
    })
}

/// What so many solutions with this unit and these dark columns add to a task.
pub fn weighted(cut: Cut, unit: Unit, columns: ByParity<u32>, solutions: u128) -> Counted {
    let (major, minor) = cut.keys.major_and_minor(unit.halves());
    let weight = unit.weight * cut.row_weight(major, columns.even) * cut.column_weight(columns);
    let of_columns =
        balance::minor_key(cut, columns).filter(|_| major == cut.top_key(columns.even));
    let factor = of_columns.map_or(0, |theirs| balance::factor(major, minor, theirs));
    let count = u128::from(weight) * solutions;
    Counted { count, balance: Some((count as u64).wrapping_mul(factor)) }
}

/// Counts whole tasks by the plain method.
pub struct PlainWorker<'a>(pub &'a ParityPlan);

impl Worker for PlainWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        count(&self.0.task(task), watch)
    }
}
