//! Which column sets a task counts, and how many times.

use super::keys::Keys;
use super::sets::reverse;
use super::sides::{ByParity, Parity};

#[derive(Clone, Copy)]
pub enum Cut<'a> {
    /// All, once each.
    Whole,
    /// Transposing swaps rows with columns, so sets under the rows' key count twice, those at it
    /// once, and the rest not at all. An odd board also folds the left-right mirror.
    AtKey(&'a Keys, u16),
}

/// 2 under the bound, 1 at it and 0 over it.
fn against(ours: u32, bound: u32) -> u32 {
    u32::from(ours < bound) + u32::from(ours <= bound)
}

impl Cut<'_> {
    pub fn key(self) -> Option<u16> {
        if let Cut::AtKey(_, key) = self { Some(key) } else { None }
    }

    /// How many times a cell counts, given the halves of its dark columns. The odd half matters
    /// only by its key.
    pub fn weight(self, n: u32, columns: ByParity<u32>) -> u32 {
        let Cut::AtKey(keys, key) = self else {
            return 1;
        };
        against(keys.major(columns).into(), key.into()) * mirror_weight(n, columns.even)
    }

    /// Whether any cell with this half counts.
    pub fn admits(self, n: u32, parity: Parity, half: u32) -> bool {
        match (self, parity) {
            (Cut::Whole, _) => true,
            (Cut::AtKey(keys, key), Parity::Odd) => n % 2 == 1 || keys.of_half(parity, half) <= key,
            (Cut::AtKey(keys, key), Parity::Even) => {
                keys.of_half(parity, half) <= key && mirror_weight(n, half) > 0
            }
        }
    }

    /// Odd halves that agree in this have the same weights.
    pub fn odd_key(self, half: u32) -> u16 {
        match self {
            Cut::Whole => 0,
            Cut::AtKey(keys, _) => keys.of_half(Parity::Odd, half),
        }
    }
}

fn mirror_weight(n: u32, even: u32) -> u32 {
    if n % 2 == 1 { against(even, reverse(even, n.div_ceil(2))) } else { 1 }
}
