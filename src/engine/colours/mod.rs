//! The colour split on boards that are not the ordinary one: those with given queens or blocked squares,
//! semi-queens, and the folded boards of the half turn.
//!
//! A colour's queens are two *classes*, by the parity of their rows and of their columns. One is listed and the
//! other searched, as in [`tables`](super::tables). So a cell is named by four sets of lines, which are the
//! *halves* of the dark rows and columns:
//!
//! ```text
//!                 even columns         odd columns
//!   even rows     dark, listed         light, searched
//!   odd rows      light, listed        dark, searched
//! ```
//!
//! [`TaskCells`] has the cells of one task, and multiplies them. A [`Kernel`] fills them. `docs/boards.md` has
//! the method.

mod choice;
mod class;
mod colours_plan;
mod colours_worker;
mod kernels;
mod open_lines;
mod task_cells;
#[cfg(test)]
mod tests;
mod workshop;

pub use choice::beats_the_search;
pub use class::{Class, Tables};
pub use colours_plan::{ColoursPlan, SCHEME, check_rules};
pub use colours_worker::{ColoursWorker, PlainColours};
pub use kernels::{Kernel, KernelKind};
pub use task_cells::{TaskCells, WeightedHalf, check_cell};
pub use workshop::{Tools, Workshop};
