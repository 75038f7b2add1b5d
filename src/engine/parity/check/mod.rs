//! Checks that share nothing with the search: the plain method, spot checks, the balance, and the
//! plan's own test.

pub mod balance;
pub mod plain;
pub mod plan_test;
pub mod spot;
mod stand_in;
