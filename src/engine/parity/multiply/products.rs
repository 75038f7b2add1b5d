//! Multiplies each fresh table of a batch by the held tables that complete it.

use super::column_pairs::ColumnPairs;
use super::held::{Held, TableGroup};
use super::partners::{MOST_ADDENDS, Partner, Partners};
use super::weights::SlotWeights;
use crate::engine::parity::tiles::{ColourTables, Filled, Tile};
use crate::engine::tables::batch::{self, Batch, SLOTS, Shorts};
use crate::engine::worker::Counted;

/// Stands in for a held table, in a slot that has none.
static NO_CELLS: [u8; 1 << 16] = [0; _];

pub trait Multiplier: Sync {
    /// Adds the weighted products of a batch to `total`.
    fn add(&self, fresh: Filled, buffers: &mut Buffers, total: &mut Counted);
}

pub struct Products<'a> {
    held: &'a Held<'a>,
    kernels: &'a dyn batch::Kernels,
    partners: Partners,
    columns: Vec<Vec<ColumnPairs>>,
}

/// One job's buffers.
#[derive(Default)]
pub struct Buffers {
    /// Each comes with the slot of its fresh table.
    partners: Vec<(usize, Partner)>,
    sums: Vec<Shorts>,
}

impl<'a> Products<'a> {
    pub fn new(
        tile: &Tile,
        [fresh, held]: [&ColourTables; 2],
        tables: &'a Held,
        kernels: &'a dyn batch::Kernels,
    ) -> Self {
        let partners = Partners::new(tile, &fresh.rows, &held.rows);
        let columns = ColumnPairs::all(tile, &fresh.columns, &held.columns);
        Self { held: tables, kernels, partners, columns }
    }

    /// The `columns` have one held listed set.
    fn group(&self, partner: &Partner, columns: &[ColumnPairs]) -> &'a TableGroup<'a> {
        self.held.group(partner.held.listed as usize, columns[0].held)
    }

    /// Adds up the `addends` of each slot in `sums`, and multiplies that by the slot's fresh table. The held
    /// cells go a byte at a time, and the fresh ones 16 bits at a time.
    fn multiply<'p>(
        &self,
        fresh: &Batch,
        addends: impl Iterator<Item = &'p (usize, Partner)> + Clone,
        columns: &[ColumnPairs],
        sums: &mut Vec<Shorts>,
        total: &mut Counted,
    ) {
        let mut weights = SlotWeights::default();
        let mut most_addends = 0;
        let mut cell_bytes = 0;
        for (slot, partner) in addends.clone() {
            weights.set(*slot, partner.weight);
            most_addends = most_addends.max(usize::from(partner.addend) + 1);
            cell_bytes = cell_bytes.max(self.group(partner, columns).cell_bytes());
        }
        sums.resize(self.held.group(0, columns[0].held).table_len(), Shorts::default());
        for byte in 0..cell_bytes {
            let mut tables = [[&NO_CELLS[..]; SLOTS]; MOST_ADDENDS];
            for (slot, partner) in addends.clone() {
                let bytes =
                    self.group(partner, columns).bytes(byte, partner.held.searched as usize);
                tables[usize::from(partner.addend)][*slot] = bytes.unwrap_or(&NO_CELLS);
            }
            self.kernels.add_up(&tables[..most_addends], sums);
            for (digits, shift) in fresh.digits() {
                for half in columns {
                    let products = |odds| self.kernels.products(&half.pairs, odds, [digits, sums]);
                    total.add_small(half.weights.weigh(
                        &weights,
                        shift + 8 * byte as u32,
                        products,
                    ));
                }
            }
        }
    }
}

impl Multiplier for Products<'_> {
    fn add(&self, fresh: Filled, buffers: &mut Buffers, total: &mut Counted) {
        let Filled { listed, batch } = fresh;
        let Buffers { partners, sums } = buffers;
        let listed = &listed[batch.lists()];
        let mut first_slot = 0;
        // Only lists on the same columns can be multiplied together.
        for lists in listed.chunk_by(|a, b| a.columns == b.columns && a.rows + 1 == b.rows) {
            let rows = lists[0].rows..lists[0].rows + lists.len();
            partners.clear();
            for (first, &table) in (first_slot..).step_by(listed.len()).zip(batch.tables()) {
                let of_table = self.partners.of(rows.clone(), table);
                partners.extend(of_table.map(|(place, &partner)| (first + place, partner)));
            }
            first_slot += lists.len();
            let by_held_set = self.columns[lists[0].columns].chunk_by(|a, b| a.held == b.held);
            // Asking any earlier than this gains nothing.
            for columns in by_held_set.clone() {
                for (_, partner) in &*partners {
                    self.group(partner, columns).prefetch(partner.held.searched as usize);
                }
            }
            for sum in 0..partners.iter().map(|(_, partner)| partner.sum + 1).max().unwrap_or(0) {
                let addends = partners.iter().filter(|(_, partner)| partner.sum == sum);
                for columns in by_held_set.clone() {
                    self.multiply(batch, addends.clone(), columns, sums, total);
                }
            }
        }
    }
}
