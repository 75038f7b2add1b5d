//! The column sets that a task's tables cover, and what each is worth.

use std::ops::Range;

use super::sets::{Keys, half_widths, interleave, of_size, reverse, split};
use super::spread;
use super::units::Unit;
use crate::engine::bits::full;

/// The most even column sets in a tile. A placement names its own in one byte.
pub const TILE: usize = 256;

/// Which column sets count.
#[derive(Clone, Copy)]
pub enum Cut<'a> {
    /// All, once each.
    Whole,
    /// Transposing swaps rows with columns, so sets under the rows' key count twice, those at it
    /// once, and the rest not at all. An odd board also folds the left-right mirror.
    AtKey(&'a Keys, u16),
}

/// Halves of the dark queens' columns. The light queens have the complements.
pub struct Columns {
    pub widths: [u32; 2],
    /// The even halves and the odd ones.
    pub sets: [Vec<u32>; 2],
    /// For each even half, its weight with the first `odd_under_key` odd halves, and with the rest.
    pub weights: Vec<[u8; 2]>,
    pub odd_under_key: usize,
}

impl Columns {
    /// The sets that can matter to these units of one layer, and the units that can have a
    /// solution at all.
    pub fn new(n: u32, units: &[Unit], cut: Cut) -> (Self, Vec<Unit>) {
        let widths = half_widths(n);
        let first_rows = units.first().map_or(0, |unit| unit.dark_rows);
        let sizes = split(first_rows).map(u32::count_ones);
        let key_weight = |parity: usize, half: u32| match cut {
            Cut::Whole => 1,
            Cut::AtKey(..) if parity == 1 && n % 2 == 1 => 2,
            Cut::AtKey(keys, key) => (1 + key.cmp(&keys.of_half(parity, half)) as i8) as u8,
        };
        let mirror_weight = |even: u32| match cut {
            Cut::AtKey(..) if n % 2 == 1 => (1 + reverse(even, widths[0]).cmp(&even) as i8) as u8,
            _ => 1,
        };
        let mut sets = [0, 1].map(|parity| {
            let counts = |&half: &u32| key_weight(parity, half) > 0;
            of_size(widths[parity], sizes[parity]).filter(counts).collect::<Vec<u32>>()
        });
        sets[0].retain(|&even| mirror_weight(even) > 0);
        let units = drop_the_cramped(n, units, &mut sets);

        sets[1].sort_by_key(|&odd| key_weight(1, odd) != 2);
        let odd_under_key = sets[1].partition_point(|&odd| key_weight(1, odd) == 2);
        let weight = |&even: &u32| [key_weight(0, even), 1].map(|key| key * mirror_weight(even));
        let weights = sets[0].iter().map(weight).collect();
        (Self { widths, sets, weights, odd_under_key }, units)
    }

    /// The columns that the queens of `colour` take in `range` of one half's sets.
    pub fn taken(
        &self,
        colour: usize,
        parity: usize,
        range: Range<usize>,
    ) -> impl Iterator<Item = u32> {
        let complement = if colour == 1 { full(self.widths[parity]) } else { 0 };
        self.sets[parity][range].iter().map(move |set| set ^ complement)
    }

    /// Tiles are of about one size, and in whole vectors of cells.
    pub fn tile_width(&self) -> usize {
        let sets = self.sets[0].len().max(1);
        sets.div_ceil(sets.div_ceil(TILE)).next_multiple_of(32)
    }

    /// Ranges of the even halves.
    pub fn tiles(&self) -> Vec<Range<usize>> {
        let (sets, width) = (self.sets[0].len(), self.tile_width());
        (0..sets).step_by(width).map(|from| from..sets.min(from + width)).collect()
    }
}

/// Applies the bound of [`spread`] to the colour with more queens.
fn drop_the_cramped(n: u32, units: &[Unit], sets: &mut [Vec<u32>; 2]) -> Vec<Unit> {
    let light_is_thick = units.first().is_some_and(|unit| 2 * unit.dark_rows.count_ones() < n);
    let thick = if light_is_thick { full(n) } else { 0 };
    let reach = |parity: usize, half: u32| {
        let mut halves = [0; 2];
        halves[parity] = half ^ split(thick)[parity];
        spread::from_centre(n, interleave(halves))
    };
    let widest = [0, 1].map(|parity| sets[parity].iter().map(|&half| reach(parity, half)).max());
    let [Some(widest_even), Some(widest_odd)] = widest else {
        return Vec::new();
    };
    let need = |unit: &Unit| spread::columns_need(unit.dark_rows ^ thick);
    let least_need = units.iter().map(need).min().unwrap_or(0);
    sets[0].retain(|&even| reach(0, even) + widest_odd >= least_need);
    sets[1].retain(|&odd| reach(1, odd) + widest_even >= least_need);
    units.iter().copied().filter(|unit| need(unit) <= widest_even + widest_odd).collect()
}
