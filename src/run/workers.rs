//! Picks the worker for a plan.

use crate::engine::bitmask::{self, Recounter};
use crate::engine::folding::{self, FoldedWorker};
use crate::engine::general::{self, Auditor};
use crate::engine::parity::check::plain::PlainWorker;
use crate::engine::parity::fill::Method;
use crate::engine::parity::work::{self, Purpose};
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::worker::{Idle, Worker};
use crate::error::Result;

/// How to work out a plan's tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Approach {
    #[default]
    Fastest,
    /// As a count does, but the parity engine fills its tables by this method.
    Forced(Method),
    /// With the board turned round, and each table by the method that a count does not use.
    Mirrored,
    /// By backtracking that shares no search with the others.
    Plain,
}

impl Approach {
    /// Those that between them run every kernel that a count of this plan could.
    pub fn covering(plan: &Plan) -> Vec<Self> {
        match plan {
            Plan::Parity(_) => {
                Method::ALL.map(Self::Forced).into_iter().chain([Self::Fastest]).collect()
            }
            _ => vec![Self::Fastest],
        }
    }

    /// Words to follow a result, such as " by the search".
    pub fn by_method(self) -> String {
        match self {
            Self::Forced(method) => format!(" by the {}", method.name()),
            _ => String::new(),
        }
    }
}

pub fn worker(
    plan: &Plan,
    approach: Approach,
    resources: Resources,
) -> Result<Box<dyn Worker + '_>> {
    use Approach::{Fastest, Forced, Mirrored, Plain};

    match (plan, approach) {
        (Plan::Parity(plan), Fastest) => work::new_worker(plan, Purpose::Count, None, resources),
        (Plan::Parity(plan), Forced(method)) => {
            work::new_worker(plan, Purpose::Count, Some(method), resources)
        }
        (Plan::Parity(plan), Mirrored) => work::new_worker(plan, Purpose::Audit, None, resources),
        (Plan::Parity(plan), Plain) => Ok(Box::new(PlainWorker::new(plan, resources)?)),
        (Plan::Folded(plan), Fastest | Forced(_)) => {
            Ok(Box::new(FoldedWorker::new(plan, resources)?))
        }
        (Plan::Folded(plan), Mirrored | Plain) => {
            Ok(Box::new(folding::Auditor::new(plan, resources)?))
        }
        (Plan::Bitmask(plan), Fastest | Forced(_)) => bitmask::new_worker(plan, resources),
        (Plan::Bitmask(plan), Mirrored | Plain) => Ok(Box::new(Recounter(plan))),
        (Plan::General(plan), Fastest | Forced(_)) => general::new_worker(plan, resources),
        (Plan::General(plan), Mirrored | Plain) => Ok(Box::new(Auditor(plan))),
        (Plan::Textbook(plan), _) => {
            resources.require(0)?;
            Ok(Box::new(*plan))
        }
        (Plan::Empty, _) => Ok(Box::new(Idle)),
    }
}
