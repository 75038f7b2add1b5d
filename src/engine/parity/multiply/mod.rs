//! Adds up the products of a tile's dark and light cells.
//!
//! One colour's tables are filled first, and *held*. The other's are *fresh*: each batch is multiplied as it is
//! filled, and is then dropped. `products` is that loop. `partners` and `column_pairs` say which cells go
//! together, and `weights` and `balance` what a product counts for.

pub mod balance;
mod column_pairs;
mod held;
mod partners;
mod products;
mod weights;

pub use held::{Held, Holder};
pub use products::{Buffers, Multiplier, Products};
