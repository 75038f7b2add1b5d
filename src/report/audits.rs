//! The audits that a checkpoint records, and how each came by its tasks.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use serde::Serialize;

use crate::evidence::{Weighing, write_time};

/// One audit, with all its shards and all the runs that resumed it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditSummary {
    /// When it began. JSON has it in RFC 3339.
    #[serde(serialize_with = "write_time")]
    pub started: Option<SystemTime>,
    /// `mirrored`, `other-kernel` or `plain`.
    pub method: &'static str,
    /// `all`, `chosen` for tasks that were named, or such as `sample 8` or `share 2%` for tasks that were drawn.
    /// An older audit does not say.
    pub choice: Option<String>,
    /// The seed of a sample, in decimal.
    pub seed: Option<String>,
    /// Whether the program drew that seed, and was not given it.
    pub seed_is_random: bool,
    /// The tasks that it worked out.
    pub tasks: u64,
}

/// Those of our own, in the order that they began.
pub fn audits(weighing: &Weighing) -> Vec<AuditSummary> {
    let ledger = weighing.ledger;
    let mut all: BTreeMap<_, (Option<SystemTime>, BTreeSet<u64>)> = BTreeMap::new();
    for audit in ledger.audits.iter().filter(|audit| !audit.is_taken) {
        let header = ledger.header(audit);
        let choice = header.choice.as_ref().map(|it| (&it.way, &it.seed, it.random));
        let (started, tasks) = all.entry((choice, header.is_plain())).or_default();
        *started = started.iter().copied().chain(header.start_time()).min();
        tasks.insert(audit.task);
    }
    let mut audits = Vec::new();
    for ((choice, is_plain), (started, tasks)) in all {
        audits.push(AuditSummary {
            started,
            method: weighing.plan.name_of_audit(is_plain),
            choice: choice.map(|it| it.0.clone()),
            seed: choice.and_then(|it| it.1.clone()),
            seed_is_random: choice.is_some_and(|it| it.2),
            tasks: tasks.len() as u64,
        });
    }
    audits.sort_by_key(|audit| audit.started);
    audits
}
