//! Deals a plan's tasks into shards of about equal cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::plan::Plan;

/// With more tasks than this, dealing round by round evens out the cost with no model.
const BALANCED_UP_TO: u64 = 1 << 16;

pub struct Deal {
    shards: u64,
    /// Each task's shard, if they are balanced by cost.
    balanced: Option<Vec<u32>>,
}

impl Deal {
    pub fn new(plan: &Plan, shards: u32) -> Self {
        let balanced =
            (shards > 1 && plan.tasks() <= BALANCED_UP_TO).then(|| balance(plan, shards));
        Self { shards: shards.into(), balanced }
    }

    pub fn shard_of(&self, task: u64) -> u32 {
        match &self.balanced {
            Some(shards) => shards[task as usize],
            None => ((task + scramble(task / self.shards)) % self.shards) as u32,
        }
    }
}

/// Each round starts at another shard, so that no period in the costs falls on one of them.
fn scramble(round: u64) -> u64 {
    round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

/// Gives the heaviest task left to the shard with the least work.
fn balance(plan: &Plan, shards: u32) -> Vec<u32> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::parity::plan::Numbering::{Stars, Tori};
    use crate::engine::scheme::Scheme;

    /// A running campaign's shards must keep their tasks. The checksums are of the releases' shards.
    #[test]
    fn the_deal_is_the_released_one() {
        let checksum = |(n, numbering)| {
            let plan = Scheme::Parity { n, numbering }.plan();
            let deal = Deal::new(&plan, 7);
            let shards: Vec<u8> = (0..plan.tasks()).map(|task| deal.shard_of(task) as u8).collect();
            crc32fast::hash(&shards)
        };
        assert_eq!([(19, Tori), (20, Tori)].map(checksum), [428584317, 284510032]);
        assert_eq!(
            [13, 24, 27, 28, 30].map(|n| checksum((n, Stars))),
            [544788099, 1889587927, 4144655059, 2580147502, 2188402464]
        );
    }
}
