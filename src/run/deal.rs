//! Deals a plan's tasks into shards of about equal cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::parity::plan::Numbering;
use crate::engine::plan::Plan;

/// With more tasks than this, dealing in turn evens out the cost with no model.
const BALANCED_UP_TO: u64 = 1 << 16;

/// The scheme `tori-1` deals this many neighbouring tasks together, as long as each shard still
/// gets `LEAST_STRETCHES` such stretches.
const STRETCH: u64 = 16;
const LEAST_STRETCHES: u64 = 8;

pub struct Deal {
    shards: u64,
    stretch: u64,
    /// Each task's shard, if they are balanced by cost.
    balanced: Option<Vec<u32>>,
}

impl Deal {
    pub fn new(plan: &Plan, shards: u32) -> Self {
        let balanced =
            (shards > 1 && plan.tasks() <= BALANCED_UP_TO).then(|| balance(plan, shards));
        let fitting = plan.tasks() / (LEAST_STRETCHES * u64::from(shards));
        let is_tori = plan.parity().is_some_and(|plan| plan.numbering() == Some(Numbering::Tori));
        let stretch = if is_tori { fitting.clamp(1, STRETCH) } else { 1 };
        Self { shards: shards.into(), stretch, balanced }
    }

    pub fn shard_of(&self, task: u64) -> u32 {
        match &self.balanced {
            Some(shards) => shards[task as usize],
            None if self.shards == 1 => 0,
            None => {
                let turn = task / self.stretch;
                ((turn + scramble(turn / self.shards)) % self.shards) as u32
            }
        }
    }
}

/// Each round starts at another shard, so that no period in the costs falls on one of them.
fn scramble(round: u64) -> u64 {
    round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

/// Gives the heaviest task left to the shard with the least work.
fn balance(plan: &Plan, shards: u32) -> Vec<u32> {
    let scale = (1_u64 << 40) as f64 / plan.total_frozen_cost();
    let cost = |task: u64| (plan.frozen_cost(task) * scale) as u64 + 1;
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
    use crate::engine::scheme::Scheme;

    /// Shards of different versions must fit together. The checksums are of release 70ef2fd's shards.
    #[test]
    fn the_deal_is_the_released_one() {
        let checksum = |n: u32| {
            let plan = Scheme::Parity { n, numbering: Numbering::Tori }.plan();
            let deal = Deal::new(&plan, 7);
            let shards: Vec<u8> = (0..plan.tasks()).map(|task| deal.shard_of(task) as u8).collect();
            crc32fast::hash(&shards)
        };
        assert_eq!([17, 18, 19, 20].map(checksum), [88918052, 4155817239, 428584317, 284510032]);
    }

    #[test]
    fn the_largest_boards_are_dealt_evenly_in_stretches() {
        let plan = Scheme::Parity { n: 29, numbering: Numbering::Tori }.plan();
        let deal = Deal::new(&plan, 100);
        let mut costs = [0.0; 100];
        (0..plan.tasks()).for_each(|task| costs[deal.shard_of(task) as usize] += plan.cost(task));
        assert!(costs.iter().all(|cost| (100.0 * cost / plan.total_cost() - 1.0).abs() < 0.03));
        assert!((160..176).all(|task| deal.shard_of(task) == deal.shard_of(160)));
    }
}
