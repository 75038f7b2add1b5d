//! Which cells a task counts, and how many times.
//!
//! Transposing swaps rows with columns, so the plan compares their major keys. A cell counts twice if they
//! are in one order, once if they are equal, and not at all in the other order.

use super::keys::Keys;
use super::layer::Layer;
use super::sets::{half_widths, reverse};
use super::sides::{ByParity, Parity};
use super::walks;
use crate::engine::bits::{of_size, twice_if_less};

/// A cell's weight is its unit's, times [`row_weight`](Self::row_weight), times
/// [`column_weight`](Self::column_weight).
#[derive(Clone, Copy)]
pub enum Cut<'a> {
    /// All, once each.
    Whole,
    /// All the units have this major key, and the columns may not have a higher one.
    ByRows(&'a Keys, u16),
    /// The columns have one of these even halves, and no other half may have a higher key than that.
    ByColumns(&'a Keys, &'a [u32]),
}

impl<'a> Cut<'a> {
    pub fn keys(self) -> Option<&'a Keys> {
        match self {
            Cut::Whole => None,
            Cut::ByRows(keys, _) | Cut::ByColumns(keys, _) => Some(keys),
        }
    }

    /// The highest key of the cells with this even half of the columns.
    pub fn top_key(self, even: u32) -> u16 {
        match self {
            Cut::Whole => 0,
            Cut::ByRows(_, key) => key,
            Cut::ByColumns(keys, _) => keys.of_half(Parity::Even, even),
        }
    }

    /// For dark rows with this major key, and this even half of the dark columns.
    pub fn row_weight(self, major_key: u16, even: u32) -> u32 {
        match self {
            Cut::Whole | Cut::ByRows(..) => 1,
            Cut::ByColumns(..) => twice_if_less(major_key, self.top_key(even)),
        }
    }

    /// For these halves of the dark columns. The odd one matters only by its key.
    pub fn column_weight(self, n: u32, columns: ByParity<u32>) -> u32 {
        let ByParity { even, odd } = columns;
        match self {
            Cut::Whole => 1,
            Cut::ByRows(keys, key) => {
                twice_if_less(keys.major(columns), key) * mirror_weight(n, even)
            }
            Cut::ByColumns(..) if n % 2 == 1 => mirror_weight(n, even),
            // A half turn swaps the halves of an even board.
            Cut::ByColumns(keys, _) => {
                twice_if_less(keys.of_half(Parity::Odd, odd), self.top_key(even))
            }
        }
    }

    /// The even halves of the dark columns that count, walk after walk.
    pub fn even_halves(self, layer: Layer) -> Vec<u32> {
        if let Cut::ByColumns(_, halves) = self {
            return halves.into();
        }
        let n = layer.n;
        let counts = |&half: &u32| match self {
            Cut::ByRows(keys, key) => {
                keys.of_half(Parity::Even, half) <= key && mirror_weight(n, half) > 0
            }
            _ => true,
        };
        let mut is_left = vec![true; 1 << half_widths(n).even];
        let halves = of_size(half_widths(n).even, layer.queens().dark.even);
        let mut ordered = Vec::new();
        for first in halves {
            if is_left[first as usize] {
                let walk =
                    (0..walks::steps(n)).map(|step| walks::stepped(n, Parity::Even, first, step));
                let images =
                    walk.flat_map(|half| [half].into_iter().chain(walks::odd_mirror(n, half)));
                ordered.extend(images.filter(|&half| std::mem::take(&mut is_left[half as usize])));
            }
        }
        ordered.retain(counts);
        ordered
    }

    /// The odd halves that count beside this even one, in the order of their keys.
    pub fn odd_halves(self, layer: Layer, even: u32) -> Vec<u32> {
        let halves = of_size(half_widths(layer.n).odd, layer.queens().dark.odd);
        let mut halves: Vec<u32> =
            halves.filter(|&odd| self.column_weight(layer.n, ByParity { even, odd }) > 0).collect();
        halves.sort_by_key(|&odd| self.keys().map(|keys| keys.of_half(Parity::Odd, odd)));
        halves
    }
}

/// The left-right mirror of an odd board keeps the rows, and reverses both halves of the columns.
pub fn mirror_weight(n: u32, even: u32) -> u32 {
    if n % 2 == 1 { twice_if_less(even, reverse(even, n.div_ceil(2))) } else { 1 }
}
