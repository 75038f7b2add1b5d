//! Projects the time and the count of a board from samples of real work.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::options::Count;
use super::runner::lock;
use crate::engine::Engine;
use crate::engine::bitmask::guess_count;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};
use crate::simd::Simd;

/// The share of the sampling time that goes to the count.
const COUNT_SHARE: f64 = 0.15;

/// Samples that are taken however short the time, and that are enough to trust an interval.
const LEAST_SAMPLES: u64 = 3;
const TRUSTED_SAMPLES: u64 = 8;

/// An interval wider than this, either way, asks for more time.
const TRUSTED_MARGIN: f64 = 0.3;

/// Caches, page faults and other programs move a real run by more than the samples show.
const MACHINE_MARGIN: f64 = 0.1;

/// A likely value and its range. A sampled one holds the true value about 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// Wall time on the chosen threads, as far as this machine has CPUs for them.
    pub seconds: Interval,
    /// CPU time.
    pub core_seconds: Interval,
    /// Peak memory in bytes. It comes from a model, and the budget is its ceiling.
    pub memory: Interval,
    /// Q(N).
    pub count: Interval,
    /// How many timed samples it rests on.
    pub samples: u64,
    /// Whether the samples are too few or too scattered to trust.
    pub needs_longer: bool,
    /// The engine that was sampled.
    pub engine: Engine,
    /// The instruction set that was sampled.
    pub simd: Simd,
    /// The threads that `seconds` is for.
    pub threads: usize,
}

#[derive(Clone, Copy, Default)]
struct Moments {
    samples: u64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        *self = Self {
            samples: self.samples + 1,
            sum: self.sum + value,
            squares: self.squares + value * value,
        };
    }

    fn interval(self, least_margin: f64) -> Interval {
        let samples = self.samples.max(2) as f64;
        let mean = self.sum / samples;
        let variance = (self.squares / samples - mean * mean).max(0.0) / (samples - 1.0);
        // Close to Student's t for 95%, from two degrees of freedom up.
        let t = 1.96 + 2.4 / (samples - 1.0) + 4.6 / (samples - 1.0).powi(2);
        let margin = (t * variance.sqrt()).hypot(least_margin * mean);
        Interval { likely: mean, low: (mean - margin).max(0.0), high: mean + margin }
    }
}

impl Interval {
    fn scaled(self, by: f64) -> Self {
        Self { likely: self.likely * by, low: self.low * by, high: self.high * by }
    }

    fn is_loose(self) -> bool {
        self.high > self.likely * (1.0 + TRUSTED_MARGIN)
    }
}

impl Count {
    /// Samples this count's work for about `sampling`, and projects the whole. Samples under way
    /// at the end are finished, which takes some seconds on the largest boards.
    ///
    /// ```
    /// let estimate = queens::Count::new(14).estimate(std::time::Duration::from_millis(200))?;
    /// assert!((estimate.count.likely / 365596.0 - 1.0).abs() < 0.5);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(&self, sampling: Duration) -> Result<Estimate> {
        let scheme = self.scheme(None)?;
        if self.dark_rows.is_some()
            || self.distinct
            || self.checkpoint.is_some()
            || self.time_limit.is_some()
        {
            let message = "an estimate is of a whole count: give it no dark rows, distinct, checkpoint or time limit";
            return Err(Error::Invalid(message.into()));
        }
        let (plan, resources) = (scheme.plan(), self.resources(scheme.engine())?);
        let (worker, stop) = (plan.worker(resources)?, self.cancel.child());
        let cpus = resources.threads.min(crate::machine::usable_cpus());

        // Steps of the golden ratio spread any number of samples evenly over the plan.
        let first_place = fastrand::f64();
        let time = |number: u64, random: &mut fastrand::Rng| match plan.tasks() {
            0 => Ok(0.0),
            _ => {
                let place = (first_place + number as f64 * 0.618_033_988_749_895).fract();
                worker.sample_seconds(place, random, &Watch::new(&stop, &()))
            }
        };
        let guess = |_, random: &mut fastrand::Rng| {
            stop.check()?;
            Ok((0..64).map(|_| guess_count(self.n, random)).sum::<f64>() / 64.0)
        };
        // A small board needs no more samples than a few for each of its pieces.
        let enough = 1 << (self.n / 2 + 4);
        let lanes = cpus.min(worker.tasks_at_once());
        let (times, guesses) = self.on_pool(resources.threads, &stop, || {
            let times = sample(lanes, sampling.mul_f64(1.0 - COUNT_SHARE), enough * 4, time)?;
            Ok((times, sample(cpus, sampling.mul_f64(COUNT_SHARE), enough, guess)?))
        })?;

        let (core_seconds, count) = (times.interval(MACHINE_MARGIN), guesses.interval(0.0));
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
            samples: times.samples,
            needs_longer: times.samples < TRUSTED_SAMPLES
                || core_seconds.is_loose()
                || count.is_loose()
                || (self.n > 3 && count.likely == 0.0),
            engine: scheme.engine(),
            simd: resources.simd,
            threads: resources.threads,
        })
    }
}

/// Draws numbered samples on `lanes` threads of the current pool, for `time` or up to `enough`.
fn sample(
    lanes: usize,
    time: Duration,
    enough: u64,
    draw: impl Fn(u64, &mut fastrand::Rng) -> Result<f64> + Sync,
) -> Result<Moments> {
    let (start, drawn, moments) =
        (Instant::now(), AtomicU64::new(0), Mutex::new(Moments::default()));
    let lane = |context: rayon::BroadcastContext| {
        let mut random = fastrand::Rng::new();
        while context.index() < lanes {
            let number = drawn.fetch_add(1, Relaxed);
            if number >= enough || (number >= LEAST_SAMPLES && start.elapsed() >= time) {
                break;
            }
            let value = draw(number, &mut random)?;
            lock(&moments).add(value);
        }
        Ok(())
    };
    rayon::broadcast(lane).into_iter().collect::<Result<()>>()?;
    Ok(*lock(&moments))
}
