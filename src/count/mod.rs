//! A count from its request to its outcome, and what can be said of one before it runs.

#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod count;
mod counting;
mod estimate;
mod outcome;
mod overview;
mod workload;

pub use count::Count;
pub use estimate::{Estimate, Interval};
pub use outcome::{Ending, Outcome};
pub use overview::{LayerOverview, Overview, TaskOverview};
