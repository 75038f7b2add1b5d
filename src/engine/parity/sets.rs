//! Sets of rows or columns, as bit masks, and the keys that the symmetries cannot change.
//!
//! A *half set* holds the even lines or the odd lines of a set: bit i is line 2i or 2i + 1.

use crate::engine::bits::{full, members};

pub const EVEN_LINES: u32 = 0x5555_5555;

pub fn reverse(set: u32, width: u32) -> u32 {
    set.reverse_bits().checked_shr(32 - width).unwrap_or(0)
}

/// Moves each line down by one, and line 0 to the far end.
pub fn rotate(set: u32, width: u32) -> u32 {
    set >> 1 | (set & 1) << width.saturating_sub(1)
}

/// The even half and the odd half.
pub fn split(set: u32) -> [u32; 2] {
    [set, set >> 1].map(|lines| members(lines & EVEN_LINES).map(|line| 1 << (line / 2)).sum())
}

pub fn interleave([even, odd]: [u32; 2]) -> u32 {
    let spaced = |half: u32| members(half).map(|line| 1 << (2 * line)).sum::<u32>();
    spaced(even) | spaced(odd) << 1
}

/// The number of even lines and of odd lines on a board.
pub fn half_widths(n: u32) -> [u32; 2] {
    [n.div_ceil(2), n / 2]
}

pub fn of_size(width: u32, size: u32) -> impl Iterator<Item = u32> {
    (0..=full(width)).filter(move |set| set.count_ones() == size)
}

/// A key for every half set: the least set that the symmetries make of it.
pub struct Keys([Vec<u16>; 2]);

impl Keys {
    /// Keys that rotation leaves unchanged too, so that a walk stays under one key cut.
    pub fn of_necklaces(n: u32) -> Self {
        Self::new(n, true)
    }

    /// Keys under the mirrors alone, which the reference values of single units use.
    pub fn of_mirrors(n: u32) -> Self {
        Self::new(n, false)
    }

    fn new(n: u32, rotating: bool) -> Self {
        Self(half_widths(n).map(|width| {
            let complement = if n.is_multiple_of(2) { full(width) } else { 0 };
            let turns = if rotating { width.max(1) } else { 1 };
            let key = |set: u32| {
                let mirrored = reverse(set, width);
                let images = [set, mirrored, set ^ complement, mirrored ^ complement];
                let rotations = |image: u32| {
                    std::iter::successors(Some(image), |&set| Some(rotate(set, width)))
                        .take(turns as usize)
                };
                images.into_iter().flat_map(rotations).fold(set, u32::min) as u16
            };
            (0..=full(width)).map(key).collect()
        }))
    }

    pub fn of_half(&self, parity: usize, half: u32) -> u16 {
        self.0[parity][half as usize]
    }

    /// The key of a whole set of rows or columns.
    pub fn of_set(&self, n: u32, set: u32) -> u16 {
        let [even, odd] = split(set);
        let odd_key = if n.is_multiple_of(2) { self.of_half(1, odd) } else { 0 };
        self.of_half(0, even).max(odd_key)
    }
}
