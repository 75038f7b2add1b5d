//! The result of a join: pairs of placements, counted by their column sets.
//!
//! A counter is a byte, since the flush is bound by its stores. On a small board that is enough, and
//! a counter just sticks when it is full. With `CARRIES`, one that reaches `CARRY` gives that up to
//! a second byte, which happens seldom enough for a branch. Then it is the second byte that sticks.

/// The counters in a row of a tally.
pub const CHUNK: usize = 64;

/// A probe names its run in one byte, and a placement its row in 16 bits.
pub const MAX_RUNS: usize = 256;
pub const MAX_TALLY_ROWS: usize = 1 << 16;

pub const CARRY: u8 = 128;

/// Rows of `CHUNK` counters. A placement of the tree names a row, which has its counters for the
/// first `CHUNK` runs of probes. Those for each further chunk of runs lie `lines` rows on, so that
/// a flush stays within few pages.
pub struct Tally<'a, const CARRIES: bool> {
    counters: &'a mut [u8],
    /// With `CARRIES`, one for each counter.
    carries: &'a mut [u8],
    /// The rows that a placement may name.
    rows: usize,
    /// Where each run is from a row's start. Those past the last repeat its chunk.
    run_starts: [u32; MAX_RUNS],
}

impl<'a, const CARRIES: bool> Tally<'a, CARRIES> {
    /// It sets all `bytes` to zero. With `CARRIES`, only their first half is counters.
    pub fn new(runs: usize, lines: usize, bytes: &'a mut [u8]) -> Self {
        assert!((1..=MAX_RUNS).contains(&runs) && lines <= MAX_TALLY_ROWS);
        bytes.fill(0);
        let (counters, carries) = bytes.split_at_mut(bytes.len() >> u8::from(CARRIES));
        let start = |run: usize| (run.min(runs - 1) / CHUNK * lines * CHUNK + run % CHUNK) as u32;
        let rows = (counters.len() / CHUNK).saturating_sub((runs - 1) / CHUNK * lines);
        Self { counters, carries, rows, run_starts: std::array::from_fn(start) }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The counters, the carries and the runs' starts. A counter is at its run's start plus a chunk
    /// for each row.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [u8], &mut [u8], &[u32; MAX_RUNS]) {
        (self.counters, self.carries, &self.run_starts)
    }

    #[inline(always)]
    pub fn has_a_full_counter(&self) -> bool {
        let sticking = if CARRIES { &self.carries } else { &self.counters };
        sticking.iter().fold(0, |most, &count| most.max(count)) == u8::MAX
    }

    /// Writes each counter together with its carries. Without `CARRIES` it writes nothing.
    #[inline(always)]
    pub fn write_whole(&self, to: &mut [u16]) {
        for (to, (&count, &carries)) in to.iter_mut().zip(self.counters.iter().zip(&*self.carries))
        {
            *to = u16::from(count) + u16::from(CARRY) * u16::from(carries);
        }
    }
}
