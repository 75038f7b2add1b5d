//! An audit's own multiplication: a unit and a cell at a time, with the plain method's weights.

use std::ops::Range;

use foldhash::HashMap;

use super::plain::weighted;
use crate::engine::parity::multiply::{Buffers, Held, Multiplier};
use crate::engine::parity::plan::{ByParity, Parity, Unit};
use crate::engine::parity::tiles::{ColourTables, Filled, Tile};
use crate::engine::tables::Place;
use crate::engine::worker::Counted;

/// So many products of a byte with a cell of 16 bits add up within 32.
const SAFE_PRODUCTS: usize = 256;

pub struct PlainProducts<'a> {
    tile: &'a Tile<'a>,
    held: &'a Held<'a>,
    /// For the listed set and the searched set of each fresh table: its units, and where their held tables are.
    units: HashMap<[usize; 2], Vec<(Unit, Place)>>,
    /// For each listed set of the fresh columns.
    halves: Vec<Vec<EvenHalf>>,
    /// The places of the odd halves with each key. A weight depends on them only by that.
    by_key: Vec<Range<usize>>,
    /// Those with each weight, which is enough for the units that have no part in the balance.
    by_weight: Vec<Range<usize>>,
}

/// An even half of the columns.
struct EvenHalf {
    even: u32,
    held_list: usize,
    /// Where its cell with each odd half is in the fresh table, and in the held one.
    places: Vec<[u16; 2]>,
}

impl<'a> PlainProducts<'a> {
    pub fn new(tile: &'a Tile, [fresh, held]: [&ColourTables; 2], tables: &'a Held) -> Self {
        let mut units: HashMap<_, Vec<_>> = HashMap::default();
        for (number, &unit) in tile.units.iter().enumerate() {
            let Place { listed, searched } = fresh.rows.places[number];
            let of_table = units.entry([listed as usize, searched as usize]).or_default();
            of_table.push((unit, held.rows.places[number]));
        }
        let odds = &tile.columns.odd;
        let mut halves = Vec::from_iter(fresh.columns.lengths().map(|_| Vec::new()));
        let short =
            |place: &Place| place.searched.try_into().expect("a table has under 2^16 cells");
        for (number, &even) in tile.columns.even.iter().enumerate() {
            let [fresh, held] =
                [fresh, held].map(|it| &it.columns.places[number * odds.len()..][..odds.len()]);
            let places = fresh.iter().zip(held).map(|(a, b)| [short(a), short(b)]).collect();
            let half = EvenHalf { even, held_list: held[0].listed as usize, places };
            halves[fresh[0].listed as usize].push(half);
        }
        let runs = |kind: &dyn Fn(u32) -> u32| {
            let mut end = 0;
            let alike = odds.chunk_by(|&a, &b| kind(a) == kind(b));
            let places = alike.flat_map(|odds| odds.chunks(SAFE_PRODUCTS)).map(|odds| {
                end += odds.len();
                end - odds.len()..end
            });
            places.collect()
        };
        // The even halves of a tile have one key, so they weigh the odd ones alike.
        let even = tile.columns.even[0];
        let by_weight = runs(&|odd| tile.cut.column_weight(ByParity { even, odd }));
        let by_key = runs(&|odd| tile.cut.keys.of_half(Parity::Odd, odd).into());
        Self { tile, held: tables, units, halves, by_key, by_weight }
    }

    /// `fresh` has one digit of each cell of the unit's fresh table, whose lowest bit is at `shift`.
    fn add_half(
        &self,
        (unit, rows): (Unit, Place),
        half: &EvenHalf,
        (fresh, shift): (&[u16], u32),
        total: &mut Counted,
    ) {
        let cut = self.tile.cut;
        let is_balanced = cut.keys.major_and_minor(unit.halves()).0 == cut.top_key(half.even);
        let group = self.held.group(rows.listed as usize, half.held_list);
        for byte in 0..group.cell_bytes() {
            let Some(held) = group.bytes(byte, rows.searched as usize) else { continue };
            for odds in if is_balanced { &self.by_key } else { &self.by_weight } {
                let product = |&[ours, theirs]: &[u16; 2]| {
                    u32::from(fresh[usize::from(ours)]) * u32::from(held[usize::from(theirs)])
                };
                let sum: u32 = half.places[odds.clone()].iter().map(product).sum();
                if sum > 0 {
                    let columns =
                        ByParity { even: half.even, odd: self.tile.columns.odd[odds.start] };
                    let solutions = u128::from(sum) << (8 * byte as u32 + shift);
                    total.add_small(weighted(cut, unit, columns, solutions));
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
            let halves = &self.halves[listed.columns];
            for &(_, rows) in units {
                for half in halves {
                    self.held
                        .group(rows.listed as usize, half.held_list)
                        .prefetch(rows.searched as usize);
                }
            }
            for (digits, shift) in batch.digits() {
                fresh.clear();
                fresh.extend(digits.iter().map(|digits| digits.0[content.slot]));
                for &unit in units {
                    halves
                        .iter()
                        .for_each(|half| self.add_half(unit, half, (&fresh, shift), total));
                }
            }
        }
    }
}
