//! Running a plan's tasks, for a count or an audit: threads, memory, shards, progress and timers.

pub mod callback;
pub mod deal;
pub mod keeping;
pub mod limits;
pub mod pauses;
pub mod pool;
pub mod progress;
pub mod relay;
pub mod run_options;
pub mod runner;
pub mod self_check;
pub mod symmetric_counts;
pub mod timers;
pub mod workers;
