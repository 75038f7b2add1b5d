//! Ties a plan to a back end and a memory budget.

use super::memory::Memory;
use super::plan::ParityPlan;
use super::sample;
use super::task::Workshop;
use crate::engine::spares::Spares;
use crate::engine::watch::Watch;
use crate::engine::{Plan, Resources, Worker};
use crate::error::Result;
use crate::simd::{Backend, OnBackend};

struct ParityWorker<'a, B: Backend> {
    plan: &'a ParityPlan,
    shop: Workshop<B>,
}

pub fn new(plan: &ParityPlan, resources: Resources) -> Result<Box<dyn Worker + '_>> {
    let memory = Memory::share_out(&plan.layers(), plan.tasks(), resources)?;
    let threads = resources.threads;
    memory.keep_freed_pages(threads);
    resources.simd.dispatch(Setup { plan, memory, threads })
}

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub plan: &'a ParityPlan,
    pub memory: Memory,
    pub threads: usize,
}

impl<'a> OnBackend for Setup<'a> {
    type Output = Box<dyn Worker + 'a>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let Self { plan, memory, threads } = self;
        let shop = Workshop { backend, n: plan.n, memory, sieves: Spares::new(threads) };
        Box::new(ParityWorker { plan, shop })
    }
}

impl<B: Backend> Worker for ParityWorker<'_, B> {
    fn count(&self, task: u64, watch: &Watch) -> Result<u128> {
        self.shop.count(|| self.plan.task(task), watch)
    }

    fn tasks_at_once(&self) -> usize {
        self.shop.memory.tasks_at_once
    }

    fn likely_bytes(&self) -> u64 {
        self.shop.memory.likely_bytes
    }

    fn sample_seconds(&self, place: f64, random: &mut fastrand::Rng, watch: &Watch) -> Result<f64> {
        let task = self.plan.task_at_share(place);
        let seconds = sample::task_seconds(&self.shop, self.plan, task, random, watch)?;
        Ok(seconds * self.plan.total_cost() / self.plan.cost(task))
    }
}
