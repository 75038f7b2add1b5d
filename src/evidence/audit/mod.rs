//! Doing recorded tasks again by another method, and repairing what is wrong.

#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod audit;
mod audit_report;
mod auditing;
mod counted_by;
mod selection;

pub use audit::Audit;
pub use audit_report::{AuditReport, Difference};
