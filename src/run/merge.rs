//! What finishing a checkpoint takes: its missing shards, and its symmetric counts.

use std::collections::BTreeSet;

use super::deal::Deal;
use super::limits::check_threads;
use super::pool::new_pool;
use crate::board::symmetry::Symmetries;
use crate::checkpoint::Checkpoint;
use crate::engine::cancel::Cancel;
use crate::engine::shard::Shard;
use crate::engine::symmetric::symmetries;
use crate::error::Result;

impl Checkpoint {
    /// The total with the symmetric counts, which are searched for now, on every usable CPU.
    pub fn symmetries(&self, cancel: &Cancel) -> Result<Option<Symmetries>> {
        let pool = new_pool(check_threads(None)?)?;
        self.total()?
            .map(|total| pool.install(|| symmetries(self.subject.scheme, total, cancel)))
            .transpose()
    }

    /// Which of `shards` shards have a task missing, in order.
    pub fn missing_shards(&self, shards: u32) -> Result<Vec<u32>> {
        Shard { index: 0, of: shards }.check()?;
        let deal = Deal::new(&self.subject.plan, shards);
        let mut recorded = self.ledger.settled()?.iter().map(|entry| entry.task).peekable();
        let mut missing = BTreeSet::new();
        for task in
            (0..self.subject.plan.tasks()).filter(|task| recorded.next_if_eq(task).is_none())
        {
            if missing.insert(deal.shard_of(task)) && missing.len() == shards as usize {
                break;
            }
        }
        Ok(missing.into_iter().collect())
    }
}
