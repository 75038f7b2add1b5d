//! The parity engine. A diagonal has one colour, so dark and light queens meet only on rows and
//! columns. With R and C those of the dark queens,
//!
//! ```text
//! Q(N) = sum over R, C of Dark(R, C) * Light(not R, not C)
//! ```
//!
//! One R is a *unit*. Each colour's table, over all C, is a *join* of two *classes*: its queens
//! on even columns, and those on odd ones. `docs/parity.md` has the whole method.

mod batch;
mod columns;
mod join;
mod lists;
mod memory;
mod model;
mod plain;
mod plan;
mod sample;
mod schedule;
mod sets;
mod spread;
pub mod stages;
mod task;
#[cfg(test)]
mod tests;
mod units;
mod walker;
mod worker;

pub use plan::{ParityPlan, SCHEME};
