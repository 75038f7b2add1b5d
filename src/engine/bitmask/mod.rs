//! The bitmask engine: the classic search, split at the first rows and halved by the mirror.

mod bitmask_plan;
mod bitmask_worker;
mod recounter;
mod recursive;
mod sampling;
mod solutions;
mod state;
#[cfg(test)]
mod tests;

pub use bitmask_plan::{BitmaskPlan, SCHEME, SPLIT_DEPTHS, default_split_depth};
pub use bitmask_worker::new_worker;
pub use recounter::Recounter;
pub use recursive::tree_nodes;
pub use sampling::guess_count;
pub use solutions::Solutions;
