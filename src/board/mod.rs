//! Boards and solutions. A solution is the queens' columns, from the first row down.

#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
pub mod board;
pub mod clash;
pub mod clashes;
pub mod construction;
pub mod drawing;
pub mod piece;
pub mod position;
pub mod reading;
pub mod square;
pub mod symmetry;

use crate::error::{Error, Result};

/// The largest ordinary board that can be counted, listed or traced. A [`Board`](crate::Board) with
/// another piece, or with given or blocked squares, may be up to 64 wide.
pub const MAX_N: u32 = 30;

pub fn check_size(n: u32) -> Result<u32> {
    match n {
        0..=MAX_N => Ok(n),
        _ => Err(Error::Invalid(format!("N = {n} is too large: N is 0 to {MAX_N}"))),
    }
}
