//! The units with one number of dark queens.

use super::sets::{half_widths, mirror_weight, split};
use super::sides::{ByColour, ByParity, Colour};
use super::spread;
use crate::engine::bits::{full, of_size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    pub n: u32,
    pub dark_odd_rows: u32,
}

impl Layer {
    /// The layers that can have a solution, the most balanced first. On an even board a mirror
    /// swaps the colours, so those with more light queens are left to the units' weights.
    pub fn all(n: u32) -> Vec<Layer> {
        let odd_rows = n / 2;
        let least = if n.is_multiple_of(2) { odd_rows.div_ceil(2) } else { 0 };
        let mut layers: Vec<Layer> = (least..=odd_rows)
            .map(|dark_odd_rows| Layer { n, dark_odd_rows })
            .filter(|layer| spread::has_room(n, layer.crowded_queens()))
            .collect();
        layers.sort_by_key(|layer| layer.crowded_queens());
        layers
    }

    pub fn of_rows(n: u32, dark_rows: u32) -> Self {
        Self { n, dark_odd_rows: split(dark_rows).odd.count_ones() }
    }

    /// Queens by colour, then by the parity of their columns.
    pub fn queens(self) -> ByColour<ByParity<u32>> {
        let light = self.n / 2 - self.dark_odd_rows;
        ByColour {
            dark: ByParity { even: self.dark_odd_rows + self.n % 2, odd: self.dark_odd_rows },
            light: ByParity { even: light, odd: light },
        }
    }

    /// The even halves of the dark columns, less those that a mirror stands for, leg after leg.
    pub(super) fn even_halves(self) -> Vec<u32> {
        let halves = of_size(half_widths(self.n).even, self.queens().dark.even);
        let mut halves: Vec<u32> = halves.filter(|&half| mirror_weight(self.n, half) > 0).collect();
        halves.sort_by_key(|&half| self.leg(half));
        halves
    }

    pub fn dark_queens(self) -> u32 {
        2 * self.dark_odd_rows + self.n % 2
    }

    /// Whether the colours have equally many queens, so that a mirror which swaps them stays in the layer.
    pub fn is_balanced(self) -> bool {
        2 * self.dark_queens() == self.n
    }

    /// The colour with more queens.
    pub fn crowded_colour(self) -> Colour {
        if self.dark_queens() == self.crowded_queens() { Colour::Dark } else { Colour::Light }
    }

    /// The queens of the colour that has more.
    pub fn crowded_queens(self) -> u32 {
        self.dark_queens().max(self.n - self.dark_queens())
    }

    /// A colour's share of the queens, rounded down.
    pub fn percent_of(self, colour: Colour) -> u32 {
        let queens = self.queens()[colour];
        100 * (queens.even + queens.odd) / self.n.max(1)
    }

    /// How many more queens that colour has than the other.
    pub fn lead(self) -> u32 {
        2 * self.crowded_queens() - self.n
    }

    /// The crowded colour's even columns, given the dark ones.
    pub fn crowded_half(self, dark: u32) -> u32 {
        let all = full(half_widths(self.n).even);
        if self.crowded_colour() == Colour::Dark { dark } else { dark ^ all }
    }

    /// Two even halves of the dark columns have the same number here if the crowded colour's differ only by a
    /// slide or a reversal.
    pub fn leg(self, dark: u32) -> u32 {
        let half = self.crowded_half(dark);
        let slid = |half: u32| half >> (half.trailing_zeros() % 32);
        slid(half).min(slid(half.reverse_bits()))
    }
}
