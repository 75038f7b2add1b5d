//! The units of a tile, by the fresh table that each needs.
//!
//! Units with one fresh table, the same keys and the same weight are of one *kind*. Their held tables are added
//! up before they are multiplied, one in each *round*. The kinds of a table take *turns*.

use std::ops::Range;

use super::super::fill::{Place, Shapes};
use super::super::plan::Unit;
use super::tile::Tile;

/// The most held tables that are added up. Their bytes then fit a short.
pub const MOST_ROUNDS: usize = 4;

/// One unit.
#[derive(Clone, Copy)]
pub struct Member {
    /// The number of its fresh table. Those of one batch follow each other.
    table: u32,
    pub kind: Kind,
    pub turn: u16,
    pub round: u16,
    /// Its place in the tile.
    pub unit: u32,
    pub held: Place,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub keys: (u16, u16),
    /// The unit's own, times that of its rows in the cut.
    pub weight: u32,
}

pub struct Members {
    /// In the order of their tables.
    members: Vec<Member>,
    /// Where those of each table start, and where the last end.
    starts: Vec<u32>,
    /// For each listed set, the number of its first table, and how far apart its tables' numbers are.
    numbers: Vec<[usize; 2]>,
}

impl Members {
    /// From the shapes of the rows in both colours.
    pub fn new(tile: &Tile, fresh: &Shapes, held: &Shapes) -> Self {
        let mut numbers = Vec::new();
        let mut tables = 0;
        for group in &fresh.groups {
            let listed = group.listed.len();
            numbers.extend((tables..tables + listed).map(|first| [first, listed]));
            tables += listed * group.searched.len();
        }
        let member = |(unit, rows): (usize, &Unit)| {
            let Place { listed, searched } = fresh.places[unit];
            let [first, apart] = numbers[listed as usize];
            let table = (first + apart * searched as usize) as u32;
            let keys = rows.keys(tile.cut);
            let weight = rows.weight * tile.cut.row_weight(keys.0, tile.columns.even[0]);
            let kind = Kind { keys, weight };
            Member { table, kind, turn: 0, round: 0, unit: unit as u32, held: held.places[unit] }
        };
        let mut members: Vec<Member> = tile.units.iter().enumerate().map(member).collect();
        members.sort_unstable_by_key(|member| (member.table, member.kind));

        let mut starts = vec![0; tables + 1];
        for of_table in members.chunk_by_mut(|a, b| a.table == b.table) {
            starts[of_table[0].table as usize + 1] = of_table.len() as u32;
            let kinds = of_table.chunk_by_mut(|a, b| a.kind == b.kind);
            for (turn, added) in kinds.flat_map(|kind| kind.chunks_mut(MOST_ROUNDS)).enumerate() {
                let turn = u16::try_from(turn).expect("few units share a table");
                for (round, member) in (0..).zip(added) {
                    (member.turn, member.round) = (turn, round);
                }
            }
        }
        (1..=tables).for_each(|table| starts[table] += starts[table - 1]);
        Self { members, starts, numbers }
    }

    /// Those with any of some `listed` sets of one group, and one `searched` set. Each comes with the place of
    /// its listed set among those.
    pub fn of(
        &self,
        listed: Range<usize>,
        searched: usize,
    ) -> impl Iterator<Item = (usize, &Member)> {
        let [first, apart] = self.numbers[listed.start];
        let table = first + apart * searched;
        let members =
            &self.members[self.starts[table] as usize..self.starts[table + listed.len()] as usize];
        members.iter().map(move |member| (member.table as usize - table, member))
    }
}
