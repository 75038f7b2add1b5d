//! Runs an audit: does the chosen tasks again, records them, and replaces what is wrong.

use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::super::task_evidence::{TaskEvidence, TaskState};
use super::super::weighing::Weighing;
use super::audit::Audit;
use super::audit_report::{AuditReport, Difference};
use super::counted_by::counted_by;
use super::selection::{Selection, shard_of};
use crate::checkpoint::{
    Checkpoint, Choice, Entry, Header, Record, Times, Writer, folder_of, of_task,
};
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::tables::Method;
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
    choice: Choice,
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
        if shard.of > 1 && matches!(self.selection, Selection::Sample { seed: None, .. }) {
            return Err(Error::Invalid(
                "the shards of an audit must share one sample: give them all the same seed, drawn after the \
                 records were in"
                    .into(),
            ));
        }
        let is_done = |task: TaskEvidence| self.thorough_audits(task, weighing).next().is_some();
        let choice = self.selection.choice(weighing, (!self.again).then_some(&is_done))?;
        let seed = choice.seed.as_ref().and_then(|seed| seed.parse().ok());
        let mut chosen = self.selection.tasks(weighing, seed)?;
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
            choice,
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
            seed,
            confirmed_before: confirmed.len(),
            tasks_total: chosen.len(),
            differences,
            failure,
        })
    }

    /// The earlier audits of a task that are as thorough as this one.
    fn thorough_audits<'a>(
        &self,
        task: TaskEvidence<'a>,
        weighing: &Weighing,
    ) -> impl Iterator<Item = &'a Entry> {
        task.own_audits().filter(|audit| !self.plain || weighing.ledger.header(audit).is_plain())
    }

    /// Whether an earlier audit will do. It will not where the balance shows that a line is wrong, or where a
    /// file that is not read may say so.
    fn may_pass_over(&self, task: TaskEvidence, weighing: &Weighing) -> bool {
        !self.again
            && !matches!(self.selection, Selection::Tasks(_))
            && task.state() == TaskState::Confirmed
            && self.thorough_audits(task, weighing).next().is_some()
            && weighing
                .ledger
                .unread_audits
                .iter()
                .all(|file| weighing.is_audited_despite(task, file))
            && !weighing.book.fails_at(task.number())
    }
}

impl Auditing<'_> {
    /// `tick` gets the cost done.
    fn recount(&self, tasks: &[TaskEvidence], tick: &(dyn Fn(f64) + Sync)) -> Result<()> {
        let mut cost_before = 0.0;
        let mut writer: Option<(bool, Option<Writer>)> = None;
        let warn = |warning: &str| self.request.options.on_warning.call(warning);
        for (approach, tasks) in
            Self::by_approach(tasks.iter().copied(), |task| self.approach_to(task))
        {
            let worker = self.worker(approach)?;
            let is_plain = approach == Approach::Plain;
            // A file has one kind of audit.
            writer.take_if(|(was_plain, _)| *was_plain != is_plain);
            let (_, writer) = writer.get_or_insert_with(|| {
                let writer = Writer::create(self.folder(), self.audit_header(is_plain), &warn);
                let go_on = |error: &Error| {
                    warn(&format!("{error}; the audit goes on, but leaves no record"))
                };
                (is_plain, writer.inspect_err(go_on).ok())
            });
            let finish = |task: u64, counted: Counted, times: Times| {
                lock(&self.found).insert(task, counted);
                if self.wrong_lines(task, counted).next().is_some() {
                    lock(&self.untold).push(task);
                }
                let record =
                    Record { methods: worker.methods(task), ..Record::new(task, counted, times) };
                writer.as_ref().map_or(Ok(()), |writer| writer.append(&record))
            };
            self.work_out(&tasks, &*worker, writer.as_ref(), &finish, &|cost| {
                tick(cost_before + cost)
            })?;
            cost_before += tasks.iter().map(|&task| self.weighing.plan.cost(task)).sum::<f64>();
        }
        Ok(())
    }

    fn by_approach<'t>(
        tasks: impl Iterator<Item = TaskEvidence<'t>>,
        approach: impl Fn(TaskEvidence) -> Approach,
    ) -> BTreeMap<Approach, Vec<u64>> {
        let mut by_approach: BTreeMap<_, Vec<_>> = BTreeMap::new();
        tasks.for_each(|task| by_approach.entry(approach(task)).or_default().push(task.number()));
        by_approach
    }

    /// The methods of a task's first record, if its engine has any.
    fn counted_by(&self, task: TaskEvidence) -> Option<[Method; 2]> {
        let layer = self.weighing.plan.parity()?.layer_of(task.number());
        Some(counted_by(self.weighing.ledger, &task.records[0], layer))
    }

    /// Only the plain method may settle a dispute that it is part of, since the others could share a
    /// faulty kernel.
    fn approach_to(&self, task: TaskEvidence) -> Approach {
        let is_plain = |audit: &Entry| self.weighing.ledger.header(audit).is_plain();
        let plain_disputes = task.state() == TaskState::Disputed && task.own_audits().any(is_plain);
        match (self.weighing.plan, self.counted_by(task)) {
            _ if self.request.plain || plain_disputes => Approach::Plain,
            (Plan::Colours(_) | Plan::Folded(_), _) => Approach::OtherKernel,
            (_, methods) => methods.map_or(Approach::Plain, Approach::Mirrored),
        }
    }

    /// Counts each task with a difference once more, by the methods of its record. If that agrees with this
    /// audit, it is recorded, and makes every line that disagrees void.
    fn repair(&self) -> Result<()> {
        let found = lock(&self.found).clone();
        let has_difference = |task: &u64| self.wrong_lines(*task, found[task]).next().is_some();
        let tasks =
            found.keys().copied().filter(has_difference).filter_map(|it| self.weighing.task(it));
        let recount =
            |task: TaskEvidence| self.counted_by(task).map_or(Approach::Fastest, Approach::Recount);
        let unsettled = Mutex::new(BTreeSet::new());
        let writers = Mutex::new(BTreeMap::new());
        let warn = |warning: &str| self.request.options.on_warning.call(warning);
        for (approach, tasks) in Self::by_approach(tasks, recount) {
            let worker = self.worker(approach)?;
            let finish = |task: u64, counted: Counted, times: Times| {
                if counted != found[&task] {
                    lock(&unsettled).insert(task);
                    return Ok(());
                }
                let record = Record::of_a_count(task, counted, times, &*worker);
                self.replace(record, &mut lock(&writers), &warn)?;
                lock(&self.repaired).insert(task);
                Ok(())
            };
            self.work_out(&tasks, &*worker, None, &finish, &|_| {})?;
        }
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

    /// Writes a task's right `record` into each folder that has a wrong line, since it can make no others void.
    fn replace<'w>(
        &self,
        mut record: Record,
        writers: &mut BTreeMap<u32, Writer<'w>>,
        warn: &'w (dyn Fn(&str) + Sync),
    ) -> Result<()> {
        let ledger = self.weighing.ledger;
        let right = Counted { count: record.count, balance: record.balance };
        let mut folders = BTreeMap::new();
        // Lines that an earlier repair made void are named too, in case this one overrules that one's audit.
        for (lines, names) in
            [(&ledger.records, &mut record.replaces), (&ledger.audits, &mut record.overrules)]
        {
            for line in of_task(lines, record.task).iter().filter(|line| !line.agrees_with(right)) {
                folders.insert(ledger.folder(line), ledger.folder_path(line));
                names.push(ledger.header(line).writer.clone());
            }
            names.dedup();
        }
        // It goes by the deal of the latest count, which `merge` takes for its own.
        let header = || Header { shard: 0, shards: self.checkpoint.shards(), ..self.header() };
        for (number, folder) in folders {
            let known = writers.values().next().map(|writer| writer.header().clone());
            let writer = match writers.entry(number) {
                btree_map::Entry::Occupied(writer) => writer.into_mut(),
                btree_map::Entry::Vacant(room) => {
                    room.insert(Writer::create(folder, known.unwrap_or_else(header), warn)?)
                }
            };
            writer.append(&record)?;
            writer.secure(true)?;
        }
        Ok(())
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
        let runner =
            Runner { plan: self.weighing.plan, worker, stop: self.stop, finish, start: self.start };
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

    fn audit_header(&self, is_plain: bool) -> Header {
        let unread = &self.weighing.ledger.unread_audits;
        Header {
            audit: Some(self.weighing.plan.name_of_audit(is_plain).into()),
            choice: Some(self.choice.clone()),
            despite: unread.iter().map(|file| file.fingerprint.clone()).collect(),
            ..self.header()
        }
    }

    /// The first folder that was named, or that of the first file.
    fn folder(&self) -> &Path {
        let first = self.checkpoint.paths[0].as_path();
        if first.is_file() { folder_of(first) } else { first }
    }
}
