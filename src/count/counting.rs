//! Runs a count: resumes, checks the back end, spreads the tasks and adds them up.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::count::Count;
use super::outcome::{Ending, Outcome};
use super::workload::Workload;
use crate::board::symmetry::Symmetries;
use crate::checkpoint::{Checkpoint, Header, Loading, Record, Rivals, Times, Writer};
use crate::engine::cancel::Cancel;
use crate::engine::parity::plan::{Numbering, ParityPlan};
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::worker::{Counted, Worker};
use crate::error::{Error, Result};
use crate::evidence::{Balance, BalanceBook, Verdict, Weighing, weigh};
use crate::machine;
use crate::run::keeping::keeping;
use crate::run::progress::Progress;
use crate::run::relay::Relay;
use crate::run::runner::{Runner, TICK, lock};
use crate::run::self_check::{checked_worker, self_check};
use crate::run::symmetric_counts::{check_memory, symmetries};
use crate::run::timers::{alongside, with_time_limit};

/// A count under way.
struct Counting<'a> {
    request: &'a Count,
    start: Instant,
    stop: &'a Cancel,
    relay: &'a Relay,
    scheme: Scheme,
    plan: &'a Plan,
    resources: Resources,
    workload: Workload,
    book: Mutex<BalanceBook>,
}

/// A count's own file, and the watch for others with the same tasks.
struct Recording<'a> {
    writer: Writer<'a>,
    rivals: Rivals,
}

impl Count {
    /// Refuses at once whatever [`run`](Self::run) would, short of reading the checkpoint.
    pub fn check(&self) -> Result<()> {
        let scheme = self.scheme_for(None)?;
        let resources = self.resources(scheme.engine())?;
        self.worker(scheme, &self.plan_of(scheme), resources).map(drop)
    }

    /// The theorem that takes the place of this count. A checkpoint or chosen tasks ask for the search.
    pub(super) fn theorem(&self, scheme: Scheme) -> Option<&'static str> {
        scheme.theorem().filter(|_| self.checkpoint.is_none() && !self.is_partial())
    }

    pub(super) fn plan_of(&self, scheme: Scheme) -> Plan {
        let needs_numbers = self.checkpoint.is_some() || self.is_partial() || self.scheme.is_some();
        match scheme {
            _ if self.theorem(scheme).is_some() => Plan::Empty,
            Scheme::Parity { n, .. } if !needs_numbers => Plan::Parity(ParityPlan::unnumbered(n)),
            _ => scheme.plan(),
        }
    }

    fn worker<'a>(
        &self,
        scheme: Scheme,
        plan: &'a Plan,
        resources: Resources,
    ) -> Result<Box<dyn Worker + 'a>> {
        let worker = checked_worker(scheme, plan, self.approach, resources)?;
        if self.distinct {
            check_memory(scheme, resources)?;
        }
        Ok(worker)
    }

    /// Counts. Being stopped is no error: see [`Outcome::ending`].
    pub fn run(&self) -> Result<Outcome> {
        let start = Instant::now();
        let stop = self.options.cancel.child();
        self.resources(self.scheme_for(None)?.engine())?;
        let relay = Relay::start(&self.options.on_progress, &stop)?;
        let work = || self.run_until(&stop, start, &relay);
        let result = with_time_limit(self.options.time_limit, &stop, work);
        let last_progress = match &result {
            Ok((Outcome { ending: Ending::Finished, .. }, resumed)) => {
                Some(Progress { share: 1.0, elapsed: start.elapsed(), ..*resumed })
            }
            _ => None,
        };
        relay.finish(last_progress);
        result.map(|(outcome, _)| outcome)
    }

    /// It also returns the progress that it began from.
    fn run_until(
        &self,
        stop: &Cancel,
        start: Instant,
        relay: &Relay,
    ) -> Result<(Outcome, Progress)> {
        let (Loading { ledger, subject, .. }, checkpoint_was_read) =
            match self.read_checkpoint(stop) {
                Err(Error::Stopped) => (Loading::default(), false),
                loaded => (loaded?, true),
            };
        let is_new = subject.is_none();
        let (scheme, plan) = self.subject(subject)?;
        let plan = &plan;
        let resources = self.resources(scheme.engine())?;
        let worker = self.worker(scheme, plan, resources)?;

        let place = self.checkpoint.as_ref().map(|folder| folder.display().to_string());
        let weighing = weigh(&ledger, scheme, plan, place);
        let verdict_before = weighing.verdict()?;
        verdict_before.check_lines()?;
        let workload = Workload::new(&weighing, self)?;
        let tasks_before = workload.finished().tasks;
        // Even a count with no tasks leaves a header, so that it can be merged.
        let has_work = checkpoint_was_read && (is_new || !workload.is_finished());
        // An audit that is not read withholds the total, but the counting can go on.
        match verdict_before.check_tasks() {
            Err(error) if has_work || self.is_partial() => {
                self.options.on_warning.call(&error.to_string())
            }
            checked => checked?,
        }
        if has_work
            && !is_new
            && scheme == (Scheme::Parity { n: self.n, numbering: Numbering::Tori })
        {
            self.on_note.call(
                "this checkpoint has the scheme tori-1, and goes on in it. A count in a new folder \
                 takes stars-1, which is several times faster on a large board",
            );
        }
        let book = Mutex::new(weighing.book.clone());
        let counting =
            Counting { request: self, start, stop, relay, scheme, plan, resources, workload, book };
        let warn = |warning: &str| self.options.on_warning.call(warning);
        let folder = self.checkpoint.as_deref().filter(|_| has_work);
        let recording =
            folder.map(|folder| counting.record_in(folder, &weighing, &warn)).transpose()?;
        drop(weighing);
        drop(ledger);

        let workload = &counting.workload;
        let (first_task, mut verdict, symmetries) =
            self.options.on_pool(resources.threads, stop, || {
                let first_task = if has_work { counting.count(&*worker, recording)? } else { None };
                let verdict = counting.verdict(verdict_before, has_work)?;
                let symmetries = match verdict.total() {
                    Some(total) if self.distinct => counting.symmetries(total)?,
                    _ => None,
                };
                Ok((first_task, verdict, symmetries))
            })?;
        if !checkpoint_was_read {
            verdict.balance = Balance::Incomplete;
        }
        let lacks_symmetries = self.distinct && verdict.total().is_some() && symmetries.is_none();
        let ending = match workload.is_finished() && !lacks_symmetries {
            true => Ending::Finished,
            false if self.options.cancel.is_cancelled() => Ending::Cancelled,
            false => Ending::TimeLimit,
        };
        let finished = workload.finished();
        let outcome = Outcome {
            ending,
            partial_count: verdict.sum().unwrap_or(finished.sum),
            tasks_done: finished.tasks,
            tasks_total: workload.tasks,
            tasks_counted: finished.tasks - tasks_before,
            first_task,
            checkpoint_was_read,
            balance: verdict.balance,
            symmetries,
            theorem: self.theorem(scheme),
            engine: scheme.engine(),
            simd: resources.simd,
            threads: resources.threads,
            elapsed: workload.resumed.earlier + start.elapsed(),
            verdict,
        };
        Ok((outcome, workload.resumed))
    }

    pub(super) fn read_checkpoint(&self, stop: &Cancel) -> Result<Loading> {
        let Some(folder) = &self.checkpoint else {
            return Ok(Loading::default());
        };
        let loaded = Loading::read_own_folder(folder, stop)?;
        loaded.ledger.warnings.iter().for_each(|warning| self.options.on_warning.call(warning));
        Ok(loaded)
    }
}

impl Counting<'_> {
    fn record_in<'w>(
        &self,
        folder: &Path,
        weighing: &Weighing,
        warn: &'w (dyn Fn(&str) + Sync),
    ) -> Result<Recording<'w>> {
        let shard = self.workload.shard;
        let mut header = Header::new(self.scheme, self.plan.tasks(), shard, self.resources);
        header.chosen_tasks = self.request.tasks.as_ref().map(|_| self.workload.tasks);
        header.term = self.request.term.map(|(sequence, index)| (sequence.into(), index));
        let rivals = Rivals::new(folder, &header, &weighing.ledger.files);
        let writer = Writer::create(folder, header, warn)?;
        let ours = weighing
            .records
            .standing
            .iter()
            .filter(|entry| self.workload.ours.contains(entry.task));
        writer.inherit(weighing.ledger, ours);
        Ok(Recording { writer, rivals })
    }

    /// Returns how long the first task would have taken, if none ended.
    fn count(&self, worker: &dyn Worker, recording: Option<Recording>) -> Result<Option<Duration>> {
        let work =
            |writer: Option<&Writer>| match self_check(self.scheme, self.resources, self.stop) {
                Err(Error::Stopped) => Ok(None),
                checked => checked.and_then(|()| self.count_tasks(worker, writer)),
            };
        let Some(Recording { writer, rivals }) = recording else {
            return work(None);
        };
        // A shared folder may have thousands of writers, so each looks ever less often.
        let mut next_look = Some(Duration::ZERO);
        let mut look_for_rivals = |elapsed: Duration| {
            if next_look.is_some_and(|next| elapsed >= next) {
                let rival = rivals.find();
                if let Some(rival) = &rival {
                    self.request.options.on_warning.call(&rival_warning(rival));
                }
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

    /// The verdict at the end, given the one on what the checkpoint had at the start.
    fn verdict(&self, before: Verdict, has_counted: bool) -> Result<Verdict> {
        let has_total = !self.request.is_partial() && self.workload.is_finished();
        match &self.request.checkpoint {
            Some(_) if has_total && !has_counted => Ok(before),
            Some(folder) if has_total => weigh_again(folder),
            _ => {
                let sum = has_total.then(|| self.workload.finished().sum);
                Ok(Verdict::new(self.scheme, sum, &lock(&self.book), [None, None], before.caveats))
            }
        }
    }

    fn count_tasks(
        &self,
        worker: &dyn Worker,
        writer: Option<&Writer>,
    ) -> Result<Option<Duration>> {
        let workload = &self.workload;
        let host = machine::host_name();
        let finish = |task: u64, counted: Counted, times: Times| {
            if let Some(writer) = writer {
                writer.append(&Record::of_a_count(task, counted, times, worker))?;
            }
            workload.add(counted.count)?;
            let mut book = lock(&self.book);
            book.enter(task, counted.balance, &host);
            let failure = if book.fails_at(task) { book.failure() } else { None };
            failure.map_or(Ok(()), |message| Err(Error::Balance(message)))
        };
        let runner =
            Runner { plan: self.plan, worker, stop: self.stop, finish: &finish, start: self.start };
        let mut pending = workload.pending();
        runner.run(&mut pending, |cost| self.report(workload.share_after(cost)))
    }

    fn report(&self, share: f64) {
        self.relay.send(Progress { share, elapsed: self.start.elapsed(), ..self.workload.resumed });
    }

    /// `None` if it is stopped.
    fn symmetries(&self, total: u128) -> Result<Option<Symmetries>> {
        let tick = || {
            self.report(1.0);
            TICK
        };
        match alongside(TICK, tick, || symmetries(self.scheme, total, self.resources, self.stop)) {
            Err(Error::Stopped) => Ok(None),
            symmetries => symmetries.map(Some),
        }
    }
}

/// The verdict on a finished count's folder as it is now. An audit or another count may have
/// contradicted a task in the meantime.
fn weigh_again(folder: &Path) -> Result<Verdict> {
    let verdict = Checkpoint::open(&[folder])?.verdict()?;
    verdict.check_tasks()?;
    match verdict.sum() {
        Some(_) => Ok(verdict),
        None => Err(Error::Checkpoint(format!(
            "{} lost records while it was counted: run the same command again",
            folder.display()
        ))),
    }
}

fn rival_warning(file: &Path) -> String {
    format!(
        "another process has been counting the same tasks, into {}. The total stays right, but the \
         work is done twice: give each process a shard of its own",
        file.display()
    )
}
