//! A count from its request to its outcome, and what can be said of one before it runs.

mod choice_of_scheme;
#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod count;
mod counting;
mod dispatcher;
mod estimate;
mod outcome;
mod overview;
mod split;
mod workload;

pub use count::Count;
pub use dispatcher::Dispatcher;
pub use estimate::{Estimate, Interval};
pub use outcome::{Ending, Outcome};
pub use overview::{LayerOverview, Overview, TaskOverview};
pub use split::Part;
