//! A pseudo-random value for each set of lines, which is equal on its mirror images.
//!
//! It has a term for each image, and each term is a number for the even half times one for the odd half.
//! So its sum over all pairs of some even halves and some odd ones takes no loop over the pairs.

use crate::engine::bits::full;
use crate::engine::parity::plan::sets::{half_widths, mix};
use crate::engine::parity::plan::{ByParity, Parity};

/// What one half, or the sum of several, brings to each term.
#[derive(Clone, Copy, Default)]
pub struct Terms([u64; 4]);

impl Terms {
    pub fn add(&mut self, other: Self, times: u32) {
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum = sum.wrapping_add(term.wrapping_mul(times.into()));
        }
    }

    /// The value of these even halves with those `odd` ones.
    pub fn with(self, odd: Self) -> u64 {
        self.0
            .iter()
            .zip(odd.0)
            .fold(0, |sum, (even, odd)| sum.wrapping_add(even.wrapping_mul(odd)))
    }
}

pub struct StandIn(ByParity<Vec<Terms>>);

impl StandIn {
    pub fn new(n: u32) -> Self {
        Self(ByParity::from_fn(|parity| {
            let width = half_widths(n)[parity];
            let number = |parity: Parity, half: u32| mix(u64::from(half) << 1 | parity as u64);
            let terms = |half: u32| {
                let reversed = half.reverse_bits().checked_shr(32 - width).unwrap_or(0);
                // The mirrors of an even board swap the halves, or the colours, or both.
                Terms(match n % 2 {
                    1 => [number(parity, half), number(parity, reversed), 0, 0],
                    _ => [
                        number(parity, half),
                        number(parity.other(), reversed),
                        number(parity, half ^ full(width)),
                        number(parity.other(), reversed ^ full(width)),
                    ],
                })
            };
            (0..=full(width)).map(terms).collect()
        }))
    }

    pub fn of(&self, parity: Parity, half: u32) -> Terms {
        self.0[parity][half as usize]
    }

    pub fn sum(&self, parity: Parity, halves: impl Iterator<Item = u32>) -> Terms {
        let mut sum = Terms::default();
        halves.for_each(|half| sum.add(self.of(parity, half), 1));
        sum
    }
}
