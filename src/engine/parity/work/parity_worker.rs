//! Ties a plan to a back end and a memory budget.

use super::super::plan::{ParityPlan, Task};
use super::batch::Batch;
use super::cell::Cell;
use super::costs;
use super::memory::Memory;
use super::rooms::Rooms;
use super::sample;
use super::settings::{Purpose, Settings};
use crate::engine::resources::Resources;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::{Error, Result};
use crate::simd::{Backend, OnBackend};

pub struct ParityWorker<'a, B: Backend> {
    backend: B,
    plan: &'a ParityPlan,
    settings: Settings,
    rooms: Rooms<B>,
}

pub fn new_worker(
    plan: &ParityPlan,
    purpose: Purpose,
    resources: Resources,
) -> Result<Box<dyn Worker + '_>> {
    struct Setup<'a>(&'a ParityPlan, Purpose, Resources);
    impl<'a> OnBackend for Setup<'a> {
        type Output = Result<Box<dyn Worker + 'a>>;

        fn run<B: Backend>(self, backend: B) -> Self::Output {
            let Self(plan, purpose, resources) = self;
            let joins = purpose == Purpose::Count && costs::ever_joins::<B>(plan.n);
            let memory = Memory::share_out(plan.n, &plan.layers(), joins, resources)?;
            let settings = Settings::new(plan.n, purpose, memory);
            Ok(Box::new(ParityWorker::new(backend, plan, settings, resources.threads)))
        }
    }
    resources.simd.dispatch(Setup(plan, purpose, resources))?
}

impl<'a, B: Backend> ParityWorker<'a, B> {
    pub fn new(backend: B, plan: &'a ParityPlan, settings: Settings, threads: usize) -> Self {
        Self { backend, plan, settings, rooms: Rooms::new(threads) }
    }

    /// `tasks` have one layer and one cut.
    pub fn count_tasks(&self, tasks: &[Task], watch: &Watch) -> Result<Vec<Counted>> {
        let (parts, mut totals) = (self.parts(tasks), vec![Counted::BALANCED_ZERO; tasks.len()]);
        for part in &parts {
            let total = |settings: &Settings, share: f64| match Batch::new(
                self.backend,
                settings,
                part,
                watch,
            )? {
                Some(batch) => batch.totals(&self.rooms, share, watch),
                None => Ok(Some(Vec::new())),
            };
            let found = match total(&self.settings, 1.0 / parts.len() as f64)? {
                Some(found) => found,
                None => total(&self.settings.widened(), 0.0)?.ok_or_else(|| {
                    Error::Check(format!("a table's cell passed {}", u32::LARGEST))
                })?,
            };
            for (total, found) in totals.iter_mut().zip(found) {
                *total = total.plus(found)?;
            }
        }
        Ok(totals)
    }

    /// The tasks, with their units dealt into as few parts as the memory allows.
    fn parts<'t>(&self, tasks: &[Task<'t>]) -> Vec<Vec<Task<'t>>> {
        let units: usize = tasks.iter().map(|task| task.units.len()).sum();
        let parts = tasks
            .first()
            .map_or(0, |task| units.div_ceil(self.settings.memory.units_at_once(task.layer)));
        let part = |part: usize| {
            let (range, mut before) = (units * part / parts..units * (part + 1) / parts, 0);
            let share = |task: &Task<'t>| {
                let [start, end] = [range.start, range.end]
                    .map(|end| end.saturating_sub(before).min(task.units.len()));
                before += task.units.len();
                Task { units: task.units[start..end].to_vec(), ..*task }
            };
            tasks.iter().map(share).collect()
        };
        (0..parts).map(part).collect()
    }

    fn tasks(&self, numbers: &[u64], watch: &Watch) -> Vec<Task<'a>> {
        watch.work(Stage::Setup, || self.plan.select(numbers.iter().copied()).collect())
    }
}

impl<B: Backend> Worker for ParityWorker<'_, B> {
    fn count(&self, batch: &[u64], watch: &Watch) -> Result<Vec<Counted>> {
        self.count_tasks(&self.tasks(batch, watch), watch)
    }

    fn may_add(&self, batch: &[u64], task: u64) -> bool {
        batch.len() < self.settings.memory.tasks_in_a_batch
            && self.plan.group_of(batch[0]) == self.plan.group_of(task)
    }

    fn batches_at_once(&self) -> usize {
        self.settings.memory.batches_at_once
    }

    fn likely_bytes(&self) -> u64 {
        self.settings.memory.likely_bytes
    }

    fn sample_seconds(
        &self,
        batch: &[u64],
        random: &mut fastrand::Rng,
        watch: &Watch,
    ) -> Result<f64> {
        let parts = self.parts(&self.tasks(batch, watch));
        let Some(part) = random.choice(&parts) else {
            return Ok(0.0);
        };
        let batch = Batch::new(self.backend, &self.settings, part, watch)?;
        let preparing = watch.cpu().as_secs_f64();
        let tiles = batch.map(|batch| sample::tile_seconds(&batch, &self.rooms, random, watch));
        Ok((preparing + tiles.transpose()?.unwrap_or(0.0)) * parts.len() as f64)
    }
}
