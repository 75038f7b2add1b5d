//! What an engine is: a numbered plan of tasks, each giving a count.

pub mod parity;
pub mod watch;

use crate::error::Result;
use crate::simd::Simd;
use watch::Watch;

/// What the process holds before it counts: code, the plan and buffers.
pub const PROCESS_BYTES: u64 = 16 << 20;

/// The stack and the kernel's fixed buffers of each thread.
pub const THREAD_BYTES: u64 = 512 << 10;

/// What a worker may use. No task's number or count depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub simd: Simd,
    pub threads: usize,
    pub memory: u64,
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

    /// A task's count by a method that shares no search code with the worker.
    fn recount(&self, task: u64, watch: &Watch) -> Result<u128>;
}

/// Counts tasks, spreading each over the current rayon pool as far as threads are idle.
pub trait Worker: Sync {
    fn count(&self, task: u64, watch: &Watch) -> Result<u128>;

    /// How many tasks fit the memory together.
    fn tasks_at_once(&self) -> usize;

    fn likely_bytes(&self) -> u64;

    /// Does a little real work, from `place` of the way through the plan, and projects the CPU
    /// time of the whole. The mean over places spread from 0 to 1 is the estimate.
    fn sample_seconds(&self, place: f64, random: &mut fastrand::Rng, watch: &Watch) -> Result<f64>;
}
