//! The steps of a walk, on the halves of a set of rows or columns.
//!
//! An odd board rotates both halves by one. An even board rotates the whole set by one, which swaps its
//! halves, and then reverses it, which swaps them back. Either way the lines of one colour often just
//! slide, so that its cells stay the same.

use crate::engine::parity::plan::sets::{half_widths, reverse, rotated};
use crate::engine::parity::plan::sides::Parity;

/// After so many steps the even half is back.
pub fn steps(n: u32) -> u32 {
    if n.is_multiple_of(2) { n.max(1) } else { n.div_ceil(2) }
}

/// A half after so many steps.
pub fn stepped(n: u32, parity: Parity, half: u32, steps: u32) -> u32 {
    let width = half_widths(n)[parity];
    match (n % 2, steps % 2) {
        (1, _) => rotated(half, width, steps),
        (_, 0) => rotated(half, width, steps / 2),
        _ => reverse(rotated(half, width, steps / 2 + u32::from(parity == Parity::Even)), width),
    }
}

/// The mirror image of an even half on an odd board, whose walks do not reverse anything.
pub fn odd_mirror(n: u32, even: u32) -> Option<u32> {
    (n % 2 == 1).then(|| reverse(even, n.div_ceil(2)))
}
