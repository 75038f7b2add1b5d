//! Runs an audit: does the chosen tasks again, records them, and replaces what is wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::super::task_evidence::{TaskEvidence, TaskState};
use super::super::weighing::Weighing;
use super::audit::Audit;
use super::audit_report::{AuditReport, Difference};
use super::selection::{Selection, shard_of};
use crate::checkpoint::{Checkpoint, Entry, Header, Record, Writer};
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::resources::Resources;
use crate::engine::worker::{Counted, Worker};
use crate::error::{Error, Result};
use crate::run::keeping::keeping;
use crate::run::limits;
use crate::run::progress::Progress;
use crate::run::relay::Relay;
use crate::run::runner::{Finish, Runner, lock};
use crate::run::timers::with_time_limit;
use crate::run::workers::worker;
use crate::wording::ranges;

/// An audit that has run this long tells of each difference at once, and not only at its end.
const LONG_AUDIT: Duration = Duration::from_secs(10);

/// An audit under way. What it finds is kept here, so that no error can lose it.
struct Auditing<'a> {
    request: &'a Audit,
    checkpoint: &'a Checkpoint,
    weighing: &'a Weighing<'a>,
    resources: Resources,
    start: Instant,
    stop: &'a Cancel,
    found: Mutex<BTreeMap<u64, Counted>>,
    /// The tasks with a difference that nobody has been told of.
    untold: Mutex<Vec<u64>>,
    /// The tasks whose replacements are safely written.
    repaired: Mutex<BTreeSet<u64>>,
}

impl Audit {
    /// Audits. Having no task to check is an error, unless the count has none. A folder that cannot
    /// be written to is audited all the same, with a warning. Once the audit has found a difference,
    /// any error goes into [`AuditReport::failure`], so that the difference is not lost.
    pub fn run(&self, checkpoint: &Checkpoint) -> Result<AuditReport> {
        let shard = self.shard.check()?;
        let weighing = &checkpoint.weigh();
        let mut chosen = self.selection.tasks(weighing)?;
        chosen.retain(|task| shard_of(task.number(), shard.of) == shard.index);
        let (confirmed, pending): (Vec<_>, Vec<_>) =
            chosen.iter().partition(|&&task| self.may_pass_over(task, weighing));
        let cost = |tasks: &[TaskEvidence]| -> f64 {
            tasks.iter().map(|task| weighing.plan.cost(task.number())).sum()
        };
        let cost_before = cost(&confirmed);
        let whole_cost = cost(&chosen).max(f64::MIN_POSITIVE);

        let stop = &self.options.cancel.child();
        let auditing = Auditing {
            request: self,
            checkpoint,
            weighing,
            resources: self.options.resources()?,
            start: Instant::now(),
            stop,
            found: Mutex::default(),
            untold: Mutex::default(),
            repaired: Mutex::default(),
        };
        let relay = Relay::start(&self.options.on_progress, stop)?;
        let tick = |cost_done: f64| {
            auditing.tell_of_differences();
            relay.send(Progress {
                share: ((cost_before + cost_done) / whole_cost).min(1.0),
                resumed_share: cost_before / whole_cost,
                elapsed: auditing.start.elapsed(),
                ..Progress::default()
            });
        };
        let work = || {
            auditing.recount(&pending, &tick)?;
            if self.repair { auditing.repair() } else { Ok(()) }
        };
        let ended = with_time_limit(self.options.time_limit, stop, || {
            self.options.on_pool(auditing.resources.threads, stop, work)
        });
        relay.finish(None);

        let differences = auditing.differences();
        let failure = match ended {
            Err(error) if differences.is_empty() => return Err(error),
            ended => ended.err().map(|error| error.to_string()),
        };
        let mut tasks: Vec<u64> = confirmed.iter().map(|task| task.number()).collect();
        tasks.extend(lock(&auditing.found).keys());
        tasks.sort_unstable();
        Ok(AuditReport {
            finished: tasks.len() == chosen.len() && failure.is_none(),
            tasks,
            confirmed_before: confirmed.len(),
            tasks_total: chosen.len(),
            differences,
            failure,
        })
    }

    /// Whether an earlier audit will do. It will not where the balance shows that a line is wrong.
    fn may_pass_over(&self, task: TaskEvidence, weighing: &Weighing) -> bool {
        let is_thorough = |audit: &Entry| !self.plain || weighing.ledger.header(audit).is_plain();
        !self.again
            && !matches!(self.selection, Selection::Tasks(_))
            && task.state() == TaskState::Confirmed
            && task.audits.iter().any(is_thorough)
            && !weighing.book.fails_at(task.number())
    }
}

impl Auditing<'_> {
    /// `tick` gets the cost done.
    fn recount(&self, tasks: &[TaskEvidence], tick: &(dyn Fn(f64) + Sync)) -> Result<()> {
        let mut cost_before = 0.0;
        for approach in [Approach::Mirrored, Approach::Plain] {
            let ours = tasks.iter().filter(|&&task| self.approach_to(task) == approach);
            let numbers: Vec<u64> = ours.map(|task| task.number()).collect();
            if !numbers.is_empty() {
                self.recount_by(approach, &numbers, &|cost| tick(cost_before + cost))?;
            }
            cost_before += numbers.iter().map(|&task| self.weighing.plan.cost(task)).sum::<f64>();
        }
        Ok(())
    }

    /// Only the plain method may settle a dispute that it is part of, since the others could share a
    /// faulty kernel.
    fn approach_to(&self, task: TaskEvidence) -> Approach {
        let is_plain = |audit: &Entry| self.weighing.ledger.header(audit).is_plain();
        let plain_disputes =
            task.state() == TaskState::Disputed && task.audits.iter().any(is_plain);
        if self.request.plain || plain_disputes || self.weighing.plan.parity().is_none() {
            Approach::Plain
        } else {
            Approach::Mirrored
        }
    }

    fn recount_by(
        &self,
        approach: Approach,
        tasks: &[u64],
        tick: &(dyn Fn(f64) + Sync),
    ) -> Result<()> {
        let worker = self.worker(approach)?;
        let warn = |warning: &str| self.request.options.on_warning.call(warning);
        let header = self.header().of_an_audit(approach == Approach::Plain);
        let writer = Writer::create(self.folder(), header, &warn)
            .inspect_err(|error| warn(&format!("{error}; the audit goes on, but leaves no record")))
            .ok();
        let finish = |task: u64, counted: Counted, cpu: Duration| {
            lock(&self.found).insert(task, counted);
            if self.wrong_lines(task, counted).next().is_some() {
                lock(&self.untold).push(task);
            }
            let record = Record::new(task, counted, cpu, self.start.elapsed());
            writer.as_ref().map_or(Ok(()), |writer| writer.append(&record))
        };
        self.work_out(tasks, &*worker, writer.as_ref(), &finish, tick)
    }

    /// Counts each task with a difference once more. If that agrees with this audit, it is recorded,
    /// and makes every line that disagrees void.
    fn repair(&self) -> Result<()> {
        let found = lock(&self.found).clone();
        let has_difference = |task: &u64| self.wrong_lines(*task, found[task]).next().is_some();
        let tasks: Vec<u64> = found.keys().copied().filter(has_difference).collect();
        if tasks.is_empty() || self.stop.is_cancelled() {
            return Ok(());
        }
        let worker = self.worker(Approach::Fastest)?;
        let warn = |warning: &str| self.request.options.on_warning.call(warning);
        // It goes by the deal of the latest count, which `merge` takes for its own.
        let header = Header { shard: 0, shards: self.checkpoint.shards(), ..self.header() };
        let writer = Writer::create(self.folder(), header, &warn)?;
        let written = Mutex::new(BTreeSet::new());
        let unsettled = Mutex::new(BTreeSet::new());
        let finish = |task: u64, counted: Counted, cpu: Duration| {
            if counted == found[&task] {
                writer.append(&self.replacement(task, counted, cpu))?;
                lock(&written).insert(task);
            } else {
                lock(&unsettled).insert(task);
            }
            Ok(())
        };
        self.work_out(&tasks, &*worker, Some(&writer), &finish, &|_| {})?;
        lock(&self.repaired).append(&mut lock(&written));
        let unsettled = lock(&unsettled);
        if unsettled.is_empty() {
            return Ok(());
        }
        Err(Error::Check(format!(
            "on this host, the audit and a new count of task {} differ, so its record is not \
             replaced: run `queens verify` here, and audit the task on another host",
            ranges(unsettled.iter().copied())
        )))
    }

    fn replacement(&self, task: u64, counted: Counted, cpu: Duration) -> Record {
        let mut record = Record::of_a_count(task, counted, cpu, self.start.elapsed());
        for line in self.wrong_lines(task, counted) {
            let header = self.weighing.ledger.header(line);
            let writers =
                if header.audit.is_some() { &mut record.overrules } else { &mut record.replaces };
            writers.push(header.writer.clone());
        }
        record
    }

    fn worker(&self, approach: Approach) -> Result<Box<dyn Worker + '_>> {
        worker(self.weighing.plan, approach, self.resources)
            .map_err(|error| limits::explain(error, self.resources))
    }

    fn work_out(
        &self,
        tasks: &[u64],
        worker: &dyn Worker,
        writer: Option<&Writer>,
        finish: Finish,
        tick: &(dyn Fn(f64) + Sync),
    ) -> Result<()> {
        let runner = Runner { plan: self.weighing.plan, worker, stop: self.stop, finish };
        let work = || runner.run(&mut tasks.iter().copied(), tick).map(drop);
        match writer {
            Some(writer) => keeping(writer, self.stop, || {}, work),
            None => work(),
        }
    }

    /// The standing lines of a task that disagree with its `right` result.
    fn wrong_lines(&self, task: u64, right: Counted) -> impl Iterator<Item = &Entry> {
        let lines = self.weighing.task(task).into_iter().flat_map(TaskEvidence::lines);
        lines.filter(move |line| !line.agrees_with(right))
    }

    fn differences(&self) -> Vec<Difference> {
        let ledger = self.weighing.ledger;
        let repaired = lock(&self.repaired);
        let mut differences = Vec::new();
        for (&task, &counted) in lock(&self.found).iter() {
            differences.extend(self.wrong_lines(task, counted).map(|line| Difference {
                task,
                recorded: line.count,
                recounted: counted.count,
                source: ledger.source(line),
                host: ledger.header(line).host.clone(),
                contributor: ledger.header(line).contributor.clone(),
                is_audit: ledger.header(line).audit.is_some(),
                replaced: repaired.contains(&task),
            }));
        }
        differences
    }

    /// A long audit may be killed before it can report.
    fn tell_of_differences(&self) {
        if self.start.elapsed() < LONG_AUDIT {
            return;
        }
        let untold = std::mem::take(&mut *lock(&self.untold));
        for task in untold {
            let counted = lock(&self.found)[&task];
            for line in self.wrong_lines(task, counted) {
                let source = self.weighing.ledger.source(line);
                let warning = format!("task {task} differs from {source}; the audit goes on");
                self.request.options.on_warning.call(&warning);
            }
        }
    }

    fn header(&self) -> Header {
        let Weighing { scheme, plan, .. } = self.weighing;
        Header::new(*scheme, plan.tasks(), self.request.shard, self.resources)
    }

    /// The first folder that was named, or that of the first file.
    fn folder(&self) -> &Path {
        let first = self.checkpoint.paths[0].as_path();
        let beside = first.parent().filter(|folder| !folder.as_os_str().is_empty());
        if first.is_file() { beside.unwrap_or(Path::new(".")) } else { first }
    }
}
