//! Deals a plan's tasks into shards of about equal cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use crate::engine::Plan;
use crate::error::{Error, Result};

/// The most shards that a count is dealt into.
pub const MAX_SHARDS: u32 = 1_000_000;

/// With more tasks than this, dealing in turn evens out the cost with no model.
const BALANCED_UP_TO: u64 = 1 << 16;

/// Share `index` of `of`, counting from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub index: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, of: 1 };

    pub fn check(self) -> Result<Self> {
        if self.index < self.of && self.of <= MAX_SHARDS {
            return Ok(self);
        }
        Err(Error::Invalid(format!(
            "there is no shard {self}: in I/M, M is 1 to {MAX_SHARDS} and I is 0 to M - 1"
        )))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.of)
    }
}

pub struct Deal {
    shards: u64,
    /// Each task's shard, if they are balanced by cost.
    balanced: Option<Vec<u32>>,
}

impl Deal {
    pub fn new(plan: &dyn Plan, shards: u32) -> Self {
        let balanced =
            (shards > 1 && plan.tasks() <= BALANCED_UP_TO).then(|| balance(plan, shards));
        Self { shards: shards.into(), balanced }
    }

    pub fn shard_of(&self, task: u64) -> u32 {
        match &self.balanced {
            Some(shards) => shards[task as usize],
            None if self.shards == 1 => 0,
            None => ((task + scramble(task / self.shards)) % self.shards) as u32,
        }
    }
}

/// Each round starts at another shard, so that no period in the costs falls on one of them.
fn scramble(round: u64) -> u64 {
    round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

/// Gives the costliest task left to the shard with the least work.
fn balance(plan: &dyn Plan, shards: u32) -> Vec<u32> {
    let scale = (1_u64 << 40) as f64 / plan.total_cost();
    let cost = |task: u64| (plan.cost(task) * scale) as u64 + 1;
    let mut tasks: Vec<u64> = (0..plan.tasks()).collect();
    tasks.sort_by_cached_key(|&task| (Reverse(cost(task)), scramble(task)));
    let mut loads: BinaryHeap<_> =
        (0..shards).take(tasks.len()).map(|shard| Reverse((0, shard))).collect();
    let mut dealt = vec![0; tasks.len()];
    for task in tasks {
        let mut least = loads.peek_mut().expect("there is a shard");
        least.0.0 += cost(task);
        dealt[task as usize] = least.0.1;
    }
    dealt
}
