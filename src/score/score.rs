//! How fast this machine repeats the frozen workload, on one thread and on many.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::threads::on_each_thread;
use super::workload::Workload;
use crate::engine::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;

/// The time is cut into this many slices. The first is a warm-up, and the figure is the median of
/// the others.
const SLICES: usize = 10;

/// Under this share of CPU time, or over this spread, the machine is called busy.
pub const BUSY_CPU_SHARE: f64 = 0.95;
pub const NOISY_SPREAD: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the program uses the spread"))]
pub struct Score {
    pub nodes_per_second: f64,
    /// The range of the slices, as a share of their median.
    pub spread: f64,
    /// The share of the time that the threads really had a CPU.
    pub cpu_share: f64,
}

impl Score {
    /// Each thread works by itself, and all look at the same clock.
    pub fn measure(simd: Simd, threads: usize, time: Duration, cancel: &Cancel) -> Result<Self> {
        let simd = simd.require()?;
        let slice = time.as_secs_f64() / SLICES as f64;
        let of_threads = on_each_thread(threads, cancel, |_, start: Instant, stop: &Cancel| {
            let mut workload = Workload::new(simd);
            let mut nodes = [0.0; SLICES];
            let cpu = ThreadTime::now();
            let first = start.elapsed().as_secs_f64() / slice;
            let mut from = first;
            while from < SLICES as f64 {
                stop.check()?;
                let round = workload.round()? as f64;
                let to = start.elapsed().as_secs_f64() / slice;
                // A round counts in each slice by the share of its time that it spent there.
                for (number, nodes) in nodes.iter_mut().enumerate() {
                    let inside = to.min(number as f64 + 1.0) - from.max(number as f64);
                    *nodes += round * inside.max(0.0) / (to - from).max(f64::MIN_POSITIVE);
                }
                from = to;
            }
            Ok((nodes, cpu.elapsed().as_secs_f64() / (from * slice)))
        })?;
        let mut rates: Vec<f64> = (1..SLICES)
            .map(|number| of_threads.iter().map(|thread| thread.0[number]).sum::<f64>() / slice)
            .collect();
        rates.sort_by(f64::total_cmp);
        let median = rates[rates.len() / 2];
        Ok(Self {
            nodes_per_second: median,
            spread: (rates[rates.len() - 1] - rates[0]) / median.max(f64::MIN_POSITIVE),
            cpu_share: of_threads.iter().map(|thread| thread.1).sum::<f64>() / threads as f64,
        })
    }
}
