//! What an engine is: a numbered plan of tasks, each giving a count.

pub mod array;
pub mod bitmask;
mod bits;
pub mod parity;
pub mod scheme;
mod spares;
pub mod stack;
pub mod step;
pub mod symmetric;
pub mod textbook;
pub mod watch;

use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::simd::Simd;
use watch::Watch;

named_enum! {
    /// A method of finding the solutions.
    Engine, "engine" {
        /// Counts the dark and the light queens apart, and multiplies. By far the fastest.
        Parity = "parity",
        /// The classic search on bit masks, plain or in vectors.
        Bitmask = "bitmask",
        /// Textbook recursive backtracking.
        Array = "array",
        /// The same search with an explicit stack.
        Stack = "stack",
    }
}

impl Engine {
    /// Whether it has vector code, checkpoints and estimates.
    pub(crate) fn is_fast(self) -> bool {
        matches!(self, Engine::Parity | Engine::Bitmask)
    }

    pub(crate) fn lacks(self, option: &str, engines: &str) -> Error {
        Error::Invalid(format!("the {self} engine has no {option}: that needs engine {engines}"))
    }
}

/// What a worker may use. No task's number or count depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub simd: Simd,
    pub threads: usize,
    pub memory: u64,
}

impl Resources {
    /// What any count holds: code, the plan, and a stack for each thread.
    pub fn base_bytes(self) -> u64 {
        (16 << 20) + self.threads as u64 * (256 << 10)
    }

    /// The bytes left over when a worker has the `least` that it can work in.
    fn require(self, least: u64) -> Result<u64> {
        let Self { memory: budget, threads, .. } = self;
        let needed = self.base_bytes() + least;
        budget.checked_sub(needed).ok_or(Error::Memory { budget, needed, threads })
    }
}

/// Tasks numbered from 0, whose counts add up to the answer.
pub trait Plan: Send + Sync {
    fn tasks(&self) -> u64;

    /// A task's rough cost, in any unit. It is the same on every machine.
    fn cost(&self, _task: u64) -> f64 {
        1.0
    }

    fn total_cost(&self) -> f64 {
        self.tasks() as f64
    }

    fn worker(&self, resources: Resources) -> Result<Box<dyn Worker + '_>>;

    /// A task's count by another method than the worker's.
    fn recount(&self, task: u64, watch: &Watch) -> Result<u128>;
}

/// Counts tasks, spreading each over the current rayon pool as far as threads are idle.
pub trait Worker: Sync {
    fn count(&self, task: u64, watch: &Watch) -> Result<u128>;

    /// How many tasks fit the memory together.
    fn tasks_at_once(&self) -> usize {
        usize::MAX
    }

    /// What it is likely to hold besides [`Resources::base_bytes`].
    fn likely_bytes(&self) -> u64 {
        0
    }

    /// Does a little real work, from `place` of the way through the plan, and projects the CPU
    /// time of the whole. The mean over places spread from 0 to 1 is the estimate.
    fn sample_seconds(&self, place: f64, random: &mut fastrand::Rng, watch: &Watch) -> Result<f64>;
}
