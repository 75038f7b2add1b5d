//! Picks the worker for a plan.

use crate::engine::bitmask::{self, Recounter};
use crate::engine::general::{self, Auditor};
use crate::engine::parity::check::plain::PlainWorker;
use crate::engine::parity::work::{self, Purpose};
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::worker::Worker;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The fastest.
    Count,
    /// One that repeats none of the count's steps.
    Audit,
    /// Backtracking that shares no search with either.
    Plain,
}

pub fn worker(plan: &Plan, method: Method, resources: Resources) -> Result<Box<dyn Worker + '_>> {
    Ok(match (plan, method) {
        (Plan::Parity(plan), Method::Count) => work::new_worker(plan, Purpose::Count, resources)?,
        (Plan::Parity(plan), Method::Audit) => work::new_worker(plan, Purpose::Audit, resources)?,
        (Plan::Parity(plan), Method::Plain) => Box::new(PlainWorker::new(plan, resources)?),
        (Plan::Bitmask(plan), Method::Count) => bitmask::new_worker(plan, resources)?,
        (Plan::Bitmask(plan), _) => Box::new(Recounter(plan)),
        (Plan::General(plan), Method::Count) => general::new_worker(plan, resources)?,
        (Plan::General(plan), _) => Box::new(Auditor(plan)),
        (Plan::Textbook(plan), _) => {
            resources.require(0)?;
            Box::new(*plan)
        }
    })
}
