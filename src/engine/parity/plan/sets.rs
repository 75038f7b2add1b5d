//! Sets of rows or columns, as bit masks.
//!
//! A *half set* holds the even lines or the odd lines of a set: bit i is line 2i or 2i + 1.

use super::sides::ByParity;
use crate::engine::bits::full;

pub const EVEN_LINES: u32 = 0x5555_5555;

pub fn reverse(set: u32, width: u32) -> u32 {
    set.reverse_bits().checked_shr(32 - width).unwrap_or(0)
}

/// Moves each line down by one, and line 0 to the far end.
pub fn rotate(set: u32, width: u32) -> u32 {
    set >> 1 | (set & 1) << width.saturating_sub(1)
}

/// The masks that close, or open, the gaps between the bits of a half set, a doubling at a time.
const GAPS: [u32; 5] = [EVEN_LINES, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];

pub fn split(set: u32) -> ByParity<u32> {
    let closed = |lines: u32| {
        (0..4).fold(lines & EVEN_LINES, |half, step| (half | half >> (1 << step)) & GAPS[step + 1])
    };
    ByParity { even: closed(set), odd: closed(set >> 1) }
}

pub fn interleave(even: u32, odd: u32) -> u32 {
    let spaced =
        |half: u32| (0..4).rev().fold(half, |set, step| (set | set << (1 << step)) & GAPS[step]);
    spaced(even) | spaced(odd) << 1
}

/// The number of even lines and of odd lines on a board.
pub fn half_widths(n: u32) -> ByParity<u32> {
    ByParity { even: n.div_ceil(2), odd: n / 2 }
}

pub fn of_size(width: u32, size: u32) -> impl Iterator<Item = u32> {
    (0..=full(width)).filter(move |set| set.count_ones() == size)
}

/// How many sets `of_size` gives.
pub fn choose(width: u32, size: u32) -> u64 {
    let step = |ways, taken| ways * u64::from(width.saturating_sub(taken)) / u64::from(taken + 1);
    (0..size).fold(1, step)
}

/// The least set that rotation and reversal make of this one.
pub fn least_turned(set: u32, width: u32) -> u32 {
    let turned = |(set, least): (u32, u32), _| (rotate(set, width), least.min(set));
    let least = |image: u32| (0..width).fold((image, image), turned).1;
    least(set).min(least(reverse(set, width)))
}
