//! A measured case with its comparisons: a line of JSON, or a row of any table.

use queens::{Engine, Simd};
use serde::Serialize;

use super::baseline::Baseline;
use crate::bench::{Case, Machine, Measurement};

/// Ratios are of medians, and are there only if another case gives something to compare with.
#[derive(Clone, Serialize)]
pub struct Row {
    pub n: u32,
    pub count: String,
    pub engine: Engine,
    pub simd: Simd,
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub spread: f64,
    pub solutions_per_second: f64,
    pub nodes_per_second: Option<f64>,
    /// Over the fewest threads of the same case.
    pub speedup: Option<f64>,
    pub efficiency: Option<f64>,
    /// Over the slowest engine and instruction set with the same N and threads.
    pub relative_speed: Option<f64>,
    /// The time over that of N - 1.
    pub growth: Option<f64>,
    pub baseline_seconds: Option<f64>,
    /// Above 1 if this run is the faster.
    pub baseline_ratio: Option<f64>,
    pub cpu: String,
    pub cores: usize,
    pub instruction_sets: String,
    pub program: &'static str,
    pub compiler: &'static str,
    /// The CPU and version of the baseline.
    pub baseline: Option<String>,
    pub stddev: Option<f64>,
    /// CSV has no room for a list.
    #[serde(skip)]
    pub times: Vec<f64>,
}

pub fn rows(measured: &[Measurement], baseline: Option<&Baseline>, machine: &Machine) -> Vec<Row> {
    let row = |ours: &Measurement| {
        let case = ours.case;
        let median = ours.median();
        let such_that = |alike: &dyn Fn(Case) -> bool| {
            measured.iter().filter(|other| alike(other.case)).collect::<Vec<_>>()
        };
        let by_threads = such_that(&|other| Case { threads: case.threads, ..other } == case);
        let fewest = by_threads
            .iter()
            .min_by_key(|other| other.case.threads)
            .filter(|_| by_threads.len() > 1);
        let by_method = such_that(&|other| (other.n, other.threads) == (case.n, case.threads));
        let slowest = by_method
            .iter()
            .map(|other| other.median())
            .reduce(f64::max)
            .filter(|_| by_method.len() > 1);
        let smaller = such_that(&|other| Case { n: other.n + 1, ..other } == case);
        let baseline_seconds = baseline.and_then(|baseline| baseline.seconds(case));
        Row {
            n: case.n,
            count: ours.count.to_string(),
            engine: case.engine,
            simd: case.simd,
            threads: case.threads,
            runs: ours.runs(),
            median_seconds: median,
            min_seconds: ours.min(),
            max_seconds: ours.max(),
            spread: ours.spread(),
            solutions_per_second: ours.solutions_per_second(),
            nodes_per_second: ours.nodes_per_second(),
            speedup: fewest.map(|fewest| fewest.median() / median),
            efficiency: fewest.map(|fewest| {
                fewest.median() * fewest.case.threads as f64 / (median * case.threads as f64)
            }),
            relative_speed: slowest.map(|slowest| slowest / median),
            growth: smaller.first().map(|smaller| median / smaller.median()),
            baseline_seconds,
            baseline_ratio: baseline_seconds.map(|seconds| seconds / median),
            cpu: machine.cpu.clone(),
            cores: machine.cores,
            instruction_sets: machine
                .instruction_sets
                .iter()
                .map(|simd| simd.name())
                .collect::<Vec<_>>()
                .join(" "),
            program: machine.program,
            compiler: machine.compiler,
            baseline: baseline.map(Baseline::origin),
            stddev: ours.stddev(),
            times: ours.times.clone(),
        }
    };
    measured.iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_compare_the_right_cases() {
        let timed = |n: u32, engine: Engine, threads: usize, seconds: f64| {
            Measurement::new(Case { n, engine, simd: Simd::None, threads }, 1, vec![seconds])
        };
        let measured = [
            timed(8, Engine::Array, 2, 12.0),
            timed(8, Engine::Array, 8, 4.0),
            timed(8, Engine::Bitmask, 2, 0.5),
            timed(9, Engine::Bitmask, 2, 2.5),
        ];
        let ratios = |row: &Row| [row.speedup, row.efficiency, row.relative_speed, row.growth];
        let found: Vec<_> =
            rows(&measured, None, &Machine::this_one()).iter().map(ratios).collect();
        let expected = [
            [Some(1.0), Some(1.0), Some(1.0), None],
            [Some(3.0), Some(0.75), None, None],
            [None, None, Some(24.0), None],
            [None, None, None, Some(5.0)],
        ];
        assert_eq!(found, expected);
    }
}
