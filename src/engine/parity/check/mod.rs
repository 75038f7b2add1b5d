//! Checks that share nothing with the methods that fill tables: the plain method, spot checks, an
//! audit's multiplication, and the plan's own test.

pub mod plain;
pub mod plain_products;
pub mod plan_test;
pub mod spot;
mod stand_in;
