//! What works out the tasks of a plan.

use super::tables::Method;
use super::watch::Watch;
use crate::error::{self, Result};

/// The result of one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counted {
    pub count: u128,
    /// Only the parity engine has one.
    pub balance: Option<u64>,
}

impl Counted {
    pub const BALANCED_ZERO: Self = Self { count: 0, balance: Some(0) };

    /// Adds a count of under 96 bits, for a loop that runs under 2^32 times.
    pub fn add_small(&mut self, other: Self) {
        *self = self.plus(other).expect("so few counts of that size fit 128 bits");
    }

    pub fn plus(self, other: Self) -> Result<Self> {
        let balance =
            self.balance.zip(other.balance).map(|(ours, theirs)| ours.wrapping_add(theirs));
        Ok(Self { count: error::add(self.count, other.count)?, balance })
    }
}

impl From<u128> for Counted {
    fn from(count: u128) -> Self {
        Self { count, balance: None }
    }
}

/// Counts tasks, spreading the work over the current rayon pool as far as threads are idle.
pub trait Worker: Sync {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted>;

    /// What it fills a task's dark tables by, and its light ones, if it has such.
    fn methods(&self, _task: u64) -> Option<[Method; 2]> {
        None
    }

    /// Whether it compares some cells of each task with plain backtracking.
    fn makes_spot_checks(&self) -> bool {
        false
    }

    /// How many tasks fit the memory together.
    fn tasks_at_once(&self) -> usize {
        usize::MAX
    }

    /// How many samples do.
    fn samples_at_once(&self) -> usize {
        self.tasks_at_once()
    }

    /// What it is likely to hold besides [`Resources::base_bytes`](super::resources::Resources).
    fn likely_bytes(&self) -> u64 {
        0
    }

    /// Does some of a task's real work, chosen at random.
    fn sample(&self, task: u64, _: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let count = self.count(task, watch)?.count as f64;
        Ok(Sample { seconds: watch.cpu().as_secs_f64(), count })
    }
}

/// Random numbers whose means are the CPU time and the count of a task, or of the tasks like it. A scheme
/// that can [guess](super::scheme::Scheme::guess) its count needs none from here.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub seconds: f64,
    pub count: f64,
}

/// The worker of a plan with no tasks.
pub struct Idle;

impl Worker for Idle {
    fn count(&self, _: u64, _: &Watch) -> Result<Counted> {
        unreachable!("there is no task to count")
    }
}
