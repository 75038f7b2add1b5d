//! Numbers for half sets that the board's symmetries cannot change.

use super::sets::{half_widths, least_turned, reverse};
use super::sides::{ByParity, Parity};
use crate::engine::bits::full;

/// A key for every half set: the least set that the symmetries make of it.
pub struct Keys {
    n: u32,
    of_halves: ByParity<Vec<u16>>,
}

impl Keys {
    /// Keys that rotation leaves unchanged too, so that a walk stays under one key cut.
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

    /// The key of the half that does not give the major key.
    pub fn minor(&self, halves: ByParity<u32>) -> u16 {
        self.major_and_minor(halves).1
    }

    fn major_and_minor(&self, halves: ByParity<u32>) -> (u16, u16) {
        let ByParity { even, odd } =
            ByParity::from_fn(|parity| self.of_half(parity, halves[parity]));
        if self.n.is_multiple_of(2) { (even.max(odd), even.min(odd)) } else { (even, odd) }
    }
}
