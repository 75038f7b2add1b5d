//! The two ways to fill tables, behind one trait. Neither knows of tasks, weights or colours.
//!
//! A colour has two *classes* of queens. Those on the even columns are *listed*: every placement of them on
//! their rows and columns is written down. Those on the odd columns are *searched*, on many sets of rows and
//! many sets of columns at once.

mod by_search;
mod by_stars;
mod filler;
mod list;
mod shapes;
#[cfg(test)]
mod tests;

pub use filler::{Filler, Fillers, Job, Limits, Method, Order};
pub use list::placements;
pub use shapes::{Group, Grouping, Place, Shape, Shapes};
