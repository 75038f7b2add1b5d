//! Fills one colour's tables for a batch, by any of the three methods.
//!
//! Tables that are best made together are a *stand*. A method leaves the tables of a stand over one
//! tile *packed*: only their original cells, in its own order. A [`Layout`] spreads them out.

mod by_join;
mod by_lattice;
mod by_search;
mod copies;
mod cores;
mod filler;
mod groves;
mod layout;
mod originals;
mod shape;
mod slots;
mod twins;

pub use copies::Copies;
pub use filler::{Filler, FillingRoom};
pub use layout::Layout;
pub use originals::Originals;
pub use shape::Shape;
