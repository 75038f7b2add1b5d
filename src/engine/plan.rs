//! Tasks numbered from 0, whose counts add up to the answer. A plan is only data.

use super::bitmask::BitmaskPlan;
use super::folding::FoldedPlan;
use super::general::GeneralPlan;
use super::parity::plan::ParityPlan;
use super::textbook::TextbookPlan;

pub enum Plan {
    Parity(ParityPlan),
    Folded(FoldedPlan),
    Bitmask(BitmaskPlan),
    General(Box<GeneralPlan>),
    Textbook(TextbookPlan),
    /// For a count that a theorem shows to be 0.
    Empty,
}

impl Plan {
    pub fn tasks(&self) -> u64 {
        match self {
            Self::Parity(plan) => plan.tasks(),
            Self::Folded(plan) => plan.tasks(),
            Self::Bitmask(plan) => plan.tasks(),
            Self::General(plan) => plan.tasks(),
            Self::Textbook(plan) => plan.tasks(),
            Self::Empty => 0,
        }
    }

    pub fn parity(&self) -> Option<&ParityPlan> {
        if let Self::Parity(plan) = self { Some(plan) } else { None }
    }

    /// A task's rough CPU time, in any unit.
    pub fn cost(&self, task: u64) -> f64 {
        self.parity().map_or_else(|| self.frozen_cost(task), |plan| plan.cost(task))
    }

    pub fn total_cost(&self) -> f64 {
        self.parity().map_or_else(|| self.total_frozen_cost(), ParityPlan::total_cost)
    }

    /// A rougher cost, which is the same on every machine and in every version.
    pub fn frozen_cost(&self, task: u64) -> f64 {
        match self {
            Self::Parity(plan) => plan.frozen_cost(task),
            Self::Folded(plan) => plan.cost(task),
            _ => 1.0,
        }
    }

    pub fn total_frozen_cost(&self) -> f64 {
        match self {
            Self::Parity(plan) => plan.total_frozen_cost(),
            Self::Folded(plan) => plan.total_cost(),
            _ => self.tasks() as f64,
        }
    }

    /// The task that holds this share of the total cost, counting from task 0. There must be one.
    pub fn task_at_share(&self, share: f64) -> u64 {
        match self {
            Self::Parity(plan) => plan.task_at_share(share),
            Self::Folded(plan) => plan.task_at_share(share),
            _ => ((share * self.tasks() as f64) as u64).min(self.tasks() - 1),
        }
    }
}
