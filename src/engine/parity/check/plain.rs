//! The plain method: backtracking, a square at a time. It is the oracle for tests, the self-check
//! and spot checks. It shares nothing with the other methods, and uses neither walks nor the spread bound.

use super::super::plan::sets::{EVEN_LINES, split};
use super::super::plan::{ByParity, Colour, Cut, ParityPlan, Task, Unit};
use super::balance;
use crate::engine::bits::{full, interleave, members};
use crate::engine::parallel;
use crate::engine::resources::Resources;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::Result;

/// The bytes of a cell while a unit is worked out.
const CELL_BYTES: u64 = 8;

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
    let all = full(task.layer.n);
    // The columns that the dark queens may take, and the light ones.
    let with_even_half =
        |&even: &u32| [interleave(even, 0) | all & !EVEN_LINES, all ^ interleave(even, 0)];
    let allowed: Vec<[u32; 2]> = match task.cut {
        Cut::ByColumns(_, evens) => evens.iter().map(with_even_half).collect(),
        _ => vec![[all; 2]],
    };
    let units = task.units();
    let one = |number: usize| {
        let add = |sum: Counted, &allowed: &[u32; 2]| {
            sum.plus(count_unit(task, units[number], allowed, watch)?)
        };
        let counted =
            watch.work(Stage::Search, || allowed.iter().try_fold(Counted::BALANCED_ZERO, add))?;
        watch.advance(1.0 / units.len() as f64);
        Ok(counted)
    };
    parallel::map(units.len(), one)?.into_iter().try_fold(Counted::BALANCED_ZERO, Counted::plus)
}

/// Counts the dark placements by their columns. Each light one then adds those of its complement.
fn count_unit(task: &Task, unit: Unit, allowed: [u32; 2], watch: &Watch) -> Result<Counted> {
    let Task { cut, layer, .. } = *task;
    let n = layer.n;
    let unit = Unit { mirrored: false, ..unit };
    let mut cells: foldhash::HashMap<u32, [u32; 2]> = Default::default();
    placements(unit.classes(n, Colour::Dark), allowed[0], watch, &mut |columns| {
        cells.entry(columns).or_default()[0] += 1;
    })?;
    placements(unit.classes(n, Colour::Light), allowed[1], watch, &mut |columns| {
        cells.entry(columns ^ full(n)).and_modify(|cell| cell[1] += 1);
    })?;
    let (major, minor) = unit.keys(cut);
    cells.into_iter().try_fold(Counted::BALANCED_ZERO, |sum, (columns, [dark, light])| {
        let columns = split(columns);
        let weight =
            unit.weight * cut.row_weight(major, columns.even) * cut.column_weight(n, columns);
        let count = u128::from(weight) * u128::from(dark) * u128::from(light);
        let of_columns =
            balance::minor_key(cut, columns).filter(|_| major == cut.top_key(columns.even));
        sum.plus(Counted::balanced(
            count,
            of_columns.map_or(0, |theirs| balance::factor(major, minor, theirs)),
        ))
    })
}

/// Counts whole tasks by the plain method.
pub struct PlainWorker<'a>(&'a ParityPlan);

impl<'a> PlainWorker<'a> {
    pub fn new(plan: &'a ParityPlan, resources: Resources) -> Result<Self> {
        // A hash table is at worst under half full, and has its old self beside it as it grows.
        let cells = plan.layers().into_iter().map(|layer| layer.cells()).max().unwrap_or(0);
        resources.require(resources.threads as u64 * cells * 4 * (CELL_BYTES + 5))?;
        Ok(Self(plan))
    }
}

impl Worker for PlainWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        count(&self.0.task(task), watch)
    }
}
