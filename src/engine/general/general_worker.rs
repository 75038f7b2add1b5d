//! Counts a board's tasks by the search that suits it, in pieces that idle threads can steal.

use rayon::prelude::*;

use super::by_rows::{Level, by_recursion, in_vectors};
use super::general_plan::GeneralPlan;
use super::rows::{MAX_WIDTH_BY_ROWS, Moves};
use super::tight::Tight;
use crate::board::piece::{Piece, Rules};
use crate::board::position::{Position, lines};
use crate::engine::resources::Resources;
use crate::engine::spares::Spares;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{self, Counted, Worker};
use crate::error::Result;
use crate::simd::{Backend, OnBackend, Simd};

/// Under this share of free squares, a board is tight.
const OPEN_SHARE: f64 = 0.45;

/// So many rows of a board take milliseconds at most.
const PIECE_ROWS: u32 = 13;

pub struct GeneralWorker<'a, B> {
    plan: &'a GeneralPlan,
    /// `None` for recursion.
    backend: Option<B>,
    is_tight: bool,
    levels: Spares<Vec<Level>>,
}

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub plan: &'a GeneralPlan,
    pub threads: usize,
    pub in_vectors: bool,
    pub is_tight: bool,
}

pub fn new_worker(plan: &GeneralPlan, resources: Resources) -> Result<Box<dyn Worker + '_>> {
    resources.require((resources.threads * 32 * size_of::<Level>()) as u64)?;
    // A row with one square is as good as filled, and takes a column with it.
    let (start, in_vectors) = (&plan.start, resources.simd != Simd::None);
    let choices = || {
        lines(start.open_rows)
            .map(|row| start.free[row as usize].count_ones())
            .filter(|&squares| squares > 1)
    };
    let share = f64::from(choices().sum::<u32>()) / (choices().count() as f64).powi(2);
    let is_tight = !(3..=MAX_WIDTH_BY_ROWS).contains(&start.rules.n) || share < OPEN_SHARE;
    resources.simd.dispatch(Setup { plan, threads: resources.threads, in_vectors, is_tight })
}

impl<'a> OnBackend for Setup<'a> {
    type Output = Box<dyn Worker + 'a>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let Self { plan, threads, in_vectors, is_tight } = self;
        Box::new(GeneralWorker {
            plan,
            backend: in_vectors.then_some(backend),
            is_tight,
            levels: Spares::new(threads),
        })
    }
}

impl<B: Backend> Worker for GeneralWorker<'_, B> {
    fn count(&self, batch: &[u64], watch: &Watch) -> Result<Vec<Counted>> {
        worker::each(batch, |task| {
            let (position, weight) = self.plan.task(task);
            let found = if self.is_tight {
                count_tight(&position, watch)
            } else {
                self.in_pieces(&position, 1.0, watch)
            };
            Ok(u128::from(weight) * found?)
        })
    }
}

fn count_tight(position: &Position, watch: &Watch) -> Result<u128> {
    watch.work(Stage::Search, || Tight::new(position.rules).count(position, watch.cancel()))
}

impl<B: Backend> GeneralWorker<'_, B> {
    fn in_pieces(&self, position: &Position, share: f64, watch: &Watch) -> Result<u128> {
        watch.check()?;
        let (rules, Some(first)) = (position.rules, lines(position.open_rows).next()) else {
            return Ok(1);
        };
        let rows = &position.free[first as usize..=position.open_rows.ilog2() as usize];
        // The kernels do not see a knight's move from the last rows round to the first.
        let wraps =
            rules.torus && rules.piece == Piece::Superqueen && rows.len() + 2 > rules.n as usize;
        if wraps || position.open_rows.count_ones() > PIECE_ROWS + rules.n.saturating_sub(14) / 3 {
            let children: Vec<Position> = position.children(first).collect();
            let share = share / children.len() as f64;
            return children
                .par_iter()
                .with_max_len(1)
                .map(|child| self.in_pieces(child, share, watch))
                .sum();
        }
        let free: Vec<u32> = rows.iter().map(|&row| row as u32).collect();
        let found = watch.work(Stage::Search, || match (rules.piece, rules.torus) {
            (Piece::Queen, false) => self.by_rows::<false, false, false>(rules, &free),
            (Piece::Queen, true) => self.by_rows::<false, false, true>(rules, &free),
            (Piece::Superqueen, false) => self.by_rows::<false, true, false>(rules, &free),
            (Piece::Superqueen, true) => self.by_rows::<false, true, true>(rules, &free),
            (Piece::Semiqueen, false) => self.by_rows::<true, false, false>(rules, &free),
            (Piece::Semiqueen, true) => self.by_rows::<true, false, true>(rules, &free),
        });
        watch.advance(share);
        Ok(found.into())
    }

    fn by_rows<const SEMI: bool, const KNIGHT: bool, const TORUS: bool>(
        &self,
        rules: Rules,
        free: &[u32],
    ) -> u64 {
        let moves =
            Moves::<_, SEMI, KNIGHT, TORUS> { n: rules.n, all_columns: rules.all_columns() as u32 };
        match self.backend.filter(|_| free.len() > 1) {
            Some(backend) => {
                self.levels.with(Vec::new, |levels| in_vectors(backend, moves, free, levels))
            }
            None => by_recursion(moves, [0; 4], free[0], free),
        }
    }
}

/// Counts by the search for tight boards, with rows and columns swapped.
pub struct Auditor<'a>(pub &'a GeneralPlan);

impl Worker for Auditor<'_> {
    fn count(&self, batch: &[u64], watch: &Watch) -> Result<Vec<Counted>> {
        worker::each(batch, |task| {
            let (position, weight) = self.0.task(task);
            Ok(u128::from(weight) * count_tight(&position.transposed(), watch)?)
        })
    }
}
