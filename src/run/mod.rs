//! Running a plan: the pool, progress, shards, checkpointed counts, estimates, audits and reports.

pub mod audit;
mod auditing;
mod callback;
pub mod count;
mod counting;
pub mod deal;
pub mod estimate;
pub mod limits;
mod merge;
pub mod outcome;
pub mod overview;
pub mod pool;
pub mod progress;
mod relay;
pub mod report;
pub mod runner;
mod selection;
pub mod self_check;
pub mod sequence;
pub mod status;
pub mod timers;
pub mod verify;
pub mod workers;
mod workload;
