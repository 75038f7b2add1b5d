//! The evidence for a checkpoint's total.

use std::time::SystemTime;

use serde::Serialize;

use super::audits::AuditSummary;
use super::hosts::HostReport;
use crate::engine::Engine;
use crate::engine::scheme::Scheme;
use crate::evidence::{Balance, Caveats, write_time};

/// The evidence for a checkpoint's total: what to publish with it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The size of the board.
    pub n: u32,
    /// The engine that counted.
    pub engine: Engine,
    /// How its tasks are numbered.
    pub scheme: String,
    /// Q(N), if no task is missing and no check fails.
    #[serde(skip)]
    pub count: Option<u128>,
    /// The A-number of the sequence that it gives a term of, if any.
    pub sequence: Option<&'static str>,
    /// The index of that term.
    pub index: Option<u32>,
    /// The term, if there is a count. It is the count itself, or follows from it and a symmetric count.
    #[serde(skip)]
    pub term: Option<u128>,
    /// When the first count began. JSON has it in RFC 3339.
    #[serde(serialize_with = "write_time")]
    pub started: Option<SystemTime>,
    /// When the last task was recorded.
    #[serde(serialize_with = "write_time")]
    pub ended: Option<SystemTime>,
    /// SHA-256 of a line `TASK COUNT` for each recorded task, in order. It does not depend on
    /// files, shards or hosts.
    pub digest: String,
    /// The result of each check.
    pub checks: Checks,
    /// What each failed check says.
    pub failures: Vec<String>,
    /// The recorded tasks.
    pub tasks_done: u64,
    /// All tasks.
    pub tasks_total: u64,
    /// The tasks with a record which says that it passed spot checks.
    pub tasks_spot_checked: u64,
    /// The tasks that an audit confirms, and none contradicts.
    pub tasks_audited: u64,
    /// Those of them that it confirmed on a host which did not count them.
    pub tasks_audited_elsewhere: u64,
    /// Those of them that it confirmed by plain backtracking.
    pub tasks_audited_plainly: u64,
    /// The tasks that two processes counted alike, and that no audit contradicts.
    pub tasks_counted_twice: u64,
    /// Those of them that two hosts counted.
    pub tasks_counted_twice_elsewhere: u64,
    /// Where the evidence is weaker than usual.
    #[serde(flatten)]
    pub caveats: Caveats,
    /// The groups of tasks whose balance holds.
    pub groups_balanced: usize,
    /// All groups.
    pub groups_total: usize,
    /// The size of Q(N), from random paths down the search tree. Other boards have none.
    pub sampled_count: Option<f64>,
    /// Who did the work.
    pub hosts: Vec<HostReport>,
    /// Each audit of the checkpoint's own.
    pub audits: Vec<AuditSummary>,
    #[serde(skip)]
    pub(super) subject: Scheme,
    /// The last part of each folder's name.
    #[serde(skip)]
    pub(super) folders: Vec<String>,
}

/// The result of each check, as a word.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checks {
    /// `agrees` or `differs`, or `none` if there is no total or no published one. It is of the term, if
    /// there is one. A total that does
    /// not fit the published symmetric counts modulo 8 `differs`.
    pub published: &'static str,
    /// The balance.
    pub balance: Balance,
    /// The plan's own test: `holds`, `fails`, or `unavailable` for the bitmask engine and folding.
    pub plan: &'static str,
    /// The total against the sampled count: `holds`, `fails`, `incomplete` while there is no total,
    /// or `unavailable`.
    pub size: &'static str,
}
