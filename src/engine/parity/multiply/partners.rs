//! The held tables that each fresh table must be multiplied by.
//!
//! Each unit has a fresh table and a held one, its *partner*. Several units may have the same fresh table. If
//! they also have the same weight, their partners are added up first: f * a + f * b is f * (a + b).

use std::ops::Range;

use super::weights::RowWeight;
use crate::engine::parity::tiles::Tile;
use crate::engine::tables::{Place, Shapes};

/// The most held tables that are added up. Their bytes then fit a short.
pub const MOST_ADDENDS: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Partner {
    /// The number of the fresh table. Those of one batch follow each other.
    table: u32,
    pub weight: RowWeight,
    /// Which of that table's sums it goes into, and its place there.
    pub sum: u16,
    pub addend: u16,
    pub held: Place,
}

pub struct Partners {
    /// In the order of their tables.
    partners: Vec<Partner>,
    /// Where those of each table start, and where the last end.
    starts: Vec<u32>,
    /// For each listed set, the number of its first table, and how far apart its tables' numbers are.
    numbers: Vec<[usize; 2]>,
}

impl Partners {
    /// From the shapes of the rows in both colours.
    pub fn new(tile: &Tile, fresh: &Shapes, held: &Shapes) -> Self {
        let mut numbers = Vec::new();
        let mut tables = 0;
        for group in &fresh.groups {
            let listed = group.listed.len();
            numbers.extend((tables..tables + listed).map(|first| [first, listed]));
            tables += listed * group.searched.len();
        }
        let table_of = |&Place { listed, searched }: &Place| {
            let [first, apart] = numbers[listed as usize];
            first + apart * searched as usize
        };
        // A counting sort: each start is first its table's end, and moves down as the partners come.
        let mut starts = vec![0; tables + 1];
        fresh.places.iter().for_each(|place| starts[table_of(place)] += 1);
        (1..=tables).for_each(|table| starts[table] += starts[table - 1]);
        let mut partners = vec![Partner::default(); tile.units.len()];
        for ((&unit, fresh), &held) in tile.units.iter().zip(&fresh.places).zip(&held.places) {
            let (table, weight) = (table_of(fresh), RowWeight::new(tile, unit));
            starts[table] -= 1;
            partners[starts[table] as usize] =
                Partner { table: table as u32, weight, sum: 0, addend: 0, held };
        }

        for of_table in partners.chunk_by_mut(|a, b| a.table == b.table) {
            of_table.sort_unstable_by_key(|partner| partner.weight);
            let alike = of_table.chunk_by_mut(|a, b| a.weight == b.weight);
            for (sum, addends) in alike.flat_map(|alike| alike.chunks_mut(MOST_ADDENDS)).enumerate()
            {
                let sum = u16::try_from(sum).expect("few units share a table");
                for (addend, partner) in (0..).zip(addends) {
                    (partner.sum, partner.addend) = (sum, addend);
                }
            }
        }
        Self { partners, starts, numbers }
    }

    /// Those with any of some `listed` sets of one group, and one `searched` set. Each comes with the place of
    /// its listed set among those.
    pub fn of(
        &self,
        listed: Range<usize>,
        searched: usize,
    ) -> impl Iterator<Item = (usize, &Partner)> {
        let [first, apart] = self.numbers[listed.start];
        let table = first + apart * searched;
        let partners =
            &self.partners[self.starts[table] as usize..self.starts[table + listed.len()] as usize];
        partners.iter().map(move |partner| (partner.table as usize - table, partner))
    }
}
