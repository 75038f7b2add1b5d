//! What a run did.

use std::time::Duration;

use crate::board::symmetry::Symmetries;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::evidence::{Balance, Verdict};
use crate::simd::Simd;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// All its work is done.
    Finished,
    /// Its [`Cancel`](crate::Cancel) was cancelled.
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
    /// The tasks that this call counted itself.
    pub tasks_counted: u64,
    /// If it was stopped before any task ended: how long the first would have taken, if known.
    pub first_task: Option<Duration>,
    /// False if it was stopped while reading its checkpoint, whose tasks it then leaves out.
    pub checkpoint_was_read: bool,
    /// What the balance says of all the tasks that it knows of. A failure is an error instead.
    pub balance: Balance,
    /// All four numbers of a finished [`distinct`](crate::Count::distinct) count.
    pub symmetries: Option<Symmetries>,
    /// The theorem by which the count is 0, if no search was made.
    pub theorem: Option<&'static str>,
    /// The engine that ran.
    pub engine: Engine,
    /// The instruction set that ran.
    pub simd: Simd,
    /// The size of the pool.
    pub threads: usize,
    /// The time spent, with that of the runs it resumed.
    pub elapsed: Duration,
    /// What the checks say of its total. A shard or a stopped run has no total.
    pub verdict: Verdict,
}

impl Outcome {
    /// The answer. A shard or a stopped run has none, nor has one whose [`Verdict`] withholds it.
    pub fn count(&self) -> Option<u128> {
        let total = self.verdict.total().filter(|_| self.ending == Ending::Finished)?;
        Some(self.symmetries.map_or(total, |symmetries| symmetries.distinct))
    }

    /// The answer of a count that was meant to finish, or why there is none.
    pub(crate) fn answer(&self) -> Result<u128> {
        match self.count() {
            Some(count) => Ok(count),
            None => self.verdict.check().and(Err(Error::Stopped)),
        }
    }
}
