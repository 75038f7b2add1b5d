//! Tasks numbered from 0, whose counts add up to the answer. A plan is only data.

use super::bitmask::BitmaskPlan;
use super::general::GeneralPlan;
use super::parity::plan::ParityPlan;
use super::textbook::TextbookPlan;

pub enum Plan {
    Parity(ParityPlan),
    Bitmask(BitmaskPlan),
    General(Box<GeneralPlan>),
    Textbook(TextbookPlan),
}

impl Plan {
    pub fn tasks(&self) -> u64 {
        match self {
            Self::Parity(plan) => plan.tasks(),
            Self::Bitmask(plan) => plan.tasks(),
            Self::General(plan) => plan.tasks(),
            Self::Textbook(plan) => plan.tasks(),
        }
    }

    pub fn parity(&self) -> Option<&ParityPlan> {
        if let Self::Parity(plan) = self { Some(plan) } else { None }
    }

    /// A task's rough CPU time, in any unit.
    pub fn cost(&self, task: u64) -> f64 {
        self.parity().map_or(1.0, |plan| plan.cost(task))
    }

    pub fn total_cost(&self) -> f64 {
        self.parity().map_or(self.tasks() as f64, ParityPlan::total_cost)
    }

    /// A rougher cost, which is the same on every machine and in every version.
    pub fn frozen_cost(&self, task: u64) -> f64 {
        self.parity().map_or(1.0, |plan| plan.frozen_cost(task))
    }

    pub fn total_frozen_cost(&self) -> f64 {
        self.parity().map_or(self.tasks() as f64, ParityPlan::total_frozen_cost)
    }

    /// The task that holds this share of the total cost, counting from task 0. There must be one.
    pub fn task_at_share(&self, share: f64) -> u64 {
        let evenly = || ((share * self.tasks() as f64) as u64).min(self.tasks() - 1);
        self.parity().map_or_else(evenly, |plan| plan.task_at_share(share))
    }
}
