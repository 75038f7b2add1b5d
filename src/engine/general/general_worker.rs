//! Counts a board's tasks by the search that suits it, in subtasks that idle threads can steal.

use super::general_plan::GeneralPlan;
use super::tight::Tight;
use crate::board::position::{Position, lines};
use crate::engine::by_rows::{self, InVectors, Search};
use crate::engine::parallel;
use crate::engine::resources::Resources;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::Result;
use crate::simd::Simd;

/// Under this share of free squares, a board is tight.
const OPEN_SHARE: f64 = 0.45;

pub struct GeneralWorker<'a> {
    pub plan: &'a GeneralPlan,
    /// `None` for the search of tight boards.
    pub by_rows: Option<Search>,
}

pub fn new_worker(plan: &GeneralPlan, resources: Resources) -> Result<Box<dyn Worker + '_>> {
    let Resources { simd, threads, .. } = resources;
    resources.require((threads * by_rows::BYTES) as u64)?;
    let by_rows: Option<Search> = match simd {
        _ if is_tight(&plan.start) => None,
        Simd::None => Some(Box::new(by_rows::by_recursion)),
        _ => Some(simd.dispatch(InVectors { threads })?),
    };
    Ok(Box::new(GeneralWorker { plan, by_rows }))
}

fn is_tight(start: &Position) -> bool {
    // A row with one square is as good as filled, and takes a column with it.
    let choices: Vec<u32> = lines(start.open_rows)
        .map(|row| start.free[row as usize].count_ones())
        .filter(|&squares| squares > 1)
        .collect();
    let share = f64::from(choices.iter().sum::<u32>()) / (choices.len() as f64).powi(2);
    !(3..=by_rows::MAX_WIDTH).contains(&start.rules.n) || share < OPEN_SHARE
}

impl GeneralWorker<'_> {
    fn completions(&self, position: &Position, watch: &Watch) -> Result<u128> {
        match &self.by_rows {
            Some(search) => count_in_subtasks(search, position, 1.0, watch),
            None => count_tight(position, watch),
        }
    }
}

impl Worker for GeneralWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let (position, weight) = self.plan.task(task);
        Ok(Counted::from(u128::from(weight) * self.completions(&position, watch)?))
    }

    /// Goes down a random path, on which a position stands for as many as the product of the choices.
    fn sample(&self, task: u64, random: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let (mut position, weight) = self.plan.task(task);
        let mut stands_for = 1.0;
        while position.open_rows.count_ones() > subtask_rows(position.rules.n) {
            let row = match self.by_rows {
                Some(_) => position.open_rows.trailing_zeros(),
                None => position.tightest_row().expect("a row is open"),
            };
            let columns: Vec<u32> = lines(position.free[row as usize]).collect();
            let Some(&column) = random.choice(&columns) else {
                return Ok(Sample::default());
            };
            position = position.with(row, column);
            stands_for *= columns.len() as f64;
        }
        let count = f64::from(weight) * stands_for * self.completions(&position, watch)? as f64;
        Ok(Sample { seconds: stands_for * watch.cpu().as_secs_f64(), count })
    }
}

/// So many rows of a board take milliseconds at most.
fn subtask_rows(n: u32) -> u32 {
    13 + n.saturating_sub(14) / 3
}

fn count_tight(position: &Position, watch: &Watch) -> Result<u128> {
    watch.work(Stage::Search, || Tight::new(position.rules).count(position, watch.cancel()))
}

fn count_in_subtasks(
    search: &Search,
    position: &Position,
    share: f64,
    watch: &Watch,
) -> Result<u128> {
    watch.check()?;
    let Some(first) = lines(position.open_rows).next() else {
        return Ok(1);
    };
    let rules = position.rules;
    let rows = &position.free[first as usize..=position.open_rows.ilog2() as usize];
    // The search does not see a jump from the last rows round to the first.
    let wraps = rules.torus && rules.piece.jumps().is_some() && rows.len() + 2 > rules.n as usize;
    if wraps || position.open_rows.count_ones() > subtask_rows(rules.n) {
        let children: Vec<Position> = position.children(first).collect();
        let share = share / children.len() as f64;
        let count = |child: usize| count_in_subtasks(search, &children[child], share, watch);
        return parallel::sum(children.len(), &count);
    }
    let free: Vec<u32> = rows.iter().map(|&row| row as u32).collect();
    let found = watch.work(Stage::Search, || search(rules, &free));
    watch.advance(share);
    Ok(found.into())
}

/// Counts by the search for tight boards, with rows and columns swapped.
pub struct Auditor<'a>(pub &'a GeneralPlan);

impl Worker for Auditor<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let (position, weight) = self.0.task(task);
        Ok(Counted::from(u128::from(weight) * count_tight(&position.transposed(), watch)?))
    }
}
