//! Counts the solutions of the N-queens problem, fast and exactly.
//!
//! ```
//! assert_eq!(queens::count(12)?, 14200);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | choose the engine, threads or memory; follow, stop, resume or estimate a count | [`Count`] |
//! | add up, inspect and audit checkpoints | [`Checkpoint`], [`Audit`] |
//! | look at solutions | [`solutions`], [`List`], [`solve`], [`trace`] |
//! | check this build on this CPU | [`verify`], [`check_published`] |
//!
//! Rows and columns count from 0. The library never prints.

#![warn(missing_docs)]

#[allow(missing_docs)]
mod bench;
mod board;
mod checkpoint;
mod engine;
mod error;
mod listing;
mod machine;
mod named;
mod published;
#[cfg(test)]
#[path = "../tests/common/reference.rs"]
mod reference;
mod run;
mod simd;

pub use board::MAX_N;
pub use board::construction::solve;
pub use board::symmetry::Symmetries;
pub use engine::Engine;
pub use engine::bitmask::Solutions;
pub use engine::step::Step;
pub use engine::watch::Cancel;
pub use error::{Error, Result};
pub use listing::{List, solutions, trace};
pub use published::{Agreement, check_published};
pub use run::audit::{Audit, AuditReport, Difference};
pub use run::estimate::{Estimate, Interval};
pub use run::options::Count;
pub use run::outcome::{Ending, Outcome};
pub use run::progress::Progress;
pub use run::records::Checkpoint;
pub use run::status::{Status, WorkerStatus};
pub use run::verify::{Verified, verify};
pub use simd::Simd;

/// For the binary and the benchmarks. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::bench::{Case, Machine, Measurement, Pieces, Sweep};
    pub use crate::engine::parity::stages::{STAGES, prepare_stage};
    pub use crate::machine::MAX_THREADS;
    pub use crate::run::shard::MAX_SHARDS;
    pub use crate::run::verify::VERIFY_UP_TO;
}

/// Q(N), by the fastest engine on every usable CPU.
pub fn count(n: u32) -> Result<u128> {
    Count::new(n).run()?.count().ok_or(Error::Stopped)
}
