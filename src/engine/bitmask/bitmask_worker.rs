//! Splits a task further, into subtasks that idle threads can steal and a stop need not wait for.

use super::bitmask_plan::BitmaskPlan;
use super::state::State;
use super::{recursive, sampling};
use crate::board::piece::{Piece, Rules};
use crate::engine::by_rows::{self, InVectors, Search};
use crate::engine::parallel;
use crate::engine::resources::Resources;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::Result;
use crate::simd::Simd;

pub struct BitmaskWorker<'a> {
    pub plan: &'a BitmaskPlan,
    /// `None` for recursion.
    pub in_vectors: Option<Search>,
}

pub fn new_worker(plan: &BitmaskPlan, resources: Resources) -> Result<Box<dyn Worker + '_>> {
    let Resources { simd, threads, .. } = resources;
    resources.require((threads * by_rows::BYTES) as u64)?;
    let in_vectors = match simd {
        Simd::None => None,
        _ => Some(simd.dispatch(InVectors { threads })?),
    };
    Ok(Box::new(BitmaskWorker { plan, in_vectors }))
}

impl BitmaskWorker<'_> {
    /// A subtask with this many rows left takes about a millisecond. On a larger board more queens
    /// attack those rows, so it takes more of them.
    fn subtask_rows(&self) -> u32 {
        13 + u32::from(self.in_vectors.is_some()) + self.plan.n.saturating_sub(17) / 3
    }

    /// The ways to fill the remaining rows, on this thread.
    pub fn search(&self, state: State) -> u64 {
        let Some(in_vectors) = self.in_vectors.as_ref().filter(|_| state.rows_left() >= 3) else {
            return recursive::count(state);
        };
        let free: Vec<u32> = (0..state.rows_left()).map(|below| state.safe_below(below)).collect();
        in_vectors(Rules { n: self.plan.n, piece: Piece::Queen, torus: false }, &free)
    }

    fn completions(&self, state: State, share: f64, watch: &Watch) -> Result<u128> {
        watch.check()?;
        if state.rows_left() <= self.subtask_rows() {
            let found = watch.work(Stage::Search, || self.search(state));
            watch.advance(share);
            return Ok(found.into());
        }
        let children: Vec<State> = state.children().collect();
        let share = share / children.len() as f64;
        parallel::sum(children.len(), &|child| self.completions(children[child], share, watch))
    }
}

impl Worker for BitmaskWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let prefix = self.plan.prefix(task);
        Ok(Counted::from(u128::from(prefix.weight) * self.completions(prefix.state, 1.0, watch)?))
    }

    fn sample(&self, task: u64, random: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let start = self.plan.prefix(task).state;
        let (subtask, subtasks) = sampling::descend(start, self.subtask_rows(), random);
        if subtasks > 0.0 {
            self.completions(subtask, 0.0, watch)?;
        }
        Ok(Sample { seconds: watch.cpu().as_secs_f64() * subtasks, count: 0.0 })
    }
}
