//! Works out tasks: fills their tables a tile at a time inside a memory budget, and multiplies them.
//!
//! Nothing here may change a count. `costs` has the figures that are free to tune.

mod batch;
mod buffer;
mod cell;
mod columns;
mod costs;
#[cfg(test)]
mod faults;
mod fill;
mod memory;
mod parity_worker;
mod products;
mod rooms;
mod sample;
mod settings;
mod tile;

pub use costs::Method;
pub use parity_worker::new_worker;
pub use settings::Purpose;
#[cfg(test)]
pub use {memory::Memory, parity_worker::ParityWorker, settings::Settings};
