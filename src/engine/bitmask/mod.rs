//! The bitmask engine: the classic search, split at the first rows and halved by the mirror.

mod levels;
mod plain;
mod plan;
mod probe;
mod recount;
mod solutions;
mod state;
#[cfg(test)]
mod tests;
mod worker;

pub use plain::tree_nodes;
pub use plan::{BitmaskPlan, SCHEME, SPLIT_DEPTHS, default_split_depth};
pub use probe::guess_count;
pub use solutions::Solutions;
