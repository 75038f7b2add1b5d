//! What records and audits prove. `docs/evidence.md` describes the checks.
//!
//! [`weigh`] gives the state of each task and, through [`Weighing::verdict`], the verdict on the
//! total. Counts, audits, the status and the report all go by it.

mod audit;
mod balance_book;
mod caveats;
mod contributors;
pub mod published;
mod repairs;
pub mod size;
mod status;
mod task_evidence;
mod total;
mod verdict;
mod weighing;

pub use audit::{Audit, AuditReport, Difference};
pub use balance_book::{Balance, BalanceBook};
pub use caveats::Caveats;
pub use contributors::{ContributorStatus, rfc_3339, write_time};
pub use status::{Status, WorkerStatus};
pub use task_evidence::{TaskEvidence, TaskState};
pub use verdict::{Published, Verdict};
pub use weighing::{Weighing, weigh};
