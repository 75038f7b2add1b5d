//! What works out the tasks of a plan.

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

    /// Solutions that each add `factor` to the balance.
    pub fn balanced(count: u128, factor: u64) -> Self {
        Self { count, balance: Some((count as u64).wrapping_mul(factor)) }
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
    /// The result of each task of a batch: one task, and any that [`may_add`](Self::may_add) allowed.
    fn count(&self, batch: &[u64], watch: &Watch) -> Result<Vec<Counted>>;

    /// Whether a later task is better worked out together with these.
    fn may_add(&self, _batch: &[u64], _task: u64) -> bool {
        false
    }

    /// How many batches fit the memory together.
    fn batches_at_once(&self) -> usize {
        usize::MAX
    }

    /// What it is likely to hold besides [`Resources::base_bytes`](super::resources::Resources).
    fn likely_bytes(&self) -> u64 {
        0
    }

    /// A random number whose mean is the CPU time of a batch, from some of its real work.
    fn sample_seconds(&self, batch: &[u64], _: &mut fastrand::Rng, watch: &Watch) -> Result<f64> {
        self.count(batch, watch).map(|_| watch.cpu().as_secs_f64())
    }
}

/// The results of tasks that are counted one by one.
pub fn each(batch: &[u64], count: impl Fn(u64) -> Result<u128>) -> Result<Vec<Counted>> {
    batch.iter().map(|&task| count(task).map(Counted::from)).collect()
}
