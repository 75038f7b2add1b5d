//! Boards and solutions. A solution is the queens' columns, from the first row down.

pub mod construction;
pub mod symmetry;

use crate::error::{Error, Result};

/// The largest board that can be counted, listed or traced.
pub const MAX_N: u32 = 30;

pub fn check_size(n: u32) -> Result<u32> {
    match n {
        0..=MAX_N => Ok(n),
        _ => Err(Error::Invalid(format!("N = {n} is too large: N is 0 to {MAX_N}"))),
    }
}
