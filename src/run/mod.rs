//! Running a plan: the pool, progress, shards, checkpointed counts, estimates and audits.

pub mod audit;
pub mod count;
pub mod estimate;
pub mod options;
pub mod progress;
pub mod records;
pub mod runner;
pub mod shard;
pub mod status;
pub mod verify;
