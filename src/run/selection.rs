//! Which tasks an audit does again.

use std::collections::BTreeMap;

use crate::checkpoint::{Checkpoint, Entry};
use crate::engine::parity::check::balance::mix;
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub enum Selection {
    Sample { size: usize, seed: u64 },
    Share { share: f64, seed: u64 },
    Tasks(Vec<u64>),
}

impl Selection {
    /// The tasks, in order. A sample also has every task that is in dispute.
    pub fn tasks(&self, checkpoint: &Checkpoint) -> Result<Vec<u64>> {
        let (ledger, plan) = (&checkpoint.ledger, &checkpoint.subject.plan);
        let mut tasks = match *self {
            Self::Tasks(ref tasks) => {
                match tasks.iter().find(|&&task| ledger.entries_of(task).is_empty()) {
                    Some(task) if *task >= plan.tasks() => {
                        return Err(Error::Invalid(format!(
                            "there is no task {task}: this count has {} tasks, from 0",
                            plan.tasks()
                        )));
                    }
                    Some(task) => {
                        return Err(Error::Checkpoint(format!(
                            "task {task} is not recorded: count it first"
                        )));
                    }
                    None => tasks.clone(),
                }
            }
            Self::Sample { size, seed } => sample(checkpoint, size, seed),
            Self::Share { share, seed } if share > 0.0 && share <= 1.0 => {
                sample(checkpoint, (share * ledger.by_task().count() as f64).ceil() as usize, seed)
            }
            Self::Share { share, .. } => {
                return Err(Error::Invalid(format!(
                    "a share of {share} is out of range: it is above 0, up to 1"
                )));
            }
        };
        if tasks.is_empty() && plan.tasks() > 0 {
            return Err(Error::Checkpoint(
                "there is no recorded task to audit: count some first".into(),
            ));
        }
        tasks.sort_unstable();
        tasks.dedup();
        Ok(tasks)
    }
}

/// First a task of each host, then one of each host's every layer, and then more of each in
/// proportion to their number.
fn sample(checkpoint: &Checkpoint, size: usize, seed: u64) -> Vec<u64> {
    let (ledger, plan) = (&checkpoint.ledger, checkpoint.subject.plan.parity());
    let lot = |task: u64| mix(mix(seed) ^ task);
    let mut strata: BTreeMap<&str, BTreeMap<_, Vec<u64>>> = BTreeMap::new();
    for entry in ledger.by_task().map(|entries| &entries[0]) {
        let layer = plan.and_then(|plan| plan.group_of(entry.task)).map(|group| group.0);
        strata
            .entry(&ledger.header(entry).host)
            .or_default()
            .entry(layer)
            .or_default()
            .push(entry.task);
    }
    let mut ranked: Vec<(f64, u64, u64)> = Vec::new();
    for layers in strata.values_mut() {
        let first_of_host = layers.values().flatten().copied().min_by_key(|&task| lot(task));
        for tasks in layers.values_mut() {
            tasks.sort_by_cached_key(|&task| lot(task));
            let rank = |at: usize, task: u64| {
                if Some(task) == first_of_host { -1.0 } else { at as f64 / tasks.len() as f64 }
            };
            ranked.extend(
                tasks.iter().enumerate().map(|(at, &task)| (rank(at, task), lot(task), task)),
            );
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let disputed = ledger.by_task().filter(|entries| ledger.is_in_dispute(entries));
    ranked
        .into_iter()
        .take(size)
        .map(|rank| rank.2)
        .chain(disputed.map(|entries: &[Entry]| entries[0].task))
        .collect()
}
