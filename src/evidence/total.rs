//! A checkpoint's total, and what it takes to finish one.

use super::status::costs;
use super::verdict::Verdict;
use crate::board::symmetry::Symmetries;
use crate::checkpoint::Checkpoint;
use crate::engine::cancel::Cancel;
use crate::engine::shard::Shard;
use crate::error::Result;
use crate::run::run_options::RunOptions;
use crate::run::symmetric_counts::symmetries;

impl Checkpoint {
    /// What the checks say of its total. It is an error if two records of a task disagree.
    pub fn verdict(&self) -> Result<Verdict> {
        self.weigh().verdict()
    }

    /// Q(N), or `None` while a task is missing. It is an error if the [`Verdict`] withholds it.
    pub fn total(&self) -> Result<Option<u128>> {
        let verdict = self.verdict()?;
        match verdict.total() {
            Some(total) => Ok(Some(total)),
            None => verdict.check().map(|()| None),
        }
    }

    /// An error if the balance fails, or if a task has two results, from counts or audits, or if a file that
    /// looks like an audit is not read whole. It names the cause and the audit that settles it.
    pub fn check(&self) -> Result<()> {
        self.verdict()?.check_tasks()
    }

    /// The total with the symmetric counts, which are worked out now, on every usable CPU.
    pub fn symmetries(&self, cancel: &Cancel) -> Result<Option<Symmetries>> {
        let complete = |total: u128| {
            let options = RunOptions::until(cancel);
            let resources = options.resources()?;
            options.spread(|stop| symmetries(self.subject.scheme, total, resources, stop))
        };
        self.total()?.map(complete).transpose()
    }

    /// Which of `shards` shards have a task missing, in order.
    pub fn missing_shards(&self, shards: u32) -> Result<Vec<u32>> {
        Shard { index: 0, of: shards }.check()?;
        let weighing = self.weigh();
        weighing.check_records()?;
        let shards = (0..).zip(costs(&weighing, shards));
        Ok(shards.filter(|(_, costs)| costs.left > 0.0).map(|(shard, _)| shard).collect())
    }
}
