//! Times one case.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::case::Case;
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};
use crate::evidence::published::{self, TREE_NODES, check_published};
use crate::run::pool::new_pool;
use crate::score::NOISY_SPREAD;

const LEAST_HOLD_UP: Duration = Duration::from_millis(200);
const SHORTEST_SECONDS: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Measurement {
    pub case: Case,
    pub count: u128,
    /// Each run's time, shortest first. There is at least one.
    seconds: Vec<f64>,
    /// The same in the order of the runs.
    pub times: Vec<f64>,
    /// Whether a run had less CPU time than one thread alone would have.
    pub was_held_up: bool,
}

impl Case {
    /// Threads start before the clock does. Every run's count is checked.
    pub fn measure(
        self,
        warmup: u32,
        runs: u32,
        cancel: &Cancel,
        mut after_run: impl FnMut(),
    ) -> Result<Measurement> {
        let request = self.count().pool(Arc::new(new_pool(self.threads)?)).cancel_with(cancel);
        let mut count = 0;
        let mut seconds = Vec::new();
        let mut was_held_up = false;
        for run in 0..warmup + runs.max(1) {
            let cpu = ProcessTime::now();
            let start = Instant::now();
            count = request.run()?.count().ok_or(Error::Stopped)?;
            let elapsed = start.elapsed();
            was_held_up |= run >= warmup && elapsed > cpu.elapsed() + elapsed / 10 + LEAST_HOLD_UP;
            seconds.push(elapsed.as_secs_f64());
            check_published(self.n, count)?;
            after_run();
        }
        Ok(Measurement {
            was_held_up,
            ..Measurement::new(self, count, seconds.split_off(warmup as usize))
        })
    }
}

impl Measurement {
    pub fn new(case: Case, count: u128, times: Vec<f64>) -> Self {
        let mut seconds = times.clone();
        seconds.sort_by(f64::total_cmp);
        Self { case, count, seconds, times, was_held_up: false }
    }

    pub fn runs(&self) -> usize {
        self.seconds.len()
    }

    pub fn min(&self) -> f64 {
        self.seconds[0]
    }

    pub fn max(&self) -> f64 {
        self.seconds[self.runs() - 1]
    }

    pub fn median(&self) -> f64 {
        self.seconds[(self.runs() - 1) / 2].midpoint(self.seconds[self.runs() / 2])
    }

    /// The range of the times, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.max() - self.min()) / self.median()
    }

    /// The standard deviation of the times as a sample, if there are several.
    pub fn stddev(&self) -> Option<f64> {
        let runs = self.runs() as f64;
        let mean = self.times.iter().sum::<f64>() / runs;
        let squares: f64 = self.times.iter().map(|time| (time - mean).powi(2)).sum();
        (runs > 1.0).then(|| (squares / (runs - 1.0)).sqrt())
    }

    pub fn solutions_per_second(&self) -> f64 {
        self.count as f64 / self.median()
    }

    /// The published size of the whole search tree over the time, whatever an engine skips of it.
    pub fn nodes_per_second(&self) -> Option<f64> {
        let nodes = published::term(TREE_NODES, self.case.n)
            .filter(|_| self.case.engine != Engine::Parity)?;
        Some(nodes as f64 / self.median())
    }

    pub fn is_too_short(&self) -> bool {
        self.median() < SHORTEST_SECONDS
    }

    pub fn is_noisy(&self) -> bool {
        !self.is_too_short() && self.spread() > NOISY_SPREAD
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Simd;

    #[test]
    fn statistics_follow_their_definitions() {
        let case = Case { n: 8, engine: Engine::Array, simd: Simd::None, threads: 1 };
        let noisy = Measurement::new(case, 92, vec![4.0, 1.0, 3.0, 1.0]);
        assert_eq!(
            (noisy.min(), noisy.median(), noisy.max(), noisy.spread()),
            (1.0, 2.0, 4.0, 1.5)
        );
        assert_eq!((noisy.solutions_per_second(), noisy.nodes_per_second()), (46.0, Some(1028.5)));
        assert_eq!((noisy.stddev(), &noisy.times[..]), (Some(1.5), &[4.0, 1.0, 3.0, 1.0][..]));
        assert!(noisy.is_noisy() && !noisy.is_too_short());
        assert!(!Measurement::new(case, 92, vec![1.0, 1.01, 1.02]).is_noisy());
        assert!(Measurement::new(case, 92, vec![0.001]).is_too_short());
    }
}
