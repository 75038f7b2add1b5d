//! Numbers for half sets that the board's symmetries cannot change.

use super::families::Families;
use super::sets::{half_widths, least_turned, reverse, turned};
use super::sides::{ByParity, Parity};
use crate::engine::bits::full;

/// A key for every half set.
pub struct Keys {
    n: u32,
    of_halves: ByParity<Vec<u16>>,
}

impl Keys {
    /// The keys of `stars-1`, which are the places of the families in their layer.
    pub fn of_families(n: u32, layers: &[Families]) -> Self {
        let of_halves = ByParity::from_fn(|parity| {
            let width = half_widths(n)[parity];
            let mut keys = vec![0; 1 << width];
            for family in layers.iter().flat_map(|layer| &layer.rows[parity]) {
                (0..2 * width)
                    .for_each(|turn| keys[turned(family.half, width, turn) as usize] = family.key);
            }
            keys
        });
        Self { n, of_halves }
    }

    /// The keys of `tori-1`: the least set that the symmetries make of a half. Rotation leaves
    /// them unchanged too, so that a walk stays under one cut.
    pub fn of_necklaces(n: u32) -> Self {
        Self::new(n, least_turned)
    }

    /// Keys under the mirrors alone, which the reference values of single units use.
    pub fn of_mirrors(n: u32) -> Self {
        Self::new(n, |set, width| set.min(reverse(set, width)))
    }

    fn new(n: u32, least: fn(u32, u32) -> u32) -> Self {
        let of_halves = ByParity::from_fn(|parity| {
            let width = half_widths(n)[parity];
            let complement = if n.is_multiple_of(2) { full(width) } else { 0 };
            let key = |set: u32| least(set, width).min(least(set ^ complement, width)) as u16;
            (0..=full(width)).map(key).collect()
        });
        Self { n, of_halves }
    }

    pub fn of_half(&self, parity: Parity, half: u32) -> u16 {
        self.of_halves[parity][half as usize]
    }

    /// The key of a whole set of rows or columns, which the cut compares.
    pub fn major(&self, halves: ByParity<u32>) -> u16 {
        self.major_and_minor(halves).0
    }

    /// The minor key is that of the other half.
    pub fn major_and_minor(&self, halves: ByParity<u32>) -> (u16, u16) {
        let ByParity { even, odd } =
            ByParity::from_fn(|parity| self.of_half(parity, halves[parity]));
        if self.n.is_multiple_of(2) { (even.max(odd), even.min(odd)) } else { (even, odd) }
    }
}
