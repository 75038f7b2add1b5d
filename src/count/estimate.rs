//! Projects the time and the count of a board from samples of real work.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::count::Count;
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::engine::plan::Plan;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};
use crate::moments::Moments;
use crate::run::progress::Progress;
use crate::run::relay::Relay;
use crate::run::runner::{TICK, lock};
use crate::run::self_check::checked_worker;
use crate::run::timers::alongside;
use crate::score::{BUSY_CPU_SHARE, NOISY_SPREAD, Score};
use crate::simd::Simd;

/// A task's line in a checkpoint, without the digits of its count.
const LINE_BYTES: f64 = 168.0;

/// The share of the sampling time that goes to the count.
const COUNT_SHARE: f64 = 0.1;

/// Samples that are worth waiting a little longer for, and that are enough to trust an interval.
const LEAST_SAMPLES: u64 = 3;
const TRUSTED_SAMPLES: u64 = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// The machine's pace is measured for so long, before and after samples that take at least ten times as long.
const PACE_TIME: Duration = Duration::from_millis(200);

/// An interval wider than this, either way, asks for more time.
const TRUSTED_MARGIN: f64 = 0.3;

/// Caches, page faults and other programs move a real run by more than the samples show.
const MACHINE_MARGIN: f64 = 0.1;

/// A likely value and its range. A sampled one holds the true value about 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The best guess.
    pub likely: f64,
    /// The bottom of the range.
    pub low: f64,
    /// The top of the range.
    pub high: f64,
}

/// What a count would take, and would give.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Wall time on the chosen threads, as far as this machine has CPUs for them.
    pub seconds: Interval,
    /// CPU time.
    pub core_seconds: Interval,
    /// Peak memory in bytes. It comes from a model, and the budget is its ceiling.
    pub memory: Interval,
    /// The count.
    pub count: Interval,
    /// How many tasks the count has.
    pub tasks: u64,
    /// The mean CPU time of a task.
    pub task_seconds: f64,
    /// The CPU time of the longest kind of task that was sampled.
    pub long_task_seconds: f64,
    /// The size of its checkpoint.
    pub checkpoint_bytes: u64,
    /// How many timed samples it rests on.
    pub samples: u64,
    /// Whether the samples are too few or too scattered to trust.
    pub needs_longer: bool,
    /// Whether other work slowed the machine, so that the times may be too long.
    pub busy: bool,
    /// The theorem by which the count is 0 and takes no time, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theorem: Option<&'static str>,
    /// The engine that was sampled.
    pub engine: Engine,
    /// The instruction set that was sampled.
    pub simd: Simd,
    /// The threads that `seconds` is for.
    pub threads: usize,
}

impl Interval {
    /// The range is as many times under the mean as over it, so it never reaches 0.
    fn around(moments: Moments, least_margin: f64) -> Self {
        let likely = moments.mean();
        let margin = match moments.samples {
            ..2 => 1.0,
            _ => moments.margin() / likely.max(f64::MIN_POSITIVE),
        };
        // `hypot` would need a newer glibc than all the rest.
        let times = 1.0 + (margin * margin + least_margin * least_margin).sqrt();
        Self { likely, low: likely / times, high: likely * times }
    }

    fn scaled(self, by: f64) -> Self {
        Self { likely: self.likely * by, low: self.low * by, high: self.high * by }
    }

    fn is_loose(self) -> bool {
        self.high > self.likely * (1.0 + TRUSTED_MARGIN)
    }
}

impl Count {
    /// Samples this count's work for about `sampling`, and projects the whole. It takes at least
    /// one sample, however short the time.
    ///
    /// ```
    /// let estimate = queens::Count::new(14).estimate(std::time::Duration::from_millis(200))?;
    /// assert!((estimate.count.likely / 365596.0 - 1.0).abs() < 0.5);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(&self, sampling: Duration) -> Result<Estimate> {
        let scheme = self.scheme_for(None)?;
        if self.dark_rows.is_some()
            || self.distinct
            || self.tasks.is_some()
            || self.checkpoint.is_some()
            || self.options.time_limit.is_some()
        {
            let message = "an estimate is of a whole count: give it no dark rows, distinct, tasks, checkpoint or time limit";
            return Err(Error::Invalid(message.into()));
        }
        if !scheme.engine().is_fast() {
            return Err(scheme.engine().lacks("estimate", "parity or bitmask"));
        }
        let plan = if self.theorem(scheme).is_some() { Plan::Empty } else { scheme.plan() };
        let resources = self.resources(scheme.engine())?;
        let worker = checked_worker(scheme, &plan, self.approach, resources)?;
        let stop = self.options.cancel.child();
        let cpus = resources.threads.min(crate::machine::usable_cpus());

        // For each layer, the CPU time of the whole at its pace, and the highest cost of a task.
        let layers: Mutex<BTreeMap<_, (Moments, f64)>> = Mutex::default();
        let sampled_counts = Mutex::new(Moments::default());
        // Steps of the golden ratio spread any number of samples evenly over the plan.
        let first_place = fastrand::f64();
        let time = |number: u64, random: &mut fastrand::Rng, stop: &Cancel| {
            if plan.tasks() == 0 {
                lock(&sampled_counts).add(0.0);
                return Ok(0.0);
            }
            let task =
                plan.task_at_share((first_place + number as f64 * 0.618_033_988_749_895).fract());
            let cost = plan.cost(task);
            let sample = worker.sample(task, random, &Watch::new(stop, &()))?;
            let whole = sample.seconds * plan.total_cost() / cost;
            lock(&sampled_counts).add(sample.count * plan.total_cost() / cost);
            let mut layers = lock(&layers);
            let layer = layers.entry(plan.parity().map(|plan| plan.layer_of(task))).or_default();
            layer.0.add(whole);
            layer.1 = layer.1.max(plan.cost(task));
            Ok(whole)
        };
        let guess = |_, random: &mut fastrand::Rng, _: &Cancel| {
            Ok((0..64).map(|_| scheme.guess(random).unwrap_or(0.0)).sum::<f64>() / 64.0)
        };
        // A small board needs no more samples than a few for each of its subtasks.
        let enough = 1 << (if plan.tasks() == 0 { 0 } else { self.n / 2 } + 4);
        let at_once = cpus.min(worker.samples_at_once());
        let start = Instant::now();
        let relay = Relay::start(&self.options.on_progress, &stop)?;
        let tick = || {
            let share = start.elapsed().div_duration_f64(sampling).min(0.99);
            relay.send(Progress { share, elapsed: start.elapsed(), ..Progress::default() });
        };
        let pace = || {
            let is_worth_it = sampling >= 10 * PACE_TIME && plan.tasks() > 0;
            is_worth_it.then(|| Score::measure(resources.simd, cpus, PACE_TIME, &stop)).transpose()
        };
        let before = pace()?;
        let sampled = self.options.on_pool(cpus, &stop, || {
            if scheme.guess(&mut fastrand::Rng::new()).is_none() {
                let times = sample(at_once, enough * 4, sampling, &stop, &tick, time)?;
                return Ok((times, *lock(&sampled_counts)));
            }
            let [for_times, for_count] =
                [1.0 - COUNT_SHARE, COUNT_SHARE].map(|it| sampling.mul_f64(it));
            let times = sample(at_once, enough * 4, for_times, &stop, &tick, time)?;
            Ok((times, sample(cpus, enough, for_count, &stop, &tick, guess)?))
        });
        relay.finish(None);
        let (times, guesses) = sampled?;
        let busy = before.zip(pace()?).is_some_and(|(before, after)| {
            let change = after.nodes_per_second / before.nodes_per_second - 1.0;
            before.cpu_share.min(after.cpu_share) < BUSY_CPU_SHARE || change.abs() > NOISY_SPREAD
        });

        let core_seconds = Interval::around(times, MACHINE_MARGIN);
        let count = Interval::around(guesses, 0.0);
        let tasks = plan.tasks().max(1) as f64;
        let long_task = |(whole, cost): &(Moments, f64)| whole.mean() * cost / plan.total_cost();
        let long_task_seconds =
            lock(&layers).values().map(long_task).fold(core_seconds.likely / tasks, f64::max);
        let [base, likely, budget] =
            [resources.base_bytes(), worker.likely_bytes(), resources.memory]
                .map(|bytes| bytes as f64);
        let memory = |bytes: f64| bytes.min(budget);
        Ok(Estimate {
            seconds: core_seconds.scaled(1.0 / cpus as f64),
            core_seconds,
            memory: Interval {
                likely: memory(base / 2.0 + likely),
                low: memory((base + likely) / 4.0),
                high: memory(base + 2.0 * likely),
            },
            count,
            tasks: plan.tasks(),
            task_seconds: core_seconds.likely / tasks,
            long_task_seconds,
            checkpoint_bytes: (tasks * (LINE_BYTES + (count.likely / tasks).max(1.0).log10()))
                as u64,
            samples: times.samples,
            needs_longer: times.samples < TRUSTED_SAMPLES
                || core_seconds.is_loose()
                || count.is_loose()
                || (plan.tasks() > 0 && self.n > 3 && count.likely == 0.0),
            busy,
            theorem: self.theorem(scheme),
            engine: scheme.engine(),
            simd: resources.simd,
            threads: resources.threads,
        })
    }
}

/// Draws numbered samples, `at_once` on the current pool, for `time` or up to `enough`. Those under
/// way at the end are dropped.
fn sample(
    at_once: usize,
    enough: u64,
    time: Duration,
    stop: &Cancel,
    tick: &(dyn Fn() + Sync),
    draw: impl Fn(u64, &mut fastrand::Rng, &Cancel) -> Result<f64> + Sync,
) -> Result<Moments> {
    let start = Instant::now();
    let drawn = AtomicU64::new(0);
    let moments = Mutex::new(Moments::default());
    let over = stop.child();
    let failure = Mutex::new(None);
    let end_if_due = || {
        let wanted = if start.elapsed() >= time + LONGEST_WAIT { 1 } else { LEAST_SAMPLES };
        if start.elapsed() >= time && lock(&moments).samples >= wanted {
            over.cancel();
        }
    };
    let draw_many = || -> Result<()> {
        let mut random = fastrand::Rng::new();
        while let Some(number) = Some(drawn.fetch_add(1, Relaxed)).filter(|&number| number < enough)
        {
            over.check()?;
            let value = draw(number, &mut random, &over)?;
            lock(&moments).add(value);
            end_if_due();
        }
        Ok(())
    };
    let draw_until_an_error = |_: &rayon::Scope| {
        if let Some(error) = draw_many().err().filter(|error| !matches!(error, Error::Stopped)) {
            *lock(&failure) = Some(error);
            over.cancel();
        }
    };
    let each_tick = || {
        tick();
        end_if_due();
        TICK
    };
    alongside(TICK, each_tick, || {
        rayon::scope(|scope| (0..at_once).for_each(|_| scope.spawn(draw_until_an_error)));
        stop.check()
    })?;
    lock(&failure).take().map_or(Ok(*lock(&moments)), Err)
}
