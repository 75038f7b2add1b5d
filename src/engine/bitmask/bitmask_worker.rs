//! Splits a task further, into pieces that idle threads can steal and a stop need not wait for.

use rayon::prelude::*;

use super::bitmask_plan::BitmaskPlan;
use super::levels::{self, Levels};
use super::state::State;
use super::{recursive, sampling};
use crate::engine::resources::Resources;
use crate::engine::spares::Spares;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{self, Counted, Worker};
use crate::error::Result;
use crate::simd::{Backend, OnBackend, Simd};

/// A piece with this many rows left takes about a millisecond in vectors. On a larger board more
/// queens attack those rows, so it takes more of them.
fn piece_rows(n: u32) -> u32 {
    (14 + n.saturating_sub(17) / 3).min(levels::MAX_ROWS as u32)
}

struct BitmaskWorker<'a, S> {
    plan: &'a BitmaskPlan,
    piece_rows: u32,
    search: S,
}

pub fn new_worker(plan: &BitmaskPlan, resources: Resources) -> Result<Box<dyn Worker + '_>> {
    resources.require((resources.threads * size_of::<Levels>()) as u64)?;
    match resources.simd {
        Simd::None => Ok(Box::new(BitmaskWorker {
            plan,
            piece_rows: piece_rows(plan.n) - 1,
            search: recursive::count,
        })),
        simd => simd.dispatch(InVectors { plan, threads: resources.threads }),
    }
}

pub struct InVectors<'a> {
    pub plan: &'a BitmaskPlan,
    pub threads: usize,
}

impl<'a> OnBackend for InVectors<'a> {
    type Output = Box<dyn Worker + 'a>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let spares: Spares<Box<Levels>> = Spares::new(self.threads);
        let search = move |state: State| match state.rows_left() {
            0..3 => recursive::count(state),
            _ => spares.with(Levels::new, |levels| levels.count(backend, state)),
        };
        Box::new(BitmaskWorker { plan: self.plan, piece_rows: piece_rows(self.plan.n), search })
    }
}

impl<S: Fn(State) -> u64 + Sync> BitmaskWorker<'_, S> {
    fn completions(&self, state: State, share: f64, watch: &Watch) -> Result<u128> {
        watch.check()?;
        if state.rows_left() <= self.piece_rows {
            let found = watch.work(Stage::Search, || (self.search)(state));
            watch.advance(share);
            return Ok(found.into());
        }
        let children: Vec<State> = state.children().collect();
        let share = share / children.len() as f64;
        children
            .into_par_iter()
            .with_max_len(1)
            .map(|child| self.completions(child, share, watch))
            .sum()
    }
}

impl<S: Fn(State) -> u64 + Sync> Worker for BitmaskWorker<'_, S> {
    fn count(&self, batch: &[u64], watch: &Watch) -> Result<Vec<Counted>> {
        worker::each(batch, |task| {
            let prefix = self.plan.prefix(task);
            Ok(u128::from(prefix.weight) * self.completions(prefix.state, 1.0, watch)?)
        })
    }

    fn sample_seconds(
        &self,
        batch: &[u64],
        random: &mut fastrand::Rng,
        watch: &Watch,
    ) -> Result<f64> {
        let start = self.plan.prefix(batch[0]).state;
        let (piece, pieces) = sampling::descend(start, self.piece_rows, random);
        if pieces > 0.0 {
            self.completions(piece, 0.0, watch)?;
        }
        Ok(watch.cpu().as_secs_f64() * pieces)
    }
}
