//! Picks the worker for a plan.

use crate::engine::approach::Approach;
use crate::engine::colours::{ColoursWorker, PlainColours};
use crate::engine::folding::{self, FoldedWorker};
use crate::engine::parity::ParityWorker;
use crate::engine::parity::check::plain::PlainWorker;
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::rows::{BitmaskAuditor, BoardAuditor, RowsWorker};
use crate::engine::worker::{Idle, Worker};
use crate::error::Result;

pub fn worker(
    plan: &Plan,
    approach: Approach,
    resources: Resources,
) -> Result<Box<dyn Worker + '_>> {
    let is_plain = approach == Approach::Plain;
    if is_plain || matches!(plan, Plan::Textbook(_)) {
        resources.require(0)?;
    }
    Ok(match plan {
        Plan::Parity(plan) if is_plain => Box::new(PlainWorker(plan)),
        Plan::Parity(plan) => Box::new(ParityWorker::new(plan, approach, resources)?),
        Plan::Folded(plan) if is_plain => Box::new(folding::Auditor::new(plan, resources)?),
        Plan::Folded(plan) => Box::new(FoldedWorker::new(plan, approach, resources)?),
        Plan::Colours(plan) if is_plain => Box::new(PlainColours(plan)),
        Plan::Colours(plan) => Box::new(ColoursWorker::new(plan, approach, resources)?),
        Plan::Bitmask(plan) if is_plain => Box::new(BitmaskAuditor(plan)),
        Plan::Bitmask(plan) => {
            Box::new(RowsWorker::new(plan.n, None, |task| plan.task(task), resources)?)
        }
        Plan::Board(plan) if is_plain => Box::new(BoardAuditor(plan)),
        Plan::Board(plan) => {
            let n = plan.start.rules.n;
            Box::new(RowsWorker::new(n, Some(plan.start), |task| plan.task(task), resources)?)
        }
        Plan::Textbook(plan) => Box::new(*plan),
        Plan::Empty => Box::new(Idle),
    })
}
