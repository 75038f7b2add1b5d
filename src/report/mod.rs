//! What to publish with a total: its evidence as data and as a page, and a copy of its checkpoint.

mod audits;
mod export;
mod hosts;
mod page;
#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod report;
mod reporting;

pub use audits::AuditSummary;
pub use hosts::HostReport;
pub use report::{Checks, Report};
