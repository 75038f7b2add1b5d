//! Runs a count: resumes, checks the back end, spreads the tasks and adds them up.

use std::io::ErrorKind;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::options::Count;
use super::progress::Progress;
use super::runner::{Runner, lock, while_ticking};
use super::shard::{Deal, Shard};
use crate::board::symmetry::Symmetries;
use crate::checkpoint::{Ledger, Record, Writer};
use crate::engine::scheme::Scheme;
use crate::engine::symmetric::{self, Turn};
use crate::engine::watch::{Cancel, Watch};
use crate::engine::{Engine, Plan, Resources, Worker};
use crate::error::{self, Error, Result};
use crate::simd::Simd;

const SYNC_EVERY: Duration = Duration::from_secs(3);

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// All its work is done.
    Finished,
    /// Its [`Cancel`] was cancelled.
    Cancelled,
    /// It met its time limit.
    TimeLimit,
}

/// What a run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it ended.
    pub ending: Ending,
    /// The sum of the finished tasks. It is **not** the answer: that is [`count`](Self::count).
    pub partial_count: u128,
    /// The finished tasks, of this run and of those it resumed. A shard has only its own.
    pub tasks_done: u64,
    /// The tasks that it had to have.
    pub tasks_total: u64,
    /// All four numbers of a finished [`distinct`](Count::distinct) count.
    pub symmetries: Option<Symmetries>,
    /// The engine that ran.
    pub engine: Engine,
    /// The instruction set that ran.
    pub simd: Simd,
    /// The size of the pool.
    pub threads: usize,
    /// The time spent, with that of the runs it resumed.
    pub elapsed: Duration,
    whole: bool,
}

impl Outcome {
    /// The answer. A shard or a stopped run has none.
    pub fn count(&self) -> Option<u128> {
        let count = self.symmetries.map_or(self.partial_count, |symmetries| symmetries.distinct);
        (self.whole && self.ending == Ending::Finished).then_some(count)
    }
}

/// A shard's tasks, less those that a checkpoint has.
struct Workload {
    deal: Deal,
    shard: Shard,
    /// All recorded tasks, in order.
    recorded: Vec<u64>,
    tasks: u64,
    cost: f64,
    resumed: Progress,
    /// The number and the sum of the finished tasks.
    finished: Mutex<(u64, u128)>,
}

impl Workload {
    fn new(plan: &dyn Plan, shard: Shard, ledger: Ledger) -> Result<Self> {
        let deal = Deal::new(plan, shard.of);
        let ours = |task: u64| deal.shard_of(task) == shard.index;
        let (tasks, cost) = match shard {
            Shard::WHOLE => (plan.tasks(), plan.total_cost()),
            _ => (0..plan.tasks())
                .filter(|&task| ours(task))
                .fold((0, 0.0), |(tasks, cost), task| (tasks + 1, cost + plan.cost(task))),
        };
        let entries = ledger.settled()?;
        let done = || entries.iter().filter(|entry| ours(entry.task));
        let share = done().fold(0.0, |share, entry| share + plan.cost(entry.task) / cost).min(1.0);
        let earlier = ledger.runs.iter().filter(|run| {
            shard == Shard::WHOLE
                || [run.header.shard, run.header.shards] == [shard.index, shard.of]
        });
        let earlier = Duration::try_from_secs_f64(earlier.map(|run| run.wall_seconds).sum())
            .unwrap_or_default();
        let finished = Mutex::new((done().count() as u64, Ledger::sum(done())?));
        let resumed = Progress { share, resumed_share: share, earlier, elapsed: Duration::ZERO };
        Ok(Self {
            recorded: entries.iter().map(|entry| entry.task).collect(),
            deal,
            shard,
            tasks,
            cost,
            resumed,
            finished,
        })
    }

    fn is_pending(&self, task: u64) -> bool {
        self.deal.shard_of(task) == self.shard.index && self.recorded.binary_search(&task).is_err()
    }

    fn is_finished(&self) -> bool {
        lock(&self.finished).0 == self.tasks
    }
}

/// One run's clock and its means of stopping.
struct Session<'a> {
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
        let session = Session { options: self, start: Instant::now(), stop: self.cancel.child() };
        self.scheme(None)?;
        let ledger = self.read_checkpoint()?;
        let scheme = self.scheme(ledger.subject.as_ref().map(|subject| subject.scheme))?;
        ledger.subject.iter().try_for_each(|subject| subject.require(scheme, "this count"))?;
        let (plan, resources) = (scheme.plan(), self.resources(scheme.engine())?);
        let worker = plan.worker(resources)?;
        let unrecorded = ledger.subject.is_none();
        let workload = Workload::new(&*plan, self.shard.unwrap_or(Shard::WHOLE), ledger)?;

        let symmetries = self.start_pool(resources.threads)?.install(|| {
            // Even a count with no tasks leaves a header, so that it can be merged.
            if unrecorded || !workload.is_finished() {
                session.count(scheme, &*plan, &*worker, resources, &workload)?;
            }
            let wanted = self.distinct && workload.is_finished();
            if wanted { session.symmetries(&workload) } else { Ok(None) }
        })?;
        let ending = match workload.is_finished() && self.distinct == symmetries.is_some() {
            true => Ending::Finished,
            false if self.cancel.is_cancelled() => Ending::Cancelled,
            false => Ending::TimeLimit,
        };
        if ending == Ending::Finished {
            session.report(&workload, 1.0);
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
            elapsed: workload.resumed.earlier + session.start.elapsed(),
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

impl Session<'_> {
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

pub fn symmetries(n: u32, total: u128, cancel: &Cancel) -> Result<Symmetries> {
    let half_turn = symmetric::count(n, Turn::Half, cancel)?;
    Symmetries::new(n, total, half_turn, symmetric::count(n, Turn::Quarter, cancel)?)
}

/// Tries the back end on a tiny count before a long one.
pub fn rehearse(scheme: Scheme, resources: Resources) -> Result<()> {
    let Some(plan) = scheme.rehearsal().map(Scheme::plan) else {
        return Ok(());
    };
    compare_with_recount(&*plan, &*plan.worker(resources)?, resources.simd)
}

fn compare_with_recount(plan: &dyn Plan, worker: &dyn Worker, simd: Simd) -> Result<()> {
    let cancel = Cancel::new();
    let watch = Watch::new(&cancel, &());
    for task in 0..plan.tasks() {
        let (fast, plain) = (worker.count(task, &watch)?, plan.recount(task, &watch)?);
        if fast != plain {
            return Err(Error::Check(format!(
                "the {simd} back end failed its self-check, with {fast} where the plain method has \
                 {plain}: choose another instruction set, and run `queens verify`"
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    struct OffByOne<'a>(&'a dyn Worker);

    impl Worker for OffByOne<'_> {
        fn count(&self, task: u64, watch: &Watch) -> Result<u128> {
            Ok(self.0.count(task, watch)? + 1)
        }

        fn sample_seconds(
            &self,
            place: f64,
            random: &mut fastrand::Rng,
            watch: &Watch,
        ) -> Result<f64> {
            self.0.sample_seconds(place, random, watch)
        }
    }

    #[test]
    fn a_faulty_back_end_fails_its_rehearsal() {
        let resources = Resources { simd: Simd::best(), threads: 1, memory: 1 << 30 };
        for scheme in
            [Scheme::Parity { n: 24 }, Scheme::Bitmask { n: 24, split_depth: 6, mirror: true }]
        {
            let plan = scheme.rehearsal().unwrap().plan();
            let worker = plan.worker(resources).unwrap();
            compare_with_recount(&*plan, &*worker, resources.simd).unwrap();
            let error =
                compare_with_recount(&*plan, &OffByOne(&*worker), resources.simd).unwrap_err();
            assert!(error.to_string().contains("failed its self-check"), "{error}");
        }
    }
}
