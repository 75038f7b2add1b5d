//! What records and audits prove. `docs/evidence.md` describes the checks.
//!
//! [`weigh`] gives the state of each task and, through [`Weighing::verdict`], the verdict on the
//! total. Counts, audits, the status and the report all go by it.

mod audit;
mod balance_book;
mod caveats;
mod contributors;
mod hosts;
pub mod published;
mod report;
mod size;
mod status;
mod task_evidence;
mod total;
mod verdict;
mod weighing;

pub use audit::{Audit, AuditReport, Difference};
pub use balance_book::{Balance, BalanceBook};
pub use caveats::Caveats;
pub use contributors::ContributorStatus;
pub use hosts::HostReport;
pub use report::{Checks, Report};
pub use status::{Status, WorkerStatus};
pub use verdict::{Published, Verdict};
pub use weighing::{Weighing, weigh};
