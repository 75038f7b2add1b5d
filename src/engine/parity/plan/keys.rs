//! Numbers for half sets that the board's symmetries cannot change.

use super::sides::{ByParity, Parity};

/// A key for every half set of a board.
pub struct Keys {
    pub n: u32,
    pub(super) of_halves: ByParity<Vec<u16>>,
}

impl Keys {
    pub fn of_half(&self, parity: Parity, half: u32) -> u16 {
        self.of_halves[parity][half as usize]
    }

    /// The keys of a whole set of rows or columns. The cut compares the major one.
    pub fn major_and_minor(&self, halves: ByParity<u32>) -> (u16, u16) {
        let ByParity { even, odd } =
            ByParity::from_fn(|parity| self.of_half(parity, halves[parity]));
        if self.n.is_multiple_of(2) { (even.max(odd), even.min(odd)) } else { (even, odd) }
    }
}
