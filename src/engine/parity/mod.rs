//! The parity engine. A diagonal has one colour, so dark and light queens meet only on rows and
//! columns. With R and C those of the dark queens,
//!
//! ```text
//! Q(N) = sum over R, C of Dark(R, C) * Light(not R, not C)
//! ```
//!
//! One R is a *unit*, and one colour's numbers for it, over all C, are a *table*. `plan` says which
//! units and cells count. `fill` makes tables, by [stars](super::stars) or by `search`. `work` multiplies
//! them, and `check` holds what shares nothing with either method.
//! `docs/parity.md` has the method, and `docs/glossary.md` the words.

pub mod check;
pub mod fill;
pub mod plan;
mod search;
#[cfg(test)]
mod tests;
pub mod work;
