//! Notices that the process was suspended, from the gaps in something that happens often.

use std::time::Duration;

/// A busy machine does not hold up a tick for this long.
const LEAST_PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Pauses {
    last_tick: Option<Duration>,
    total: Duration,
}

impl Pauses {
    /// Takes the time since the start, and returns how much of it has been pauses.
    pub fn tick(&mut self, elapsed: Duration) -> Duration {
        let gap = elapsed.saturating_sub(self.last_tick.replace(elapsed).unwrap_or(elapsed));
        if gap >= LEAST_PAUSE {
            self.total += gap;
        }
        self.total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Progress;

    #[test]
    fn a_pause_does_not_slow_the_pace() {
        let mut pauses = Pauses::default();
        let paused = [3, 4, 5, 105, 106].map(|seconds| pauses.tick(Duration::from_secs(seconds)));
        assert_eq!(paused.map(|paused| paused.as_secs()), [0, 0, 0, 100, 100]);
        let elapsed = Duration::from_secs(108);
        let progress = Progress { share: 0.5, elapsed, paused: paused[4], ..Progress::default() };
        assert_eq!(progress.remaining(), Some(Duration::from_secs(8)));
    }
}
