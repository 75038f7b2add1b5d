//! The cases that a request for a benchmark stands for.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::count::Count;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::machine::usable_cpus;
use crate::simd::Simd;

/// A run that is likely to take longer is skipped: among several boards or engines, and otherwise.
const LONGEST_IN_A_SWEEP: f64 = 60.0;
const LONGEST: f64 = 3600.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    pub n: u32,
    pub engine: Engine,
    pub simd: Simd,
    pub threads: usize,
}

impl Case {
    pub(super) fn count(self) -> Count {
        Count::new(self.n).engine(self.engine).simd(self.simd)
    }

    /// On a core of about 3 GHz. It only decides what to skip.
    pub fn likely_seconds(self) -> f64 {
        let (at_16, growth): (f64, f64) = match (self.engine, self.simd) {
            (Engine::Parity, Simd::None) => (0.02, 6.0),
            (Engine::Parity, _) => (0.006, 6.0),
            (Engine::Bitmask, Simd::None) => (4.0, 7.3),
            (Engine::Bitmask, _) => (0.4, 7.3),
            _ => (150.0, 7.5),
        };
        at_16 * growth.powi(self.n as i32 - 16) / self.threads.min(usable_cpus()) as f64
    }

    /// The board on which one thread takes a second or two, and one larger for each sixfold of threads.
    fn usual_board(engine: Engine, simd: Simd, threads: usize) -> u32 {
        threads.ilog(6)
            + match (engine, simd) {
                (Engine::Parity, Simd::None) => 18,
                (Engine::Parity, _) => 19,
                (Engine::Bitmask, Simd::None) => 15,
                (Engine::Bitmask, _) => 16,
                _ => 13,
            }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, engine, simd, threads } = self;
        write!(
            formatter,
            "N = {n}, {engine}, {simd}, {}",
            crate::wording::plural(threads, "thread")
        )
    }
}

/// An empty list stands for the default.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    pub boards: Option<RangeInclusive<u32>>,
    pub engines: Vec<Engine>,
    pub simds: Vec<Simd>,
    pub threads: Vec<usize>,
}

impl Sweep {
    /// The cases to run, and those that would take too long.
    pub fn cases(&self) -> Result<(Vec<Case>, Vec<Case>)> {
        let methods = self.methods()?;
        let threads =
            if self.threads.is_empty() { vec![1, usable_cpus()] } else { self.threads.clone() };
        // Methods that were named are there to be compared, so they share a board.
        // Threads that were named are there to be compared too.
        let most = threads.iter().copied().max().unwrap_or(1).min(usable_cpus());
        let named = !self.engines.is_empty() || !self.simds.is_empty();
        let usual = |ours: (Engine, Simd), threads: usize| {
            let threads = if self.threads.is_empty() { threads.min(most) } else { most };
            let rivals = methods.iter().filter(|&&method| named || method == ours);
            rivals
                .map(|&(engine, simd)| Case::usual_board(engine, simd, threads))
                .min()
                .unwrap_or(0)
        };
        let mut cases: Vec<Case> = Vec::new();
        for &(engine, simd) in &methods {
            let boards = self.boards.clone().unwrap_or(0..=crate::MAX_N);
            for n in boards {
                let suits = |&&threads: &&usize| {
                    self.boards.is_some() || n == usual((engine, simd), threads)
                };
                for case in
                    threads.iter().filter(suits).map(|&threads| Case { n, engine, simd, threads })
                {
                    if !cases.contains(&case) {
                        cases.push(case);
                    }
                }
            }
        }
        let sweeping =
            cases.iter().any(|case| (case.n, case.engine) != (cases[0].n, cases[0].engine));
        let longest = if sweeping { LONGEST_IN_A_SWEEP } else { LONGEST };
        let (cases, skipped): (Vec<Case>, _) =
            cases.into_iter().partition(|case| case.likely_seconds() <= longest);
        if cases.is_empty() {
            return Err(Error::Invalid(format!(
                "every case would take over {longest} seconds a run: choose a smaller N, or time one run with `queens count`"
            )));
        }
        cases.iter().try_for_each(|case| case.count().threads(case.threads).check())?;
        Ok((cases, skipped))
    }

    fn methods(&self) -> Result<Vec<(Engine, Simd)>> {
        let simds = self.simds.iter().map(|simd| simd.require()).collect::<Result<Vec<Simd>>>()?;
        if self.engines.is_empty() && simds.is_empty() {
            let best = Simd::best();
            return Ok(vec![
                (Engine::Bitmask, Simd::None),
                (Engine::Bitmask, best),
                (Engine::Parity, best),
            ]);
        }
        let engines = if self.engines.is_empty() {
            &[Engine::Bitmask, Engine::Parity]
        } else {
            &self.engines[..]
        };
        let simds = if simds.is_empty() { vec![Simd::best()] } else { simds };
        let on =
            |engine: Engine, simd: Simd| (engine, if engine.is_fast() { simd } else { Simd::None });
        Ok(engines
            .iter()
            .flat_map(|&engine| simds.iter().map(move |&simd| on(engine, simd)))
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_threads_get_larger_boards() {
        let board = |threads: usize| Case::usual_board(Engine::Parity, Simd::Avx2, threads);
        assert_eq!([1, 2, 8, 64, 384].map(board), [19, 19, 20, 21, 22]);
    }
}
