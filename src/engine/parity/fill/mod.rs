//! The two ways to fill tables, behind one trait. Neither knows of tasks, weights or colours.
//!
//! A colour has two *classes* of queens. Those on the even columns are *listed*: every placement of them on
//! their rows and columns is written down. Those on the odd columns are *searched*, on many sets of rows and
//! many sets of columns at once.

mod by_search;
mod by_stars;
mod filler;
mod grouping;
mod list;
mod shape;
mod shapes;
#[cfg(test)]
mod tests;

pub use filler::{Filler, Fillers, Job, Limits, Method, Order};
pub use grouping::Grouping;
pub use list::placements;
pub use shape::Shape;
pub use shapes::{Group, Place, Shapes};
