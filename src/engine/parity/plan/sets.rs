//! Sets of rows or columns, as bit masks.
//!
//! A *half set* holds the even lines or the odd lines of a set: bit i is line 2i or 2i + 1.

use super::sides::ByParity;
use crate::engine::bits::even_half;
pub use crate::engine::bits::{choose, interleave, of_size};

pub const EVEN_LINES: u32 = 0x5555_5555;

pub fn reverse(set: u32, width: u32) -> u32 {
    set.reverse_bits().checked_shr(32 - width).unwrap_or(0)
}

/// Moves each line down by one, and line 0 to the far end.
pub fn rotate(set: u32, width: u32) -> u32 {
    set >> 1 | (set & 1) << width.saturating_sub(1)
}

pub fn split(set: u32) -> ByParity<u32> {
    ByParity { even: even_half(set), odd: even_half(set >> 1) }
}

/// The number of even lines and of odd lines on a board.
pub fn half_widths(n: u32) -> ByParity<u32> {
    ByParity { even: n.div_ceil(2), odd: n / 2 }
}

/// The least set that rotation and reversal make of this one.
pub fn least_turned(set: u32, width: u32) -> u32 {
    let turned = |(set, least): (u32, u32), _| (rotate(set, width), least.min(set));
    let least = |image: u32| (0..width).fold((image, image), turned).1;
    least(set).min(least(reverse(set, width)))
}
