//! Tasks numbered from 0, whose counts add up to the answer. A plan is only data.

use super::colours::ColoursPlan;
use super::costs::Costs;
use super::folding::FoldedPlan;
use super::parity::plan::ParityPlan;
use super::rows::{BitmaskPlan, BoardPlan};
use super::textbook::TextbookPlan;

pub enum Plan {
    Parity(ParityPlan),
    Folded(FoldedPlan),
    Colours(Box<ColoursPlan>),
    Bitmask(BitmaskPlan),
    Board(Box<BoardPlan>),
    Textbook(TextbookPlan),
    /// For a count that a theorem shows to be 0.
    Empty,
}

impl Plan {
    pub fn tasks(&self) -> u64 {
        match self {
            Self::Parity(plan) => plan.costs.tasks(),
            Self::Folded(plan) => plan.costs.tasks(),
            Self::Colours(plan) => plan.costs.tasks(),
            Self::Bitmask(plan) => plan.tasks(),
            Self::Board(plan) => plan.tasks(),
            Self::Textbook(plan) => plan.tasks(),
            Self::Empty => 0,
        }
    }

    pub fn parity(&self) -> Option<&ParityPlan> {
        if let Self::Parity(plan) = self { Some(plan) } else { None }
    }

    /// What files and reports call an audit of its tasks.
    pub fn name_of_audit(&self, is_plain: bool) -> &'static str {
        match self {
            _ if is_plain => "plain",
            Self::Parity(_) => "mirrored",
            _ => "other-kernel",
        }
    }

    /// `None` if all its tasks count as equal.
    fn costs(&self) -> Option<&Costs> {
        match self {
            Self::Parity(plan) => Some(&plan.costs),
            Self::Folded(plan) => Some(&plan.costs),
            Self::Colours(plan) => Some(&plan.costs),
            _ => None,
        }
    }

    /// A task's rough CPU time, in any unit. It is the same on every machine and in every version.
    pub fn cost(&self, task: u64) -> f64 {
        self.costs().map_or(1.0, |costs| costs.of(task))
    }

    pub fn total_cost(&self) -> f64 {
        self.costs().map_or(self.tasks() as f64, Costs::total)
    }

    /// The task that holds this share of the total cost, counting from task 0. There must be one.
    pub fn task_at_share(&self, share: f64) -> u64 {
        let if_all_are_equal = ((share * self.tasks() as f64) as u64).min(self.tasks() - 1);
        self.costs().map_or(if_all_are_equal, |costs| costs.task_at_share(share))
    }
}
