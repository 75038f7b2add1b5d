//! Which tasks an audit does again, and which of its shards has each.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use super::super::task_evidence::{TaskEvidence, TaskState};
use super::super::weighing::Weighing;
use crate::checkpoint::{Choice, Entry, Header, of_task};
use crate::engine::parity::plan::sets::mix;
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub enum Selection {
    All,
    /// With no seed, one is drawn.
    Sample {
        size: Size,
        seed: Option<u64>,
    },
    Tasks(Vec<u64>),
}

#[derive(Clone, Copy, Debug)]
pub enum Size {
    Tasks(usize),
    Share(f64),
}

/// It depends on the task's number alone, since disputes come and go while the shards run. Each round
/// of `shards` neighbours starts at another shard, so that no period in the costs falls on one.
pub fn shard_of(task: u64, shards: u32) -> u32 {
    let shards = u64::from(shards);
    ((task + mix(task / shards) % shards) % shards) as u32
}

impl Selection {
    /// How it chooses, with its seed. A seed that was drawn serves again only for the rest of its own sample:
    /// once it is in a file, anybody may know it. `is_done` says whether a task needs no more auditing.
    pub fn choice(
        &self,
        weighing: &Weighing,
        is_done: Option<&dyn Fn(TaskEvidence) -> bool>,
    ) -> Result<Choice> {
        let among = weighing.tasks().count() as u64;
        let way = |way: &str| Choice { way: way.into(), seed: None, random: false, among };
        let (size, seed) = match *self {
            Self::All => return Ok(way("all")),
            Self::Tasks(_) => return Ok(way("chosen")),
            Self::Sample { size, seed } => (size, seed),
        };
        let choice = match size {
            Size::Tasks(tasks) => way(&format!("sample {tasks}")),
            Size::Share(share) if share > 0.0 && share <= 1.0 => {
                way(&format!("share {}%", (100.0 * share) as f32))
            }
            Size::Share(share) => {
                return Err(Error::Invalid(format!(
                    "a share of {share} is out of range: it is above 0, up to 1"
                )));
            }
        };
        let unfinished = || {
            let ours = weighing
                .ledger
                .processes
                .iter()
                .filter(|it| it.folder == 0 && it.header.taken_from.is_none());
            let choices =
                ours.filter_map(|it| Some((&it.header.started, it.header.choice.as_ref()?)));
            let (_, latest) = choices.filter(|(_, it)| it.random && it.way == choice.way).max()?;
            let seed = latest.seed.as_ref()?.parse().ok().filter(|_| latest.among == among)?;
            let mut tasks =
                sample(weighing, size, seed).into_iter().filter_map(|task| weighing.task(task));
            (!tasks.all(is_done?)).then_some(seed)
        };
        // The standard library keys this hash from the system's randomness.
        let drawn = || RandomState::new().hash_one(());
        let used = seed.or_else(unfinished).unwrap_or_else(drawn);
        Ok(Choice { seed: Some(used.to_string()), random: seed.is_none(), ..choice })
    }

    /// The tasks, in order. A sample also has every task that is disputed.
    pub fn tasks<'a>(
        &self,
        weighing: &'a Weighing,
        seed: Option<u64>,
    ) -> Result<Vec<TaskEvidence<'a>>> {
        let mut numbers = match *self {
            Self::All => weighing.tasks().map(TaskEvidence::number).collect(),
            Self::Tasks(ref tasks) => tasks.clone(),
            Self::Sample { size, .. } => {
                let disputed = weighing.tasks_in(TaskState::Disputed).map(TaskEvidence::number);
                sample(weighing, size, seed.unwrap_or_default())
                    .into_iter()
                    .chain(disputed)
                    .collect()
            }
        };
        let all = weighing.plan.tasks();
        if numbers.is_empty() && all > 0 {
            return Err(Error::Checkpoint(
                "there is no recorded task to audit: count some first".into(),
            ));
        }
        numbers.sort_unstable();
        numbers.dedup();
        let recorded = |task: u64| match weighing.task(task) {
            Some(task) => Ok(task),
            None if task >= all => Err(Error::Invalid(format!(
                "there is no task {task}: this count has {all} tasks, from 0"
            ))),
            None => Err(Error::Checkpoint(format!("task {task} is not recorded: count it first"))),
        };
        numbers.into_iter().map(recorded).collect()
    }
}

/// A task's place in the order in which a sample takes them.
struct Ranked {
    /// How far down its host's layer it is, from 0 to 1, or -1 for a host's first task, and -2 for a
    /// contributor's.
    depth: f64,
    lot: u64,
    task: u64,
}

/// First a task of each contributor, then one of each host, then one of each host's every layer, and then more of each in
/// proportion to their number.
fn sample(weighing: &Weighing, size: Size, seed: u64) -> Vec<u64> {
    let size = match size {
        Size::Tasks(tasks) => tasks,
        Size::Share(share) => (share * weighing.tasks().count() as f64).ceil() as usize,
    };
    let lot = |task: u64| mix(mix(seed) ^ task);
    let mut layers_by_host: BTreeMap<_, BTreeMap<_, Vec<u64>>> = BTreeMap::new();
    let mut first_of_owner: BTreeMap<&str, u64> = BTreeMap::new();
    for task in weighing.tasks().map(TaskEvidence::number) {
        let layer = weighing.plan.parity().map(|plan| plan.layer_of(task));
        let header = first_header(weighing, task);
        let first = first_of_owner.entry(header.owner()).or_insert(task);
        *first = std::cmp::min_by_key(*first, task, |&task| lot(task));
        let layers = layers_by_host.entry((header.owner(), &header.host)).or_default();
        layers.entry(layer).or_default().push(task);
    }
    let mut ranked = Vec::new();
    for ((owner, _), layers) in &mut layers_by_host {
        let first_of_host = layers.values().flatten().copied().min_by_key(|&task| lot(task));
        for tasks in layers.values_mut() {
            tasks.sort_by_cached_key(|&task| lot(task));
            for (at, &task) in tasks.iter().enumerate() {
                let depth = if task == first_of_owner[owner] {
                    -2.0
                } else if Some(task) == first_of_host {
                    -1.0
                } else {
                    at as f64 / tasks.len() as f64
                };
                ranked.push(Ranked { depth, lot: lot(task), task });
            }
        }
    }
    ranked.sort_by(|a, b| a.depth.total_cmp(&b.depth).then(a.lot.cmp(&b.lot)));
    ranked.iter().take(size).map(|ranked| ranked.task).collect()
}

/// The header of the process that first counted a task, even if its record is replaced: a repair must not change the
/// sample under the shards that are still to run.
fn first_header<'a>(weighing: &'a Weighing, task: u64) -> &'a Header {
    let ledger = weighing.ledger;
    let records = of_task(&ledger.records, task);
    let is_original = |record: &&Entry| ledger.voided_by(record).is_none();
    ledger.header(records.iter().find(is_original).unwrap_or(&records[0]))
}
