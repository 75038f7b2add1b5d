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
//! | add up, inspect and audit checkpoints | [`Checkpoint`], [`Verdict`], [`Audit`], [`Report`] |
//! | share a count among machines with no common folder | [`Count::split`], [`Checkpoint::collect`] |
//! | see how a count is cut into tasks | [`Overview`] |
//! | look at solutions | [`solutions`], [`List`], [`solve`], [`trace`] |
//! | bring a board or another piece; check an answer | [`Board`], [`clashes`] |
//! | compute related sequences | [`Sequence`] |
//! | check this build on this CPU | [`verify`], [`check_published`] |
//!
//! Rows and columns count from 0. The library never prints, and changes nothing about its process.
//!
//! # In your `Cargo.toml`
//!
//! The default feature `cli` builds the program, and a dependent does not need it. Without
//! optimisation the kernels are about 65 times slower, so turn that on for debug builds too:
//!
//! ```toml
//! [dependencies]
//! queens = { version = "0.1", default-features = false }
//!
//! [profile.dev.package.queens]
//! opt-level = 3
//! ```

#![warn(missing_docs)]

#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("queens needs a 64-bit little-endian target, such as x86-64 or AArch64");

// The program uses the library by its public names, as any dependent would.
#[cfg(feature = "cli")]
extern crate self as queens;

#[allow(missing_docs)]
mod bench;
mod board;
mod checkpoint;
/// The program, which `main` and the Python package start. Any release may change it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
mod engine;
mod error;
mod evidence;
mod listing;
mod machine;
mod moments;
mod named;
#[cfg(test)]
#[path = "../tests/all/common/reference.rs"]
mod reference;
mod report;
mod run;
mod score;
mod sequence;
mod simd;
mod task_set;
mod verify;
mod wording;

pub use board::MAX_N;
pub use board::board::Board;
pub use board::clash::{Clash, Line};
pub use board::clashes::clashes;
pub use board::construction::solve;
pub use board::piece::Piece;
pub use board::symmetry::Symmetries;
pub use checkpoint::{Checkpoint, Collection};
pub use count::{
    Count, Ending, Estimate, Interval, LayerOverview, Outcome, Overview, Part, TaskOverview,
};
pub use engine::Engine;
pub use engine::cancel::Cancel;
pub use engine::rows::Solutions;
pub use engine::textbook::Step;
pub use error::{Error, Result};
pub use evidence::published::{Agreement, check_published};
pub use evidence::{
    Audit, AuditReport, Balance, Caveats, ContributorStatus, Difference, Published, Status,
    Verdict, WorkerStatus,
};
pub use listing::{List, solutions, trace};
pub use report::{AuditSummary, Checks, HostReport, Report};
pub use run::progress::Progress;
pub use sequence::Sequence;
pub use simd::Simd;
pub use verify::{Verified, verify};

/// For the Python package and the benchmarks. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::bench::{Subtasks, star_times};
    pub use crate::board::clashes::Clashes;
    pub use crate::board::drawing::sheet;
    pub use crate::board::reading::{Content, MAX_POSITIONS, Reading, Wanted};
    pub use crate::board::square::Square;
    pub use crate::count::Dispatcher;
    pub use crate::machine::{default_memory, usable_cpus};
}

/// Q(N), by the fastest engine on every usable CPU.
pub fn count(n: u32) -> Result<u128> {
    Count::new(n).run()?.answer()
}
