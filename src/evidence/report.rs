//! The evidence for a checkpoint's total.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Serialize;

use super::balance_book::Balance;
use super::caveats::Caveats;
use super::hosts::{HostReport, hosts};
use super::size::SampledSize;
use super::task_evidence::{TaskEvidence, TaskState};
use super::weighing::Weighing;
use crate::checkpoint::{Checkpoint, Entry};
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::engine::parity::check::plan_test;
use crate::engine::parity::plan::{ParityPlan, Task};
use crate::error::{Error, Result};
use crate::run::run_options::RunOptions;

const PROGRESS_STEPS: u64 = 500;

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
}

/// The result of each check, as a word.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checks {
    /// `agrees` or `differs`, or `none` if there is no total or no published one. A total that does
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

impl Checkpoint {
    /// Makes every check that needs no task to be done again. For N = 30 that takes some seconds,
    /// on every usable CPU. A failed check is in the report; two records that disagree are an error.
    ///
    /// ```
    /// let folder = tempfile::tempdir().unwrap();
    /// queens::Count::new(12).checkpoint(folder.path()).run()?;
    /// let report = queens::Checkpoint::open(&[folder.path()])?.report(&queens::Cancel::new())?;
    /// assert_eq!((report.count, report.checks.balance), (Some(14200), queens::Balance::Holds));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn report(&self, cancel: &Cancel) -> Result<Report> {
        self.report_with_progress(cancel, &|_| {})
    }

    /// `on_progress` gets the share of the plan's own test that is done, which is most of the work.
    pub(crate) fn report_with_progress(
        &self,
        cancel: &Cancel,
        on_progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Report> {
        let weighing = self.weigh();
        let verdict = weighing.verdict()?;
        let mut failures = verdict.failures();
        let mut holds_or_fails = |checked: Result<()>| {
            let Err(failure) = checked.map_err(|error| error.to_string()) else {
                return "holds";
            };
            if !failures.contains(&failure) {
                failures.push(failure);
            }
            "fails"
        };
        let plan_check = match weighing.plan.parity() {
            Some(plan) => match test_plan(plan, cancel, on_progress) {
                Err(error @ (Error::Stopped | Error::Threads(_) | Error::Invalid(_))) => {
                    return Err(error);
                }
                tested => holds_or_fails(tested),
            },
            None => "unavailable",
        };
        let size = self.is_ordinary().then(|| SampledSize::of(self.n()));
        let size_check = match (&size, verdict.sum()) {
            (Some(size), Some(sum)) => holds_or_fails(size.check(sum)),
            (Some(_), None) => "incomplete",
            (None, _) => "unavailable",
        };

        let ledger = weighing.ledger;
        let host = |line: &Entry| ledger.header(line).host.as_str();
        let undisputed = |such_that: &dyn Fn(TaskEvidence) -> bool| {
            let tasks = weighing.tasks().filter(|task| task.state() != TaskState::Disputed);
            tasks.filter(|&task| such_that(task)).count() as u64
        };
        let is_elsewhere = |audit: &Entry, task: TaskEvidence| {
            task.records.iter().all(|record| host(record) != host(audit))
        };
        Ok(Report {
            n: self.n(),
            engine: self.engine(),
            scheme: weighing.scheme.name(),
            count: verdict.total().filter(|_| failures.is_empty()),
            digest: digest(&weighing),
            checks: Checks {
                published: verdict.published.name(),
                balance: verdict.balance,
                plan: plan_check,
                size: size_check,
            },
            failures,
            tasks_done: weighing.tasks().count() as u64,
            tasks_total: weighing.plan.tasks(),
            tasks_spot_checked: weighing
                .tasks()
                .filter(|task| task.records.iter().any(|record| record.spot_checked))
                .count() as u64,
            tasks_audited: undisputed(&|task| !task.audits.is_empty()),
            tasks_audited_elsewhere: undisputed(&|task| {
                task.audits.iter().any(|audit| is_elsewhere(audit, task))
            }),
            tasks_audited_plainly: undisputed(&|task| {
                task.audits.iter().any(|audit| ledger.header(audit).is_plain())
            }),
            tasks_counted_twice: undisputed(&|task| {
                task.records.iter().any(|record| record.process != task.records[0].process)
            }),
            tasks_counted_twice_elsewhere: undisputed(&|task| {
                task.records.iter().any(|record| host(record) != host(&task.records[0]))
            }),
            caveats: verdict.caveats,
            groups_balanced: weighing.book.groups_with(Balance::Holds),
            groups_total: weighing.book.groups(),
            sampled_count: size.map(|size| size.likely),
            hosts: hosts(&weighing),
        })
    }
}

fn test_plan(plan: &ParityPlan, cancel: &Cancel, on_progress: &(dyn Fn(f64) + Sync)) -> Result<()> {
    let tested = AtomicU64::new(0);
    let step = plan.tasks().div_ceil(PROGRESS_STEPS);
    let note = |_: &mut Task| {
        let done = tested.fetch_add(1, Relaxed) + 1;
        if done.is_multiple_of(step) {
            on_progress(done as f64 / plan.tasks() as f64);
        }
    };
    RunOptions::until(cancel).spread(|stop| plan_test::check(plan, stop, &note))
}

fn digest(weighing: &Weighing) -> String {
    let mut hash = hmac_sha256::Hash::new();
    for task in weighing.tasks() {
        hash.update(format!("{} {}\n", task.number(), task.counted().count));
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::engine::parity::plan::Numbering;

    #[test]
    fn the_plans_test_tells_of_its_progress() {
        let shares = Mutex::new(Vec::new());
        let note = |share: f64| shares.lock().unwrap().push(share);
        test_plan(&ParityPlan::whole_board(13, Numbering::Stars), &Cancel::new(), &note).unwrap();
        let shares = shares.into_inner().unwrap();
        assert!(shares.len() > 100 && shares.contains(&1.0), "{shares:?}");
    }
}
