//! An audit's own multiplication: a unit and a cell at a time, with the plain method's weights.

use std::ops::Range;

use foldhash::HashMap;

use super::plain::weighted;
use crate::engine::parity::multiply::{Buffers, Held, Multiplier};
use crate::engine::parity::plan::{ByParity, Parity, Unit};
use crate::engine::parity::tiles::{ColourTables, Filled, Tile};
use crate::engine::tables::Place;
use crate::engine::worker::Counted;

pub struct PlainProducts<'a> {
    tile: &'a Tile<'a>,
    held: &'a Held<'a>,
    /// For the listed set and the searched set of each fresh table: its units, and where their held tables are.
    units: HashMap<[usize; 2], Vec<(Unit, Place)>>,
    /// For each listed set of the fresh columns.
    halves: Vec<Vec<EvenHalf<'a>>>,
    /// The places of the odd halves with each key. A weight depends on them only by that.
    odd_halves: Vec<Range<usize>>,
}

/// An even half of the columns, and where its cell with each odd half is in both colours.
struct EvenHalf<'a> {
    even: u32,
    fresh: &'a [Place],
    held: &'a [Place],
}

impl<'a> PlainProducts<'a> {
    pub fn new(tile: &'a Tile, [fresh, held]: [&'a ColourTables; 2], tables: &'a Held) -> Self {
        let mut units: HashMap<_, Vec<_>> = HashMap::default();
        for (number, &unit) in tile.units.iter().enumerate() {
            let Place { listed, searched } = fresh.rows.places[number];
            let of_table = units.entry([listed as usize, searched as usize]).or_default();
            of_table.push((unit, held.rows.places[number]));
        }
        let odds = tile.columns.odd.len();
        let mut halves = Vec::from_iter(fresh.columns.lengths().map(|_| Vec::new()));
        for (number, &even) in tile.columns.even.iter().enumerate() {
            let [fresh, held] = [fresh, held].map(|it| &it.columns.places[number * odds..][..odds]);
            halves[fresh[0].listed as usize].push(EvenHalf { even, fresh, held });
        }
        let key = |odd: u32| tile.cut.keys.of_half(Parity::Odd, odd);
        let mut end = 0;
        let places = |odds: &[u32]| {
            end += odds.len();
            end - odds.len()..end
        };
        let odd_halves = tile.columns.odd.chunk_by(|&a, &b| key(a) == key(b)).map(places).collect();
        Self { tile, held: tables, units, halves, odd_halves }
    }

    fn add_half(
        &self,
        unit: Unit,
        rows: Place,
        half: &EvenHalf,
        fresh: &[u32],
        total: &mut Counted,
    ) {
        let group = self.held.group(rows.listed as usize, half.held[0].listed as usize);
        for byte in 0..group.cell_bytes() {
            let Some(held) = group.bytes(byte, rows.searched as usize) else { continue };
            for odds in &self.odd_halves {
                let mut sum = 0;
                for (ours, theirs) in half.fresh[odds.clone()].iter().zip(&half.held[odds.clone()])
                {
                    sum += u64::from(fresh[ours.searched as usize])
                        * u64::from(held[theirs.searched as usize]);
                }
                if sum > 0 {
                    let columns =
                        ByParity { even: half.even, odd: self.tile.columns.odd[odds.start] };
                    total.add_small(weighted(
                        self.tile.cut,
                        unit,
                        columns,
                        u128::from(sum) << (8 * byte),
                    ));
                }
            }
        }
    }
}

impl Multiplier for PlainProducts<'_> {
    fn add(&self, Filled { listed, batch }: Filled, _: &mut Buffers, total: &mut Counted) {
        let mut fresh = Vec::new();
        for content in batch.contents() {
            let listed = listed[content.list];
            let Some(units) = self.units.get(&[listed.rows, content.table]) else { continue };
            fresh.clear();
            fresh.extend(batch.of_slot(content.slot));
            for &(unit, rows) in units {
                for half in &self.halves[listed.columns] {
                    self.add_half(unit, rows, half, &fresh, total);
                }
            }
        }
    }
}
