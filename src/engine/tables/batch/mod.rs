//! Tables that are filled, kept and multiplied side by side.
//!
//! Both ways to fill tables work on several lists at once. A *batch* is what they give back: up to 16 tables,
//! each in a *slot*. They are of different lists and, where the lists are few, of different rows too. The slots
//! of one cell lie together, so one vector multiplies a cell of them all, wherever its partner lies.
//!
//! ```text
//!            slot 0 1 2 ... 15                         cell 0 1 2 ...
//!   cell 0        3 0 1      2    -- to bytes -->   slot 0  3 1 4
//!   cell 1        1 1 5      0                      slot 1  0 1 2
//!   cell 2        4 2 2      1    <-- add bytes --  slot 2  1 5 2
//! ```

mod bytes;
mod digits;
mod kernels;
mod pairs;
#[cfg(test)]
mod tests;

pub use digits::{Batch, SLOTS, Shorts, SlotContent, Take, padded};
pub use kernels::{Kernels, kernels_on};
pub use pairs::Pairs;
