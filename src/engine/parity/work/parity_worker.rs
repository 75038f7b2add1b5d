//! Ties a plan to a back end and a memory budget.

use super::super::plan::{ParityPlan, Task};
use super::batch::Batch;
use super::cell::Cell;
use super::costs::{self, Method};
use super::memory::Memory;
use super::rooms::Rooms;
use super::sample;
use super::settings::{Purpose, Settings};
use crate::engine::resources::Resources;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::{Error, Result};
use crate::simd::{Backend, OnBackend};

pub struct ParityWorker<'a, B: Backend> {
    backend: B,
    plan: &'a ParityPlan,
    settings: Settings,
    rooms: Rooms<B>,
}

/// With a `method`, it uses that one wherever it can, however slow.
pub fn new_worker(
    plan: &ParityPlan,
    purpose: Purpose,
    method: Option<Method>,
    resources: Resources,
) -> Result<Box<dyn Worker + '_>> {
    resources.simd.dispatch(Setup { plan, purpose, method, resources })?
}

#[derive(Clone, Copy)]
struct Setup<'a> {
    plan: &'a ParityPlan,
    purpose: Purpose,
    method: Option<Method>,
    resources: Resources,
}

impl Setup<'_> {
    fn settings<B: Backend>(self) -> Result<Settings> {
        let Self { plan, purpose, method, resources } = self;
        let joins = match method {
            Some(method) => method == Method::Join,
            None => purpose == Purpose::Count && costs::ever_joins::<B>(plan.n),
        };
        let memory = Memory::share_out(plan.n, &plan.layers(), joins, resources)?;
        Ok(Settings { method, ..Settings::new(plan.n, purpose, memory) })
    }
}

impl<'a> OnBackend for Setup<'a> {
    type Output = Result<Box<dyn Worker + 'a>>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let settings = self.settings::<B>()?;
        Ok(Box::new(ParityWorker::new(backend, self.plan, settings, self.resources.threads)))
    }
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

    fn sample(&self, batch: &[u64], random: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let parts = self.parts(&self.tasks(batch, watch));
        let Some(part) = random.choice(&parts) else {
            return Ok(Sample::default());
        };
        let batch = Batch::new(self.backend, &self.settings, part, watch)?;
        let preparing = watch.cpu().as_secs_f64();
        let tiles = batch.map(|batch| sample::tile_seconds(&batch, &self.rooms, random, watch));
        Ok(Sample {
            seconds: (preparing + tiles.transpose()?.unwrap_or(0.0)) * parts.len() as f64,
            count: 0.0,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::cancel::Cancel;
    use crate::engine::scheme::Scheme;
    use crate::simd::Simd;

    /// The methods that fill the dark and the light tables of a plan's first task.
    struct MethodsUsed<'a>(Setup<'a>);

    impl OnBackend for MethodsUsed<'_> {
        type Output = [&'static str; 2];

        fn run<B: Backend>(self, backend: B) -> Self::Output {
            let settings = self.0.settings::<B>().unwrap();
            let cancel = Cancel::new();
            let tasks = [self.0.plan.task(0)];
            let batch = Batch::new(backend, &settings, &tasks, &Watch::new(&cancel, &()));
            let fillers = batch.unwrap().unwrap().fillers;
            [fillers.dark.method().name(), fillers.light.method().name()]
        }
    }

    /// A method gives way to another where it cannot work, and a check would then miss it.
    #[test]
    fn a_forced_method_really_fills_the_tables_that_the_checks_use() {
        let self_check = Scheme::Parity { n: 24 }.self_check().unwrap();
        for plan in [self_check, Scheme::UNIT_FOR_EVERY_METHOD].map(Scheme::plan) {
            for simd in Simd::available() {
                for method in Method::ALL {
                    let setup = Setup {
                        plan: plan.parity().unwrap(),
                        purpose: Purpose::Count,
                        method: Some(method),
                        resources: Resources { simd, threads: 1, memory: 128 << 20 },
                    };
                    assert_eq!(simd.dispatch(MethodsUsed(setup)).unwrap(), [method.name(); 2]);
                }
            }
        }
    }
}
