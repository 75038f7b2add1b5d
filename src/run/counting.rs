//! Runs a count: resumes, checks the back end, spreads the tasks and adds them up.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::count::Count;
use super::outcome::{Ending, Outcome};
use super::progress::Progress;
use super::relay::Relay;
use super::runner::{Runner, TICK, lock};
use super::self_check::{checked_worker, self_check};
use super::timers::{alongside, with_time_limit};
use super::workload::Workload;
use crate::board::symmetry::Symmetries;
use crate::checkpoint::{Balance, BalanceBook, Header, Ledger, Record, Rivals, Writer};
use crate::engine::cancel::Cancel;
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::shard::Shard;
use crate::engine::symmetric::symmetries;
use crate::engine::worker::{Counted, Worker};
use crate::error::{Error, Result};
use crate::machine;

const SECURE_EVERY: Duration = Duration::from_secs(2);

/// A count under way.
struct Counting<'a> {
    options: &'a Count,
    start: Instant,
    stop: &'a Cancel,
    relay: &'a Relay,
    plan: &'a Plan,
    workload: Workload,
    book: Mutex<BalanceBook>,
}

impl Count {
    /// Refuses at once whatever [`run`](Self::run) would, short of reading the checkpoint.
    pub fn check(&self) -> Result<()> {
        let scheme = self.scheme(None)?;
        checked_worker(scheme, &scheme.plan(), self.resources(scheme.engine())?).map(drop)
    }

    /// Counts. Being stopped is no error: see [`Outcome::ending`].
    pub fn run(&self) -> Result<Outcome> {
        let (start, stop) = (Instant::now(), self.cancel.child());
        self.resources(self.scheme(None)?.engine())?;
        let relay = Relay::start(&self.on_progress, &stop)?;
        let result =
            with_time_limit(self.time_limit, &stop, || self.run_until(&stop, start, &relay));
        let finished =
            result.as_ref().ok().filter(|(outcome, _)| outcome.ending == Ending::Finished);
        relay.finish(finished.map(|(_, resumed)| Progress {
            share: 1.0,
            elapsed: start.elapsed(),
            ..*resumed
        }));
        result.map(|(outcome, _)| outcome)
    }

    /// It also returns the progress that it began from.
    fn run_until(
        &self,
        stop: &Cancel,
        start: Instant,
        relay: &Relay,
    ) -> Result<(Outcome, Progress)> {
        let (mut ledger, checkpoint_was_read) = match self.read_checkpoint(stop) {
            Err(Error::Stopped) => (Ledger::default(), false),
            ledger => (ledger?, true),
        };
        let recorded = ledger.subject.take();
        let scheme = self.scheme(recorded.as_ref().map(|subject| subject.scheme))?;
        recorded.iter().try_for_each(|subject| subject.require(scheme, "this count"))?;
        let unrecorded = recorded.is_none();
        let plan = &recorded.map_or_else(|| scheme.plan(), |subject| subject.plan);
        let resources = self.resources(scheme.engine())?;
        let worker = checked_worker(scheme, plan, resources)?;

        let book = BalanceBook::new(
            plan,
            &ledger,
            self.checkpoint.as_ref().map(|folder| folder.display().to_string()),
        )?;
        book.check()?;
        ledger.check_audits()?;
        let workload = Workload::new(plan, self.shard.unwrap_or(Shard::WHOLE), &ledger)?;
        let tasks_before = lock(&workload.finished).0;
        let counting =
            Counting { options: self, start, stop, relay, plan, workload, book: Mutex::new(book) };
        let workload = &counting.workload;
        let (first_task, symmetries) = self.on_pool(resources.threads, stop, || {
            // Even a count with no tasks leaves a header, so that it can be merged.
            let has_work = checkpoint_was_read && (unrecorded || !workload.is_finished());
            let first_task =
                if has_work { counting.count(scheme, &*worker, resources, ledger)? } else { None };
            let wanted = self.distinct && workload.is_finished();
            Ok((first_task, if wanted { counting.symmetries(scheme)? } else { None }))
        })?;
        let ending = match workload.is_finished() && self.distinct == symmetries.is_some() {
            true => Ending::Finished,
            false if self.cancel.is_cancelled() => Ending::Cancelled,
            false => Ending::TimeLimit,
        };
        let (tasks_done, partial_count) = *lock(&workload.finished);
        let outcome = Outcome {
            ending,
            partial_count,
            tasks_done,
            tasks_total: workload.tasks,
            tasks_counted: tasks_done - tasks_before,
            first_task,
            checkpoint_was_read,
            balance: if checkpoint_was_read {
                lock(&counting.book).balance()
            } else {
                Balance::Incomplete
            },
            symmetries,
            engine: scheme.engine(),
            simd: resources.simd,
            threads: resources.threads,
            elapsed: workload.resumed.earlier + start.elapsed(),
            whole: self.shard.is_none(),
        };
        Ok((outcome, workload.resumed))
    }

    fn read_checkpoint(&self, stop: &Cancel) -> Result<Ledger> {
        let Some(folder) = &self.checkpoint else {
            return Ok(Ledger::default());
        };
        if folder.is_file() {
            return Err(Error::Checkpoint(format!(
                "{} is a file, but a count writes files of its own: name the folder that it is in",
                folder.display()
            )));
        }
        let ledger = match Ledger::read(&[folder], stop) {
            Err(Error::File { path, cause })
                if cause.kind() == ErrorKind::NotFound && &path == folder =>
            {
                Ledger::default()
            }
            ledger => ledger?,
        };
        ledger.warnings.iter().for_each(|warning| self.on_warning.call(warning));
        Ok(ledger)
    }
}

impl Counting<'_> {
    /// Returns how long the first task would have taken, if none ended.
    fn count(
        &self,
        scheme: Scheme,
        worker: &dyn Worker,
        resources: Resources,
        ledger: Ledger,
    ) -> Result<Option<Duration>> {
        let work = |writer: Option<&Writer>| match self_check(scheme, resources, self.stop) {
            Err(Error::Stopped) => Ok(None),
            checked => checked.and_then(|()| self.count_tasks(worker, writer)),
        };
        let Some(folder) = &self.options.checkpoint else {
            return work(None);
        };
        let (shard, warn) =
            (self.workload.shard, |warning: &str| self.options.on_warning.call(warning));
        let header = Header::new(scheme, self.plan.tasks(), [shard.index, shard.of], resources);
        let (rivals, mut next_look) =
            (Rivals::new(folder, &header, &ledger.files), Some(Duration::ZERO));
        let writer = Writer::create(folder, header, &warn)?;
        writer.inherit(
            &ledger,
            ledger.settled()?.iter().filter(|entry| self.workload.has(entry.task)),
        );
        drop(ledger);
        // A shared folder may have thousands of writers, so each looks ever less often.
        let mut look_for_rivals = |elapsed: Duration| {
            if next_look.is_some_and(|next| elapsed >= next) {
                let rival = rivals.find().inspect(|rival| warn(&rival_warning(rival)));
                next_look = rival.is_none().then(|| 2 * self.start.elapsed());
            }
        };
        let counted = keeping(
            &writer,
            self.stop,
            || look_for_rivals(self.start.elapsed()),
            || work(Some(&writer)),
        );
        look_for_rivals(Duration::MAX);
        counted
    }

    fn count_tasks(
        &self,
        worker: &dyn Worker,
        writer: Option<&Writer>,
    ) -> Result<Option<Duration>> {
        let (workload, host) = (&self.workload, machine::host_name());
        let finish = |task: u64, counted: Counted, cpu: Duration| {
            let record = Record::new(task, counted, cpu, self.start.elapsed());
            writer.iter().try_for_each(|writer| writer.append(&record))?;
            workload.add(counted.count)?;
            let mut book = lock(&self.book);
            if book.enter(task, counted.balance, &host) { Ok(()) } else { book.check() }
        };
        let runner = Runner { plan: self.plan, worker, stop: self.stop, finish: &finish };
        let mut pending = (0..self.plan.tasks()).filter(|&task| workload.is_pending(task));
        runner.run(&mut pending, |cost| {
            self.report(workload.resumed.share + cost / workload.cost.max(f64::MIN_POSITIVE))
        })
    }

    fn report(&self, share: f64) {
        self.relay.send(Progress {
            share: share.min(1.0),
            elapsed: self.start.elapsed(),
            ..self.workload.resumed
        });
    }

    /// `None` if it is stopped.
    fn symmetries(&self, scheme: Scheme) -> Result<Option<Symmetries>> {
        let total = lock(&self.workload.finished).1;
        let tick = || {
            self.report(1.0);
            TICK
        };
        match alongside(TICK, tick, || symmetries(scheme, total, self.stop)) {
            Err(Error::Stopped) => Ok(None),
            symmetries => symmetries.map(Some),
        }
    }
}

/// Secures the writer's file during `work`, calling `also` each time, and at the end. If the file
/// cannot be kept, this cancels `stop` and fails.
pub(super) fn keeping<R>(
    writer: &Writer,
    stop: &Cancel,
    mut also: impl FnMut() + Send,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let mut kept = Ok(());
    let secure = || {
        kept = writer.secure(false).inspect_err(|_| stop.cancel());
        also();
        if kept.is_ok() { SECURE_EVERY } else { Duration::MAX }
    };
    let result = alongside(SECURE_EVERY, secure, work);
    let secured = kept.and_then(|()| writer.secure(true));
    result.and_then(|result| secured.map(|()| result))
}

fn rival_warning(file: &Path) -> String {
    format!(
        "another process has been counting the same tasks, into {}. The total stays right, but the \
         work is done twice: give each process a shard of its own",
        file.display()
    )
}
