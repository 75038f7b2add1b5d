//! What a parity count adds up: sets, keys, layers, units, the cut and the numbers of the tasks.
//!
//! This is data only, and it is frozen: released checkpoints and the dealing of their shards hang
//! on it. Nothing here knows how a task is worked out.

mod block;
mod columns;
mod cover;
mod cut;
mod families;
mod keys;
mod layer;
mod parity_plan;
mod rectangle;
mod run;
pub mod sets;
mod sides;
mod sizes;
pub mod spread;
mod stars;
mod task;
mod unit;
mod walks;

pub use cut::Cut;
pub use layer::Layer;
pub use parity_plan::{Numbering, ParityPlan};
pub use sides::{ByColour, ByParity, Colour, Parity};
pub use sizes::{SEARCHED_PERCENT, SMALLEST_FAST_BOARD};
pub use task::{Product, Rows, Task};
pub use unit::Unit;
