//! A module for each command, with its arguments and its `run`.

pub mod audit;
pub mod bench;
pub mod check;
pub mod cluster;
pub mod count;
pub mod estimate;
pub mod list;
pub mod merge;
pub mod plan;
pub mod report;
pub mod score;
pub mod sequence;
pub mod solve;
pub mod split;
pub mod status;
pub mod stress;
pub mod trace;
pub mod verify;
