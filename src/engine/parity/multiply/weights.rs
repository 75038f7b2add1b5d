//! What the products of a tile count for, in the task's count and in its balance.

use std::ops::Range;

use super::balance;
use crate::engine::bits::members;
use crate::engine::parity::plan::{ByParity, Unit};
use crate::engine::parity::tiles::Tile;
use crate::engine::tables::batch::SLOTS;
use crate::engine::worker::Counted;

/// What a unit counts for. Units with the same can be added up before they are multiplied.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowWeight {
    /// The unit's own weight, times that of its rows in the cut.
    weight: u32,
    /// Its major key and its minor key, if it counts towards the balance.
    keys: Option<(u16, u16)>,
}

impl RowWeight {
    pub fn new(tile: &Tile, unit: Unit) -> Self {
        let (cut, even) = (tile.cut, tile.columns.even[0]);
        let keys = cut.keys.major_and_minor(unit.halves());
        let weight = unit.weight * cut.row_weight(keys.0, even);
        Self { weight, keys: (keys.0 == cut.top_key(even)).then_some(keys) }
    }
}

/// The weight of the unit in each slot of a batch. It is zero where there is none.
#[derive(Default)]
pub struct SlotWeights {
    weights: [RowWeight; SLOTS],
    /// The slots that count towards the balance, as bits.
    balanced: u32,
}

impl SlotWeights {
    pub fn set(&mut self, slot: usize, weight: RowWeight) {
        self.weights[slot] = weight;
        self.balanced |= u32::from(weight.keys.is_some()) << slot;
    }
}

/// Neighbouring odd halves of the columns that count alike.
struct OddHalves {
    places: Range<usize>,
    weight: u32,
    /// The minor key of their cells, if those count towards the balance.
    minor_key: Option<u16>,
}

/// The weights of one even half of the columns with each odd half.
pub struct ColumnWeights {
    /// Most rows have no part in the balance, so the minor keys need not part their halves.
    by_weight: Vec<OddHalves>,
    by_weight_and_key: Vec<OddHalves>,
}

impl ColumnWeights {
    pub fn new(tile: &Tile, even: u32) -> Self {
        let runs = |with_keys: bool| {
            let mut runs: Vec<OddHalves> = Vec::new();
            for (place, &odd) in tile.columns.odd.iter().enumerate() {
                let columns = ByParity { even, odd };
                let weight = tile.cut.column_weight(columns);
                let minor_key = balance::minor_key(tile.cut, columns).filter(|_| with_keys);
                match runs.last_mut() {
                    Some(run) if (run.weight, run.minor_key) == (weight, minor_key) => {
                        run.places.end += 1
                    }
                    _ => runs.push(OddHalves { places: place..place + 1, weight, minor_key }),
                }
            }
            runs
        };
        Self { by_weight: runs(false), by_weight_and_key: runs(true) }
    }

    /// `products` gives each slot's sum of products over some odd halves. They count `2^shift` times, and
    /// without that their weighted sum is under 2^56.
    pub fn weigh(
        &self,
        rows: &SlotWeights,
        shift: u32,
        products: impl Fn(Range<usize>) -> [u64; SLOTS],
    ) -> Counted {
        let mut counts = [0; SLOTS];
        let mut balance = 0_u64;
        for run in if rows.balanced == 0 { &self.by_weight } else { &self.by_weight_and_key } {
            let products = products(run.places.clone()).map(|sum| u64::from(run.weight) * sum);
            counts.iter_mut().zip(products).for_each(|(count, products)| *count += products);
            let Some(of_columns) = run.minor_key else { continue };
            for slot in members(rows.balanced).map(|slot| slot as usize) {
                let RowWeight { weight, keys } = rows.weights[slot];
                let factor = keys.map_or(0, |keys| balance::factor(keys.0, keys.1, of_columns));
                let count = u64::from(weight) * products[slot];
                balance = balance.wrapping_add(factor.wrapping_mul(count << shift));
            }
        }
        let weighted = |(count, row): (u64, RowWeight)| count * u64::from(row.weight);
        let count: u64 = counts.into_iter().zip(rows.weights).map(weighted).sum();
        Counted { count: u128::from(count) << shift, balance: Some(balance) }
    }
}
