//! Ties a plan to a back end and a memory budget.

use std::sync::Mutex;

use super::join::Sieve;
use super::memory::Memory;
use super::plan::ParityPlan;
use super::sample;
use super::task::Workshop;
use crate::engine::watch::Watch;
use crate::engine::{Plan, Resources, Worker};
use crate::error::Result;
use crate::simd::{Backend, OnBackend};

/// Working room that threads borrow, so that there is never more than one for each.
pub struct Sieves<B: Backend>(Mutex<Vec<Sieve<B>>>);

impl<B: Backend> Sieves<B> {
    pub fn with<R>(&self, backend: B, work: impl FnOnce(&mut Sieve<B>) -> R) -> R {
        let idle = self.0.lock().expect("no panic holds this lock").pop();
        let mut sieve = idle.unwrap_or_else(|| Sieve::new(backend));
        let result = work(&mut sieve);
        self.0.lock().expect("no panic holds this lock").push(sieve);
        result
    }
}

struct ParityWorker<'a, B: Backend> {
    plan: &'a ParityPlan,
    shop: Workshop<B>,
}

pub fn new(plan: &ParityPlan, resources: Resources) -> Result<Box<dyn Worker + '_>> {
    let memory = Memory::share_out(&plan.layers(), plan.tasks(), resources)?;
    resources.simd.dispatch(Setup { plan, memory })
}

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub plan: &'a ParityPlan,
    pub memory: Memory,
}

impl<'a> OnBackend for Setup<'a> {
    type Output = Box<dyn Worker + 'a>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let Self { plan, memory } = self;
        let shop = Workshop { backend, n: plan.n, memory, sieves: Sieves(Mutex::default()) };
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
