//! Some units on some sets of columns.

use crate::engine::bits::{full, interleave};
use crate::engine::parity::plan::sets::half_widths;
use crate::engine::parity::plan::{ByParity, Colour, Cut, Layer, Task, Unit, spread};

/// A shorter stretch of a walk would lose more than halving the units does.
const SHORT_WALK: usize = 8;

/// With so many units, a copy of them for each half of the columns would itself take too much.
const MANY_UNITS: usize = 1 << 16;

#[derive(Clone)]
pub struct Tile<'a> {
    pub task: u64,
    pub layer: Layer,
    pub cut: Cut<'a>,
    pub units: Vec<Unit>,
    /// Halves of the dark columns. The even ones have one top key and go walk after walk, and the odd ones go
    /// by their keys.
    pub columns: ByParity<Vec<u32>>,
}

impl<'a> Tile<'a> {
    /// A tile for each highest key of a task's cells, with just the units and columns that count. One tile for
    /// several keys would take up to a tenth longer.
    pub fn all(task: &Task<'a>) -> Vec<Self> {
        let &Task { number, layer, cut, .. } = task;
        let units = task.units();
        let of_key = |evens: &[u32]| {
            let counts = |unit: &&Unit| {
                cut.row_weight(cut.keys.major_and_minor(unit.halves()).0, evens[0]) > 0
            };
            let columns = ByParity { even: evens.into(), odd: cut.odd_halves(layer, evens[0]) };
            let units = units.iter().filter(counts).copied().collect();
            Self { task: number, layer, cut, units, columns }.within_the_spread_bound()
        };
        cut.by_top_key().map(of_key).filter(|tile| tile.products() > 0).collect()
    }

    /// Leaves out units and halves whose cells are all zero, because the crowded colour does not fit.
    fn within_the_spread_bound(mut self) -> Self {
        let Layer { n, .. } = self.layer;
        // It hardly ever bites on a colour with fewer queens.
        if 8 * self.layer.crowded_queens() < 5 * n {
            return self;
        }
        let other_colour = if self.layer.crowded_colour() == Colour::Dark { 0 } else { u32::MAX };
        let widths = half_widths(n);
        let even_reach = |&half: &u32| {
            spread::from_centre(n, interleave((half ^ other_colour) & full(widths.even), 0))
        };
        let odd_reach = |&half: &u32| {
            spread::from_centre(n, interleave(0, (half ^ other_colour) & full(widths.odd)))
        };
        let need = |unit: &Unit| spread::columns_need((unit.dark_rows ^ other_colour) & full(n));
        let widest_even = self.columns.even.iter().map(even_reach).max().unwrap_or(0);
        let widest_odd = self.columns.odd.iter().map(odd_reach).max().unwrap_or(0);
        let least_need = self.units.iter().map(need).min().unwrap_or(0);
        self.units.retain(|unit| need(unit) <= widest_even + widest_odd);
        self.columns.even.retain(|half| even_reach(half) + widest_odd >= least_need);
        self.columns.odd.retain(|half| odd_reach(half) + widest_even >= least_need);
        self
    }

    fn column_sets(&self) -> usize {
        self.columns.even.len() * self.columns.odd.len()
    }

    /// About what its shapes and their places take, with their copies while they are sorted.
    pub fn bytes_of_shapes(&self) -> usize {
        96 * self.units.len() + 48 * self.column_sets()
    }

    pub fn products(&self) -> usize {
        self.units.len() * self.column_sets()
    }

    /// Two tiles that make up this one, unless it has one unit and one even half.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let Self { task, layer, cut, units, columns } = self;
        let tile = |units: &[Unit], evens: &[u32]| {
            let columns = ByParity { even: evens.into(), odd: columns.odd.clone() };
            Self { task: *task, layer: *layer, cut: *cut, units: units.into(), columns }
        };
        let evens = &columns.even[..];
        let by_evens =
            |at: usize| <[_; 2]>::from(evens.split_at(at)).map(|evens| tile(units, evens));
        // Between two legs, the crowded colour loses nothing.
        let between_legs = (1..evens.len())
            .filter(|&at| layer.leg(evens[at - 1]) != layer.leg(evens[at]))
            .min_by_key(|at| at.abs_diff(evens.len() / 2));
        match (units.len(), evens.len(), between_legs) {
            (1, 1, _) => None,
            (..MANY_UNITS, _, Some(at)) => Some(by_evens(at)),
            (1, len, _) | (..MANY_UNITS, len @ SHORT_WALK.., _) => Some(by_evens(len / 2)),
            (len, ..) => {
                Some(<[_; 2]>::from(units.split_at(len / 2)).map(|units| tile(units, evens)))
            }
        }
    }
}
