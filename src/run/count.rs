//! Runs a count: resumes, checks the back end, spreads the tasks and adds them up.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use super::options::Count;
use super::outcome::{Ending, Outcome};
use super::progress::Progress;
use super::rehearsal::rehearse;
use super::runner::{Runner, lock, while_ticking};
use super::shard::Shard;
use super::workload::Workload;
use crate::board::symmetry::Symmetries;
use crate::checkpoint::{Ledger, Record, Writer};
use crate::engine::scheme::Scheme;
use crate::engine::symmetric::symmetries;
use crate::engine::watch::Cancel;
use crate::engine::{Plan, Resources, Worker};
use crate::error::{self, Error, Result};

const SYNC_EVERY: Duration = Duration::from_secs(3);

/// One run's clock and its means of stopping.
struct Run<'a> {
    options: &'a Count,
    start: Instant,
    stop: Cancel,
}

impl Count {
    /// Refuses at once whatever [`run`](Self::run) would, short of reading the checkpoint.
    pub fn check(&self) -> Result<()> {
        let scheme = self.scheme(None)?;
        scheme.plan().worker(self.resources(scheme.engine())?).map(drop)
    }

    /// Counts. Being stopped is no error: see [`Outcome::ending`].
    pub fn run(&self) -> Result<Outcome> {
        let run = Run { options: self, start: Instant::now(), stop: self.cancel.child() };
        self.scheme(None)?;
        let mut ledger = self.read_checkpoint()?;
        let recorded = ledger.subject.take();
        let scheme = self.scheme(recorded.as_ref().map(|subject| subject.scheme))?;
        recorded.iter().try_for_each(|subject| subject.require(scheme, "this count"))?;
        let unrecorded = recorded.is_none();
        let plan = recorded.map_or_else(|| scheme.plan(), |subject| subject.plan);
        let resources = self.resources(scheme.engine())?;
        let worker = plan.worker(resources)?;

        let workload = Workload::new(&*plan, self.shard.unwrap_or(Shard::WHOLE), ledger)?;

        let symmetries = self.on_pool(resources.threads, &run.stop, || {
            // Even a count with no tasks leaves a header, so that it can be merged.
            if unrecorded || !workload.is_finished() {
                run.count(scheme, &*plan, &*worker, resources, &workload)?;
            }
            let wanted = self.distinct && workload.is_finished();
            if wanted { run.symmetries(&workload) } else { Ok(None) }
        })?;
        let ending = match workload.is_finished() && self.distinct == symmetries.is_some() {
            true => Ending::Finished,
            false if self.cancel.is_cancelled() => Ending::Cancelled,
            false => Ending::TimeLimit,
        };
        if ending == Ending::Finished {
            run.report(&workload, 1.0);
        }
        let (tasks_done, partial_count) = *lock(&workload.finished);
        Ok(Outcome {
            ending,
            partial_count,
            tasks_done,
            tasks_total: workload.tasks,
            symmetries,
            engine: scheme.engine(),
            simd: resources.simd,
            threads: resources.threads,
            elapsed: workload.resumed.earlier + run.start.elapsed(),
            whole: self.shard.is_none(),
        })
    }

    fn read_checkpoint(&self) -> Result<Ledger> {
        let ledger = match Ledger::read(self.checkpoint.as_slice()) {
            Err(Error::File { path, cause })
                if cause.kind() == ErrorKind::NotFound
                    && Some(&path) == self.checkpoint.as_ref() =>
            {
                Ledger::default()
            }
            ledger => ledger?,
        };
        ledger.warnings.iter().for_each(|warning| self.on_warning.call(warning));
        Ok(ledger)
    }
}

impl Run<'_> {
    fn count(
        &self,
        scheme: Scheme,
        plan: &dyn Plan,
        worker: &dyn Worker,
        resources: Resources,
        workload: &Workload,
    ) -> Result<()> {
        rehearse(scheme, resources)?;
        let shard = [workload.shard.index, workload.shard.of];
        let create = |folder: &std::path::PathBuf| {
            Writer::create(folder, scheme, plan.tasks(), shard, resources)
        };
        let writer = self.options.checkpoint.as_ref().map(create).transpose()?;
        let finish = |task: u64, count: u128, cpu: Duration| {
            let [cpu_seconds, wall_seconds] =
                [cpu, self.start.elapsed()].map(|time| time.as_micros() as f64 / 1e6);
            let record = Record { task, count, cpu_seconds, wall_seconds };
            writer.iter().try_for_each(|writer| writer.append(&record))?;
            let mut finished = lock(&workload.finished);
            *finished = (finished.0 + 1, error::add(finished.1, count)?);
            Ok(())
        };
        let runner = Runner {
            plan,
            at_once: worker.tasks_at_once(),
            stop: &self.stop,
            count: &|task, watch| worker.count(task, watch),
            finish: &finish,
        };
        let mut synced = Instant::now();
        let ran =
            runner.run(&mut (0..plan.tasks()).filter(|&task| workload.is_pending(task)), |cost| {
                self.report(
                    workload,
                    workload.resumed.share + cost / workload.cost.max(f64::MIN_POSITIVE),
                );
                if synced.elapsed() < SYNC_EVERY {
                    return Ok(());
                }
                synced = Instant::now();
                writer.iter().try_for_each(Writer::sync)
            });
        ran.and(writer.iter().try_for_each(Writer::sync))
    }

    fn report(&self, workload: &Workload, share: f64) {
        let elapsed = self.start.elapsed();
        if self.options.time_limit.is_some_and(|limit| elapsed >= limit) {
            self.stop.cancel();
        }
        self.options.on_progress.call(&Progress {
            share: share.min(1.0),
            elapsed,
            ..workload.resumed
        });
    }

    /// `None` if it is stopped.
    fn symmetries(&self, workload: &Workload) -> Result<Option<Symmetries>> {
        let total = lock(&workload.finished).1;
        match while_ticking(
            || self.report(workload, 1.0),
            || symmetries(self.options.n, total, &self.stop),
        )? {
            Err(Error::Stopped) => Ok(None),
            symmetries => symmetries.map(Some),
        }
    }
}
