//! Which cells a task counts, and how many times.
//!
//! Transposing swaps rows with columns, so the plan compares their major keys. A cell counts twice if they
//! are in one order, once if they are equal, and not at all in the other order.

use super::keys::Keys;
use super::layer::Layer;
use super::sets::{half_widths, mirror_weight};
use super::sides::{ByParity, Parity};
use crate::engine::bits::{of_size, twice_if_less};

/// A cell's weight is its unit's, times [`row_weight`](Self::row_weight), times
/// [`column_weight`](Self::column_weight).
#[derive(Clone, Copy)]
pub struct Cut<'a> {
    pub keys: &'a Keys,
    /// The dark columns have one of these. Neighbours have the most tables in common.
    pub even_halves: &'a [u32],
    /// In `tori-1`, every unit of a task has this major key, and it is the highest. Otherwise the even half
    /// of the columns has the highest.
    pub(super) key_of_rows: Option<u16>,
}

impl<'a> Cut<'a> {
    pub(super) fn new(keys: &'a Keys, even_halves: &'a [u32]) -> Self {
        Self { keys, even_halves, key_of_rows: None }
    }

    /// The highest key of the cells with this even half of the columns.
    pub fn top_key(self, even: u32) -> u16 {
        self.key_of_rows.unwrap_or(self.keys.of_half(Parity::Even, even))
    }

    /// The even halves, in runs that have one highest key.
    pub fn by_top_key(self) -> impl Iterator<Item = &'a [u32]> {
        let mut rest = self.even_halves;
        std::iter::from_fn(move || {
            let key = self.top_key(*rest.first()?);
            rest.split_off(..rest.partition_point(|&half| self.top_key(half) == key))
        })
    }

    /// For dark rows with this major key, and this even half of the dark columns.
    pub fn row_weight(self, major_key: u16, even: u32) -> u32 {
        twice_if_less(major_key, self.top_key(even))
    }

    /// For these halves of the dark columns. The odd one matters only by its key.
    pub fn column_weight(self, columns: ByParity<u32>) -> u32 {
        let n = self.keys.n;
        let by_keys = match self.key_of_rows {
            Some(key) => twice_if_less(self.keys.major_and_minor(columns).0, key),
            None if n % 2 == 1 => 1,
            // A half turn swaps the halves of an even board.
            None => twice_if_less(
                self.keys.of_half(Parity::Odd, columns.odd),
                self.top_key(columns.even),
            ),
        };
        by_keys * mirror_weight(n, columns.even)
    }

    /// The odd halves that count beside this even one, in the order of their keys.
    pub fn odd_halves(self, layer: Layer, even: u32) -> Vec<u32> {
        let halves = of_size(half_widths(layer.n).odd, layer.queens().dark.odd);
        let mut halves: Vec<u32> =
            halves.filter(|&odd| self.column_weight(ByParity { even, odd }) > 0).collect();
        halves.sort_by_key(|&odd| self.keys.of_half(Parity::Odd, odd));
        halves
    }
}
