//! The column sets that a batch's tables cover.

use std::collections::BTreeMap;
use std::ops::Range;

use super::super::plan::sets::{half_widths, interleave, least_turned, of_size};
use super::super::plan::{ByParity, Colour, Cut, Layer, Parity, Unit, spread};
use crate::engine::bits::full;

/// Halves of the dark queens' columns. The light queens have the complements.
pub struct Columns {
    pub widths: ByParity<u32>,
    /// Even halves, in bundles that a tile must not part, because their cells are copies.
    bundles: Vec<Vec<u32>>,
    pub odd: Vec<u32>,
    /// Ranges of the odd halves that have one key, and so the same weights.
    pub bands: Vec<Range<usize>>,
    /// The widest spread of the crowded colour's columns, by [`spread::from_centre`].
    widest: Option<i64>,
    layer: Layer,
}

fn crowded_lines(layer: Layer, dark_lines: u32) -> u32 {
    if layer.dark_queens() < layer.crowded_queens() {
        dark_lines ^ full(layer.n)
    } else {
        dark_lines
    }
}

impl Columns {
    /// The sets that the cut admits, less those that the spread bound rules out for all of `units`.
    /// With `copying`, a set stays if any of its rotations and reversals does.
    pub fn new(layer: Layer, cut: Cut, units: &[Unit], copying: bool) -> Self {
        let (n, widths) = (layer.n, half_widths(layer.n));
        let reach = |parity: Parity, half: u32| {
            let lines = |half| {
                if parity == Parity::Even { interleave(half, 0) } else { interleave(0, half) }
            };
            spread::from_centre(n, crowded_lines(layer, lines(half)) & lines(full(widths[parity])))
        };
        let all = |parity: Parity| of_size(widths[parity], layer.queens().dark[parity]);
        let admitted = ByParity::from_fn(|parity| -> Vec<(u32, i64)> {
            let admitted = all(parity).filter(|&half| cut.admits(n, parity, half));
            admitted.map(|half| (half, reach(parity, half))).collect()
        });
        let widest = ByParity::from_fn(|parity| admitted[parity].iter().map(|set| set.1).max());
        let need = units
            .iter()
            .map(|unit| spread::columns_need(crowded_lines(layer, unit.dark_rows)))
            .min();

        let bundles = ByParity::from_fn(|parity| -> Vec<Vec<u32>> {
            let bundle =
                |half: u32| if copying { least_turned(half, widths[parity]) } else { half };
            let has_room =
                |set: &&(u32, i64)| widest[parity.other()].map(|most| most + set.1) >= need;
            let kept = admitted[parity].iter().filter(has_room);
            let mut bundles: BTreeMap<u32, Vec<u32>> =
                kept.map(|set| (bundle(set.0), Vec::new())).collect();
            for half in all(parity) {
                bundles.entry(bundle(half)).and_modify(|members| members.push(half));
            }
            bundles.into_values().collect()
        });
        let mut odd = bundles.odd.concat();
        odd.sort_by_key(|&half| cut.odd_key(half));
        let mut bands: Vec<Range<usize>> = Vec::new();
        for band in odd.chunk_by(|&half, &next| cut.odd_key(half) == cut.odd_key(next)) {
            let start = bands.last().map_or(0, |last| last.end);
            bands.push(start..start + band.len());
        }
        let widest = widest.even.zip(widest.odd).map(|(even, odd)| even + odd);
        Self { widths, bundles: bundles.even, odd, bands, widest, layer }
    }

    /// Whether the spread bound leaves this unit any cell.
    pub fn has_room_for(&self, unit: Unit) -> bool {
        self.widest >= Some(spread::columns_need(crowded_lines(self.layer, unit.dark_rows)))
    }

    /// The half that the queens of `colour` take when the dark ones take `dark`.
    pub fn taken(&self, colour: Colour, parity: Parity, dark: u32) -> u32 {
        if colour == Colour::Dark { dark } else { dark ^ full(self.widths[parity]) }
    }

    pub fn even_halves(&self) -> usize {
        self.bundles.iter().map(Vec::len).sum()
    }

    /// The even halves in as few tiles of about one size as keep each within `most`, by `size`.
    pub fn tiles(&self, most: usize, size: &dyn Fn(&[u32]) -> usize) -> Vec<Vec<u32>> {
        let sizes: Vec<usize> = self.bundles.iter().map(|bundle| size(bundle)).collect();
        let (mut left, mut tiles) = (sizes.iter().sum::<usize>(), Vec::<Vec<u32>>::new());
        let (mut held, mut wanted) = (0, 0);
        for (bundle, size) in self.bundles.iter().zip(sizes) {
            if tiles.is_empty() || held + size > most || held >= wanted {
                // Whole cache lines of cells waste no lanes.
                (held, wanted) =
                    (0, left.div_ceil(left.div_ceil(most).max(1)).next_multiple_of(32));
                tiles.push(Vec::new());
            }
            tiles.last_mut().expect("a tile is open").extend(bundle);
            (held, left) = (held + size, left - size);
        }
        tiles
    }
}
