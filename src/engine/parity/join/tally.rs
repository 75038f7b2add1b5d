//! The result of a join: pairs of placements, counted by their column sets.

use super::counter::{CHUNK, Counter};

/// A probe names its run in one byte, and a placement its row in 16 bits.
pub const MAX_RUNS: usize = 256;
pub const MAX_TALLY_ROWS: usize = 1 << 16;

/// Rows of `CHUNK` counters. A placement of the tree names a row, which has its counters for the
/// first `CHUNK` runs of probes. Those for each further chunk of runs lie `lines` rows on, so that
/// a flush stays within few pages.
pub struct Tally<'a, C> {
    counters: &'a mut [C],
    /// The rows that a placement may name.
    rows: usize,
    /// Where each run is from a row's start. Those past the last repeat the last chunk.
    run_starts: [u32; MAX_RUNS],
}

impl<'a, C: Counter> Tally<'a, C> {
    /// It sets the counters to zero.
    pub fn new(runs: usize, lines: usize, counters: &'a mut [C]) -> Self {
        assert!((1..=MAX_RUNS).contains(&runs) && lines <= MAX_TALLY_ROWS);
        counters.fill(C::zeroed());
        let start = |run: usize| (run.min(runs - 1) / CHUNK * lines * CHUNK + run % CHUNK) as u32;
        let rows = (counters.len() / CHUNK).saturating_sub((runs - 1) / CHUNK * lines);
        Self { counters, rows, run_starts: std::array::from_fn(start) }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// A counter is at its run's start plus a chunk for each row.
    #[inline(always)]
    pub fn counters(&mut self) -> (&mut [C], &[u32; MAX_RUNS]) {
        (self.counters, &self.run_starts)
    }

    #[inline(always)]
    pub fn has_a_full_counter(&self) -> bool {
        self.counters.iter().fold(C::zeroed(), |most, &count| most.max(count)) == C::FULL
    }
}
