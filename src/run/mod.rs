//! Running a plan: the pool, progress, shards, checkpointed counts, estimates and audits.

pub mod audit;
mod callback;
mod count;
pub mod estimate;
pub mod options;
pub mod outcome;
pub mod pool;
pub mod progress;
pub mod records;
pub mod rehearsal;
pub mod runner;
pub mod shard;
pub mod status;
pub mod verify;
mod workload;
