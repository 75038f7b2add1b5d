//! The parity engine. A diagonal has one colour, so dark and light queens meet only on rows and
//! columns. With R and C those of the dark queens,
//!
//! ```text
//! Q(N) = sum over R, C of Dark(R, C) * Light(not R, not C)
//! ```
//!
//! One R is a *unit*, and one colour's numbers for it, over all C, are a [table](super::tables). A task
//! goes through these parts in order:
//!
//! - `plan` says which units and cells it has, and their weights.
//! - `tiles` cuts it into pieces that fit the memory, and has their tables filled.
//! - `multiply` adds up the products of their cells.
//! - `check` compares with backtracking, and tests the plan.
//!
//! `docs/parity.md` has the method, and `docs/glossary.md` the words.

pub mod check;
mod multiply;
mod parity_worker;
pub mod plan;
#[cfg(test)]
mod tests;
mod tiles;

pub use parity_worker::ParityWorker;
