//! How far a count has come.

use std::time::Duration;

/// How far a count has come. Shares are of the cost, so they grow about evenly with time.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The share that is done, from 0 to 1. A shard's is of its own work.
    pub share: f64,
    /// The part of `share` that a checkpoint already held.
    pub resumed_share: f64,
    /// The time of this run.
    pub elapsed: Duration,
    /// The part of `elapsed` in which the process seems to have been suspended.
    pub paused: Duration,
    /// The time of the earlier runs that it resumes.
    pub earlier: Duration,
}

impl Progress {
    /// The time left at this run's pace, once it has a pace.
    pub fn remaining(&self) -> Option<Duration> {
        let pace = (self.share - self.resumed_share)
            / self.elapsed.saturating_sub(self.paused).as_secs_f64();
        Duration::try_from_secs_f64((1.0 - self.share) / pace).ok()
    }
}
