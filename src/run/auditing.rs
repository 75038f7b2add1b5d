//! Runs an audit: does the chosen tasks again, records them, and replaces wrong records.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::audit::{Audit, AuditReport, Difference};
use super::counting::keeping;
use super::limits::{self, check_threads};
use super::pool::on_new_pool;
use super::progress::Progress;
use super::relay::Relay;
use super::runner::{Runner, lock};
use super::selection::Selection;
use super::timers::with_time_limit;
use super::workers::{Method, worker};
use crate::checkpoint::{Checkpoint, Entry, Header, Record, Writer};
use crate::engine::cancel::Cancel;
use crate::engine::resources::Resources;
use crate::engine::worker::Counted;
use crate::error::{Error, Result};

type Results = BTreeMap<u64, Counted>;

/// An audit under way.
struct Auditing<'a> {
    options: &'a Audit,
    checkpoint: &'a Checkpoint,
    resources: Resources,
    start: Instant,
    stop: &'a Cancel,
}

impl Audit {
    /// Audits. Having no task to check is an error, unless the count has none. A folder that cannot
    /// be written to is audited all the same, with a warning.
    pub fn run(&self, checkpoint: &Checkpoint) -> Result<AuditReport> {
        let (ledger, plan) = (&checkpoint.ledger, &checkpoint.subject.plan);
        let (shard, chosen) = (self.shard.check()?, self.selection.tasks(checkpoint)?);
        let chosen: Vec<u64> =
            chosen.into_iter().skip(shard.index as usize).step_by(shard.of as usize).collect();
        let is_confirmed = |task: &u64| {
            let mut audits = ledger.confirmations(ledger.entries_of(*task));
            !matches!(self.selection, Selection::Tasks(_))
                && audits.any(|audit| {
                    !self.plain || ledger.header(audit).audit.as_deref() == Some("plain")
                })
        };
        let (mut tasks, pending): (Vec<u64>, Vec<u64>) =
            chosen.iter().copied().partition(is_confirmed);
        let cost = |tasks: &[u64]| tasks.iter().map(|&task| plan.cost(task)).sum::<f64>();
        let (before, all) = (cost(&tasks), cost(&chosen).max(f64::MIN_POSITIVE));

        let (stop, start) = (self.cancel.child(), Instant::now());
        let resources = limits::resources(self.simd, check_threads(self.threads)?, self.memory)?;
        let auditing = Auditing { options: self, checkpoint, resources, start, stop: &stop };
        let relay = Relay::start(&self.on_progress, &stop)?;
        let progress = |done: f64| Progress {
            share: ((before + done) / all).min(1.0),
            resumed_share: before / all,
            elapsed: start.elapsed(),
            ..Progress::default()
        };
        let work = || {
            let found = auditing.recount(&pending, |done| relay.send(progress(done)))?;
            let replaced =
                if self.repair { auditing.replace_the_wrong(&found)? } else { Results::new() };
            Ok((found, replaced))
        };
        let result = with_time_limit(self.time_limit, &stop, || {
            on_new_pool(resources.threads, &stop, work)?
        });
        relay.finish(None);
        let (found, replaced) = result?;

        let difference = |(entry, counted): (&Entry, Counted)| Difference {
            task: entry.task,
            recorded: entry.count,
            recounted: counted.count,
            source: ledger.source(entry),
            host: ledger.header(entry).host.clone(),
            replaced: replaced.get(&entry.task) == Some(&counted),
        };
        let differences = auditing.contradicted(&found).map(difference).collect();
        let confirmed_before = tasks.len();
        tasks.extend(found.keys());
        tasks.sort_unstable();
        Ok(AuditReport {
            finished: tasks.len() == chosen.len(),
            tasks,
            confirmed_before,
            tasks_total: chosen.len(),
            differences,
        })
    }
}

impl Auditing<'_> {
    fn recount(&self, tasks: &[u64], tick: impl FnMut(f64) + Send) -> Result<Results> {
        let is_plain = self.options.plain || self.checkpoint.subject.plan.parity().is_none();
        let (method, name) =
            if is_plain { (Method::Plain, "plain") } else { (Method::Audit, "mirrored") };
        let warn = |warning: &str| self.options.on_warning.call(warning);
        let create = || {
            let writer = Writer::create(
                self.folder(),
                Header { audit: Some(name.into()), ..self.header() },
                &warn,
            );
            writer
                .inspect_err(|error| {
                    warn(&format!("{error}; the audit goes on, but leaves no record"))
                })
                .ok()
        };
        self.work_out(tasks, method, create, |record, _| Some(record), tick)
    }

    /// Returns the new counts. Only those that agree with the audit are recorded.
    fn replace_the_wrong(&self, found: &Results) -> Result<Results> {
        let ledger = &self.checkpoint.ledger;
        let mut wrong: Vec<u64> = self.contradicted(found).map(|(entry, _)| entry.task).collect();
        wrong.dedup();
        let warn = |warning: &str| self.options.on_warning.call(warning);
        // It goes by the deal of the latest count, which `merge` takes for its own.
        let header = Header { shard: 0, shards: self.checkpoint.shards(), ..self.header() };
        let writer = (!wrong.is_empty())
            .then(|| Writer::create(self.folder(), header, &warn))
            .transpose()?;
        let replacement = |record: Record, counted: Counted| {
            let wrong =
                ledger.entries_of(record.task).iter().filter(|entry| !entry.agrees_with(counted));
            let replaces = wrong.map(|entry| ledger.header(entry).writer.clone()).collect();
            (found[&record.task] == counted).then_some(Record { replaces, ..record })
        };
        let counted = self.work_out(&wrong, Method::Count, || writer, replacement, |_| {})?;
        match counted.iter().find(|(task, counted)| found[task] != **counted) {
            Some((task, _)) => Err(Error::Check(format!(
                "on this host, the audit and a new count of task {task} differ, so its record is not \
                 replaced: run `queens verify` here, and audit the task on another host"
            ))),
            None => Ok(counted),
        }
    }

    fn work_out<'w>(
        &self,
        tasks: &[u64],
        method: Method,
        create: impl FnOnce() -> Option<Writer<'w>>,
        to_record: impl Fn(Record, Counted) -> Option<Record> + Sync,
        tick: impl FnMut(f64) + Send,
    ) -> Result<Results> {
        if tasks.is_empty() {
            return Ok(Results::new());
        }
        let (plan, results) = (&self.checkpoint.subject.plan, Mutex::new(Results::new()));
        let worker = worker(plan, method, self.resources)
            .map_err(|error| limits::explain(error, self.resources))?;
        let writer = create();
        let finish = |task: u64, counted: Counted, cpu: Duration| {
            let record = to_record(Record::new(task, counted, cpu, self.start.elapsed()), counted);
            writer.iter().zip(record).try_for_each(|(writer, record)| writer.append(&record))?;
            lock(&results).insert(task, counted);
            Ok(())
        };
        let runner = Runner { plan, worker: &*worker, stop: self.stop, finish: &finish };
        let work = || runner.run(&mut tasks.iter().copied(), tick);
        match &writer {
            Some(writer) => keeping(writer, self.stop, || {}, work)?,
            None => work()?,
        };
        Ok(std::mem::take(&mut lock(&results)))
    }

    fn contradicted<'a>(
        &'a self,
        found: &'a Results,
    ) -> impl Iterator<Item = (&'a Entry, Counted)> {
        let entries = |(&task, &counted)| {
            self.checkpoint.ledger.entries_of(task).iter().map(move |entry| (entry, counted))
        };
        found.iter().flat_map(entries).filter(|(entry, counted)| !entry.agrees_with(*counted))
    }

    fn header(&self) -> Header {
        let (subject, shard) = (&self.checkpoint.subject, self.options.shard);
        Header::new(subject.scheme, subject.plan.tasks(), [shard.index, shard.of], self.resources)
    }

    /// The first folder that was named, or that of the first file.
    fn folder(&self) -> &Path {
        let first = self.checkpoint.paths[0].as_path();
        let beside = first.parent().filter(|folder| !folder.as_os_str().is_empty());
        if first.is_file() { beside.unwrap_or(Path::new(".")) } else { first }
    }
}
