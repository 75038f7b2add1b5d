//! Fills tables. A *table* is for one set of rows, and has a *cell* for each set of columns: the number of
//! ways to give those rows queens in those columns. Nothing here knows what the tables are for.
//!
//! The queens are of two *classes*. Those on the even columns are *listed*: every placement of them on their
//! rows and columns is written down. Those on the odd columns are *searched*, on many sets of rows and many
//! sets of columns at once. There are two methods for that, [`stars`] and `search`, and both give their
//! tables back in [batches](batch).

pub mod batch;
mod by_search;
mod by_stars;
mod filler;
mod fillers;
mod grouping;
mod list;
mod search;
mod shape;
mod shapes;
pub mod stars;
#[cfg(test)]
mod tests;

pub use by_stars::cores_needed;
pub use filler::{Classes, Filler, Job, Limits, Method, Request};
pub use fillers::Fillers;
pub use grouping::Grouping;
pub use list::{length as placements_on, placements};
pub use search::Searcher;
pub use shape::Shape;
pub use shapes::{Place, ShapeGroup, Shapes};
