//! Spot checks: single cells of the tables that a task multiplies, against the plain method.

use super::plain;
use crate::engine::bits::{full, interleave};
use crate::engine::parity::multiply::Held;
use crate::engine::parity::plan::Colour;
use crate::engine::parity::tiles::{ColourTables, Filled, ListedSets, Tile};
use crate::engine::tables::Place;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};

/// The cells that are looked at to find one that is not zero.
const NONZERO_TRIES: usize = 256;

/// One colour's cells for one unit and one even half of the columns, both drawn at random from a tile.
pub struct Spot<'a> {
    tile: &'a Tile<'a>,
    colour: Colour,
    unit: usize,
    even: usize,
    /// Where those cells are: their table, and the place in it for each odd half.
    listed: ListedSets,
    table: usize,
    columns: &'a [Place],
    seed: u64,
}

impl<'a> Spot<'a> {
    pub fn new(tile: &'a Tile, tables: &'a ColourTables) -> Self {
        let [unit, even] =
            [tile.units.len(), tile.columns.even.len()].map(|len| fastrand::usize(..len));
        let rows = tables.rows.places[unit];
        let odds = tile.columns.odd.len();
        let columns = &tables.columns.places[even * odds..][..odds];
        let listed = ListedSets { rows: rows.listed as usize, columns: columns[0].listed as usize };
        let (table, seed) = (rows.searched as usize, fastrand::u64(..));
        Self { tile, colour: tables.colour, unit, even, listed, table, columns, seed }
    }

    pub fn check_held(&self, held: &Held, watch: &Watch) -> Result<()> {
        let group = held.group(self.listed.rows, self.listed.columns);
        self.check(&|place| group.cell(self.table, place), watch)
    }

    /// It does nothing unless the batch has its table.
    pub fn check_fresh(&self, Filled { listed, batch }: Filled, watch: &Watch) -> Result<()> {
        if !batch.tables().contains(&self.table) {
            return Ok(());
        }
        let ours =
            batch.contents().find(|it| it.table == self.table && listed[it.list] == self.listed);
        let cells = ours.map(|ours| Vec::from_iter(batch.of_slot(ours.slot)));
        cells.map_or(Ok(()), |cells| self.check(&|place| cells[place], watch))
    }

    /// Checks any cell, and another that is not zero, as most of a crowded colour's are.
    fn check(&self, cell_at: &dyn Fn(usize) -> u32, watch: &Watch) -> Result<()> {
        let Tile { task, layer, units, columns, .. } = self.tile;
        let cell = |odd: usize| cell_at(self.columns[odd].searched as usize);
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut odds = std::iter::repeat_with(|| random.usize(..self.columns.len()));
        let any = odds.next();
        let nonzero = odds.take(NONZERO_TRIES).find(|&odd| cell(odd) != 0);

        let rows = units[self.unit].classes(layer.n, self.colour);
        let complement = if self.colour == Colour::Dark { 0 } else { full(layer.n) };
        for odd in any.into_iter().chain(nonzero) {
            let columns = interleave(columns.even[self.even], columns.odd[odd]) ^ complement;
            let mut expected = 0;
            plain::placements(rows, columns, watch, &mut |_| expected += 1)?;
            if cell(odd) != expected {
                return Err(Error::Check(format!(
                    "task {task} failed a spot check: the cell with rows {:#x} and columns {columns:#x} \
                     came out as {}, where the plain method has {expected}",
                    rows.even | rows.odd,
                    cell(odd)
                )));
            }
        }
        Ok(())
    }
}
