//! Sets of rows or columns, as bit masks.
//!
//! A *half set* holds the even lines or the odd lines of a set: bit i is line 2i or 2i + 1.

use super::sides::ByParity;
use crate::engine::bits::{even_half, full, twice_if_less};

pub const EVEN_LINES: u32 = 0x5555_5555;

pub fn reverse(set: u32, width: u32) -> u32 {
    set.reverse_bits().checked_shr(32 - width).unwrap_or(0)
}

/// Moves each line down, and those that leave at line 0 to the far end.
pub fn rotated(set: u32, width: u32, by: u32) -> u32 {
    let by = by.checked_rem(width).unwrap_or(0);
    (set >> by | set << (width - by)) & full(width)
}

/// A half in one of its `2 * width` *orientations*, which are its rotations and those of its reverse.
pub fn oriented(half: u32, width: u32, orientation: u32) -> u32 {
    rotated(if orientation % 2 == 1 { reverse(half, width) } else { half }, width, orientation / 2)
}

pub fn split(set: u32) -> ByParity<u32> {
    ByParity { even: even_half(set), odd: even_half(set >> 1) }
}

/// The number of even lines and of odd lines on a board.
pub fn half_widths(n: u32) -> ByParity<u32> {
    ByParity { even: n.div_ceil(2), odd: n / 2 }
}

/// The least set that rotation and reversal make of this one.
pub fn least_oriented(set: u32, width: u32) -> u32 {
    let least = |image: u32| {
        let twice = u64::from(image) << width | u64::from(image);
        (0..width).fold(image, |least, by| least.min((twice >> by) as u32 & full(width)))
    };
    least(set).min(least(reverse(set, width)))
}

/// What an even half of the columns counts for. The left-right mirror of an odd board keeps the rows and
/// reverses both halves of the columns, so the lesser of a half and its reverse stands for both.
pub fn mirror_weight(n: u32, even: u32) -> u32 {
    if n % 2 == 1 { twice_if_less(even, reverse(even, n.div_ceil(2))) } else { 1 }
}

/// One step of Steele, Lea and Flood's SplitMix64.
pub fn mix(seed: u64) -> u64 {
    let stir = |word: u64, (shift, factor): (u32, u64)| (word ^ word >> shift).wrapping_mul(factor);
    let steps = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
    steps.into_iter().fold(seed.wrapping_add(0x9e37_79b9_7f4a_7c15), stir)
}
