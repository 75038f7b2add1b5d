//! The column sets that a task's tables cover, and what each is worth.

use std::ops::Range;

use super::model::Layer;
use super::sets::{Keys, half_widths, interleave, of_size, reverse, split};
use super::spread;
use super::units::Unit;
use crate::engine::bits::full;

/// The most column sets in a tile. A probe names its own in one byte.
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

/// The two lists of a join, as indexes.
pub const PROBES: usize = 0;
pub const TREE: usize = 1;

/// Halves of the dark queens' columns, for the probes and for the tree. The light queens have
/// the complements.
pub struct Columns {
    /// Which of the two has the even columns, and which the odd ones.
    pub parities: [usize; 2],
    pub widths: [u32; 2],
    pub sets: [Vec<u32>; 2],
    /// Ranges of the tree's sets, each with its weight for every set of the probes.
    bands: Vec<(Range<usize>, Vec<u8>)>,
}

impl Cut<'_> {
    /// A half's weights by the key and by the mirror.
    fn weights(self, n: u32, parity: usize, half: u32) -> [u8; 2] {
        let against = |ours: u32, bound: u32| u8::from(ours < bound) + u8::from(ours <= bound);
        let Cut::AtKey(keys, key) = self else {
            return [1, 1];
        };
        let by_key = against(keys.of_half(parity, half).into(), key.into());
        match (n % 2, parity) {
            (0, _) => [by_key, 1],
            (_, 0) => [by_key, against(half, reverse(half, n.div_ceil(2)))],
            _ => [2, 1],
        }
    }
}

impl Columns {
    /// The sets that can matter to these units of one layer, and the units that can have a
    /// solution at all.
    pub fn new(n: u32, units: &[Unit], cut: Cut) -> (Self, Vec<Unit>) {
        let first_rows = units.first().map_or(0, |unit| unit.dark_rows);
        let (widths, sizes) = (half_widths(n), split(first_rows).map(u32::count_ones));
        let mut sets = [0, 1].map(|parity| {
            let counts = |&half: &u32| !cut.weights(n, parity, half).contains(&0);
            of_size(widths[parity], sizes[parity]).filter(counts).collect::<Vec<u32>>()
        });
        let units = drop_the_cramped(n, units, &mut sets);
        let layer = Layer { n, dark_odd_rows: sizes[1] };
        let parities = if layer.even_tree_is_cheaper([sets[0].len(), sets[1].len()]) {
            [1, 0]
        } else {
            [0, 1]
        };
        let mut sets = parities.map(|parity| std::mem::take(&mut sets[parity]));

        let weights = |role: usize, half: u32| cut.weights(n, parities[role], half);
        sets[TREE].sort_by_key(|&half| weights(TREE, half));
        let mut bands: Vec<(Range<usize>, Vec<u8>)> = Vec::new();
        for band in sets[TREE].chunk_by(|&half, &next| weights(TREE, half) == weights(TREE, next)) {
            let (start, ours) = (bands.last().map_or(0, |last| last.0.end), weights(TREE, band[0]));
            let with = |[by_key, by_mirror]: [u8; 2]| by_key.min(ours[0]) * by_mirror * ours[1];
            let row = sets[PROBES].iter().map(|&half| with(weights(PROBES, half))).collect();
            bands.push((start..start + band.len(), row));
        }
        (Self { parities, widths: parities.map(|parity| widths[parity]), sets, bands }, units)
    }

    /// The columns that the queens of `colour` take in `range` of one list's sets.
    pub fn taken(
        &self,
        colour: usize,
        role: usize,
        range: Range<usize>,
    ) -> impl Iterator<Item = u32> {
        let complement = if colour == 1 { full(self.widths[role]) } else { 0 };
        self.sets[role][range].iter().map(move |set| set ^ complement)
    }

    pub fn bands(&self, tile: &Range<usize>) -> impl Iterator<Item = (Range<usize>, &[u8])> {
        self.bands.iter().map(|(rows, weights)| (rows.clone(), &weights[tile.clone()]))
    }

    /// Tiles are of about one size, and in whole vectors of cells.
    pub fn tile_width(&self) -> usize {
        let sets = self.sets[PROBES].len().max(1);
        sets.div_ceil(sets.div_ceil(TILE)).next_multiple_of(64)
    }

    /// Ranges of the probes' sets.
    pub fn tiles(&self) -> Vec<Range<usize>> {
        let (sets, width) = (self.sets[PROBES].len(), self.tile_width());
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
