//! Counts a task by the search that suits its board, in subtasks that idle threads can steal and that a
//! stop need not wait for.

use super::any_piece::{self, InVectors, Search};
use super::masks::Masks;
use super::recursive;
use super::tight::Tight;
use crate::board::piece::{Piece, Rules};
use crate::board::position::{Position, lines};
use crate::engine::parallel;
use crate::engine::resources::Resources;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::Result;
use crate::simd::Simd;

/// Under this share of free squares, a board is tight.
const OPEN_SHARE: f64 = 0.45;

pub struct RowsWorker<F> {
    /// Gives the position that a task starts from, and how many such positions it stands for.
    pub(super) task: F,
    pub(super) kernel: Kernel,
}

pub(super) enum Kernel {
    AnyPiece(Search),
    /// With no vectors, this takes a quarter less time, but it is only for the ordinary board.
    Recursive,
    Tight,
}

impl<F> RowsWorker<F> {
    /// For tasks on the board `start`, or else on the ordinary board of `n`.
    pub fn new(n: u32, start: Option<Position>, task: F, resources: Resources) -> Result<Self> {
        let Resources { simd, threads, .. } = resources;
        resources.require((threads * any_piece::BYTES) as u64)?;
        let ordinary = Position::empty(Rules { n, piece: Piece::Queen, torus: false });
        let kernel = match simd {
            _ if is_tight(&start.unwrap_or(ordinary)) => Kernel::Tight,
            Simd::None if start.is_none() => Kernel::Recursive,
            Simd::None => Kernel::AnyPiece(Box::new(any_piece::by_recursion)),
            _ => Kernel::AnyPiece(simd.dispatch(InVectors { threads })?),
        };
        Ok(Self { task, kernel })
    }
}

pub fn is_tight(start: &Position) -> bool {
    // A row with one square is as good as filled, and takes a column with it.
    let choices: Vec<u32> = lines(start.open_rows)
        .map(|row| start.free[row as usize].count_ones())
        .filter(|&squares| squares > 1)
        .collect();
    let share = f64::from(choices.iter().sum::<u32>()) / (choices.len() as f64).powi(2);
    !(3..=any_piece::MAX_WIDTH).contains(&start.rules.n) || share < OPEN_SHARE
}

impl<F: Fn(u64) -> (Position, u32) + Sync> Worker for RowsWorker<F> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let (position, weight) = (self.task)(task);
        Ok(Counted::from(u128::from(weight) * self.kernel.count(&position, 1.0, watch)?))
    }

    /// Goes down a random path, on which a position stands for as many as the product of the choices.
    fn sample(&self, task: u64, random: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let (mut position, weight) = (self.task)(task);
        let mut stands_for = 1.0;
        while position.open_rows.count_ones() > subtask_rows(position.rules.n) {
            let row = match self.kernel {
                Kernel::Tight => position.tightest_row().expect("a row is open"),
                _ => position.open_rows.trailing_zeros(),
            };
            let columns: Vec<u32> = lines(position.free[row as usize]).collect();
            let Some(&column) = random.choice(&columns) else {
                return Ok(Sample::default());
            };
            position = position.with(row, column);
            stands_for *= columns.len() as f64;
        }
        let count =
            f64::from(weight) * stands_for * self.kernel.count(&position, 1.0, watch)? as f64;
        Ok(Sample { seconds: stands_for * watch.cpu().as_secs_f64(), count })
    }
}

/// So many rows of a board take milliseconds at most.
fn subtask_rows(n: u32) -> u32 {
    13 + n.saturating_sub(14) / 3
}

impl Kernel {
    /// The ways to complete a position, which is this `share` of its task.
    fn count(&self, position: &Position, share: f64, watch: &Watch) -> Result<u128> {
        watch.check()?;
        let rules = position.rules;
        if let Self::Tight = self {
            return watch.work(Stage::Search, || Tight::new(rules).count(position, watch.cancel()));
        }
        let Some(first) = lines(position.open_rows).next() else {
            return Ok(1);
        };
        let (above, rows) =
            position.free[..=position.open_rows.ilog2() as usize].split_at(first as usize);
        // The search does not see a jump from the last rows round to the first.
        let wraps =
            rules.torus && rules.piece.jumps().is_some() && rows.len() + 2 > rules.n as usize;
        if wraps || position.open_rows.count_ones() > subtask_rows(rules.n) {
            let children: Vec<Position> = position.children(first).collect();
            let share = share / children.len() as f64;
            let count = |child: usize| self.count(&children[child], share, watch);
            return parallel::sum(children.len(), &count);
        }
        let words = |rows: &[u64]| Vec::from_iter(rows.iter().map(|&row| row as u32));
        let found = watch.work(Stage::Search, || match self {
            Self::AnyPiece(search) => search(rules, &words(rows)),
            _ => {
                recursive::count(words(above).into_iter().fold(Masks::empty(rules.n), Masks::with))
            }
        });
        watch.advance(share);
        Ok(found.into())
    }
}
