//! The evidence for a checkpoint's total.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::limits::check_threads;
use super::pool::new_pool;
use crate::checkpoint::{Balance, Checkpoint, Entry, Ledger};
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::engine::parity::check::plan_test;
use crate::error::{Error, Result};
use crate::published::{check_known_values, is_published};
use crate::size::SampledSize;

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
    /// The tasks counted by a version that makes spot checks, as their balances show.
    pub tasks_spot_checked: u64,
    /// The tasks that an audit confirms.
    pub tasks_audited: u64,
    /// Those of them that it confirmed on a host which did not count them.
    pub tasks_audited_elsewhere: u64,
    /// Those of them that it confirmed by plain backtracking.
    pub tasks_audited_plainly: u64,
    /// The tasks that two processes counted alike.
    pub tasks_counted_twice: u64,
    /// Those of them that two hosts counted.
    pub tasks_counted_twice_elsewhere: u64,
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
    /// The plan's own test: `holds`, `fails`, or `unavailable` for the bitmask engine.
    pub plan: &'static str,
    /// The total against the sampled count: `holds`, `fails`, `incomplete` or `unavailable`.
    pub size: &'static str,
}

/// The work of one build on one host and instruction set.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct HostReport {
    /// The host's name.
    pub host: String,
    /// Its CPU.
    pub cpu: String,
    /// The instruction set.
    pub simd: String,
    /// The program, with its commit if that is known.
    pub build: String,
    /// The tasks that it counted.
    pub tasks: u64,
    /// Their CPU time.
    pub cpu_seconds: f64,
    /// The tasks that it audited.
    pub tasks_audited: u64,
    /// Their CPU time.
    pub audit_cpu_seconds: f64,
}

impl Checkpoint {
    /// Makes every check that needs no task to be done again. For N = 30 that takes some seconds,
    /// on every usable CPU. A failed check is in the report; a task with two counts is an error.
    ///
    /// ```
    /// let folder = tempfile::tempdir().unwrap();
    /// queens::Count::new(12).checkpoint(folder.path()).run()?;
    /// let report = queens::Checkpoint::open(&[folder.path()])?.report(&queens::Cancel::new())?;
    /// assert_eq!((report.count, report.checks.balance), (Some(14200), queens::Balance::Holds));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn report(&self, cancel: &Cancel) -> Result<Report> {
        let (ledger, plan, n) = (&self.ledger, &self.subject.plan, self.n());
        let (entries, book) = (ledger.settled()?, self.balance_book()?);
        let total =
            (entries.len() as u64 == plan.tasks()).then(|| Ledger::sum(entries)).transpose()?;
        let tested = new_pool(check_threads(None)?)?
            .install(|| plan.parity().map(|plan| plan_test::check(plan, cancel)));
        if let Some(Err(Error::Stopped)) = tested {
            return Err(Error::Stopped);
        }
        let size = self.is_ordinary().then(|| SampledSize::of(n));
        let errors = [book.check(), ledger.check_audits()].into_iter().filter_map(Result::err);
        let mut failures: Vec<String> = errors.map(|error| error.to_string()).collect();
        let mut verdict =
            |checked: Option<Result<()>>, [good, bad, missing]: [&'static str; 3]| match checked {
                Some(Ok(())) => good,
                Some(Err(error)) => {
                    failures.push(error.to_string());
                    bad
                }
                None => missing,
            };
        let published = [if is_published(n) { "agrees" } else { "none" }, "differs", "none"];
        let checks = Checks {
            published: verdict(
                total.filter(|_| self.is_ordinary()).map(|total| check_known_values(n, total)),
                published,
            ),
            balance: book.balance(),
            plan: verdict(tested.map(|tested| tested.map(drop)), ["holds", "fails", "unavailable"]),
            size: verdict(
                total.zip(size.as_ref()).map(|(total, size)| size.check(total)),
                ["holds", "fails", if size.is_some() { "incomplete" } else { "unavailable" }],
            ),
        };

        let mut digest = hmac_sha256::Hash::new();
        entries.iter().for_each(|entry| digest.update(format!("{} {}\n", entry.task, entry.count)));
        let tasks = |such_that: &dyn Fn(&[Entry]) -> bool| {
            ledger.by_task().filter(|entries| such_that(entries)).count() as u64
        };
        let host = |entry: &Entry| ledger.header(entry).host.as_str();
        let audited = |such_that: &dyn Fn(&[Entry], &Entry) -> bool| {
            tasks(&|entries| ledger.confirmations(entries).any(|audit| such_that(entries, audit)))
        };
        Ok(Report {
            n,
            engine: self.engine(),
            scheme: self.subject.scheme.name(),
            count: total.filter(|_| failures.is_empty()),
            digest: digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect(),
            checks,
            failures,
            tasks_done: entries.len() as u64,
            tasks_total: plan.tasks(),
            tasks_spot_checked: tasks(&|entries| {
                entries.iter().any(|entry| entry.balance.is_some())
            }),
            tasks_audited: audited(&|_, _| true),
            tasks_audited_elsewhere: audited(&|entries, audit| {
                entries.iter().any(|entry| host(entry) != host(audit))
            }),
            tasks_audited_plainly: audited(&|_, audit| {
                ledger.header(audit).audit.as_deref() == Some("plain")
            }),
            tasks_counted_twice: tasks(&|entries| {
                entries.iter().any(|entry| entry.process != entries[0].process)
            }),
            tasks_counted_twice_elsewhere: tasks(&|entries| {
                entries.iter().any(|entry| host(entry) != host(&entries[0]))
            }),
            groups_balanced: book.groups_with(Balance::Holds),
            groups_total: book.groups(),
            sampled_count: size.map(|size| size.likely),
            hosts: hosts(ledger),
        })
    }
}

fn hosts(ledger: &Ledger) -> Vec<HostReport> {
    let (mut of_process, mut seen) = (vec![(0, 0.0); ledger.processes.len()], BTreeSet::new());
    for entry in ledger
        .entries
        .iter()
        .chain(&ledger.audits)
        .filter(|entry| seen.insert((entry.task, entry.process)))
    {
        let (tasks, seconds) = &mut of_process[entry.process as usize];
        (*tasks, *seconds) = (*tasks + 1, *seconds + entry.cpu_seconds);
    }
    let mut hosts: BTreeMap<[String; 4], HostReport> = BTreeMap::new();
    for (process, (tasks, seconds)) in
        ledger.processes.iter().zip(of_process).filter(|(_, work)| work.0 > 0)
    {
        let header = &process.header;
        let build = header
            .commit
            .iter()
            .fold(header.program.clone(), |program, commit| format!("{program} ({commit})"));
        let name = [header.host.clone(), header.cpu.clone(), header.simd.clone(), build];
        let [host, cpu, simd, build] = name.clone();
        let report = hosts.entry(name).or_insert(HostReport {
            host,
            cpu,
            simd,
            build,
            ..HostReport::default()
        });
        let (all_tasks, all_seconds) = match header.audit {
            Some(_) => (&mut report.tasks_audited, &mut report.audit_cpu_seconds),
            None => (&mut report.tasks, &mut report.cpu_seconds),
        };
        (*all_tasks, *all_seconds) = (*all_tasks + tasks, *all_seconds + seconds);
    }
    hosts.into_values().collect()
}
