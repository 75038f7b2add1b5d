//! What a parity count adds up: sets, keys, layers, units, the cut and the numbers of the tasks.
//!
//! This is data only, and it is frozen: released checkpoints and the dealing of their shards hang
//! on it. Nothing here knows how a task is worked out.

mod cut;
mod keys;
mod layer;
mod one_unit;
mod parity_plan;
pub mod sets;
mod sides;
pub mod spread;
mod stars_1;
mod task;
mod tori_1;
mod unit;

pub use cut::Cut;
pub use layer::Layer;
pub use parity_plan::{Group, Numbering, ParityPlan};
pub use sides::{ByColour, ByParity, Colour, Parity};
pub use task::{Rectangle, Task};
pub use unit::Unit;
