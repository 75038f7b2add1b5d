//! Makes the checks of a report.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::audits::audits;
use super::hosts::hosts;
use super::report::{Checks, Report};
use crate::checkpoint::{Checkpoint, Entry, Ledger, Process};
use crate::engine::cancel::Cancel;
use crate::engine::parity::check::plan_test;
use crate::engine::parity::plan::{ParityPlan, Task};
use crate::error::{Error, Result};
use crate::evidence::published::check_term;
use crate::evidence::size::SampledSize;
use crate::evidence::{Balance, Published, TaskEvidence, TaskState, Weighing, weigh};
use crate::run::run_options::RunOptions;

const PROGRESS_STEPS: u64 = 500;

impl Checkpoint {
    /// Makes every check that needs no task to be done again. For N = 30 that takes some seconds,
    /// on every usable CPU. A failed check is in the report; two records that disagree are an error.
    /// Hosts are "host 1", "host 2" and so on.
    ///
    /// ```
    /// let folder = tempfile::tempdir().unwrap();
    /// queens::Count::new(12).checkpoint(folder.path()).run()?;
    /// let report = queens::Checkpoint::open(&[folder.path()])?.report(&queens::Cancel::new())?;
    /// assert_eq!((report.count, report.checks.balance), (Some(14200), queens::Balance::Holds));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn report(&self, cancel: &Cancel) -> Result<Report> {
        self.report_of(&self.ledger.with_numbered_hosts(), cancel, &|_| {})
    }

    /// The same with the hosts' names.
    pub fn report_with_host_names(&self, cancel: &Cancel) -> Result<Report> {
        self.report_of(&self.ledger, cancel, &|_| {})
    }

    /// `on_progress` gets the share of the plan's own test that is done, which is most of the work.
    pub(crate) fn report_of(
        &self,
        ledger: &Ledger,
        cancel: &Cancel,
        on_progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Report> {
        let weighing = weigh(ledger, self.subject.scheme, &self.subject.plan, Some(self.place()));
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

        let sequence = self.term();
        let mut published = verdict.published;
        let mut term = None;
        if let Some(((sequence, index), total)) =
            sequence.zip(verdict.total().filter(|_| failures.is_empty()))
        {
            let found = sequence.complete(index, total, &RunOptions::until(cancel))?;
            match check_term(sequence.name(), index, found) {
                Ok(true) => published = Published::Agrees,
                Ok(false) => published = Published::None,
                Err(error) => {
                    published = Published::Differs;
                    failures.push(error.to_string());
                }
            }
            term = Some(found).filter(|_| failures.is_empty());
        }
        let end = |process: &Process| {
            process
                .header
                .start_time()?
                .checked_add(Duration::try_from_secs_f64(process.wall_seconds).ok()?)
        };
        let name = |path: &std::path::PathBuf| {
            Some(std::path::absolute(path).ok()?.file_name()?.to_string_lossy().into())
        };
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
            sequence: sequence.map(|(sequence, _)| sequence.name()),
            index: sequence.map(|(_, index)| index),
            term,
            started: ledger.counters().filter_map(|process| process.header.start_time()).min(),
            ended: ledger.counters().filter_map(end).max(),
            digest: digest(&weighing),
            checks: Checks {
                published: published.name(),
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
            tasks_audited: undisputed(&|task| task.state() == TaskState::Confirmed),
            tasks_audited_elsewhere: undisputed(&|task| {
                task.own_audits().any(|audit| is_elsewhere(audit, task))
            }),
            tasks_audited_plainly: undisputed(&|task| {
                task.own_audits().any(|audit| ledger.header(audit).is_plain())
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
            audits: audits(&weighing),
            subject: weighing.scheme,
            folders: self.paths.iter().filter_map(name).collect(),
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
