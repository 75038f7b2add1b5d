//! The joins that make a task's tables.
//!
//! A tree of k times the placements costs a probe far less than k trees do. So the classes that
//! meet the same probes share one tree, a *grove*, and one join makes a table for each of them.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{Columns, PROBES, TREE};
use super::join::MAX_TALLY_ROWS;
use super::lists::ListName;
use super::model::partners_are_rare;
use super::sets::split;
use super::units::{Shape, Unit};

/// Where partners are common, a tally should stay in one core's share of the caches. This is 4 MiB.
const BUSY_TALLY_ROWS: usize = 8192;

/// One join. Its tally has a table for each class of the grove, one under the other.
#[derive(Clone, Debug)]
pub struct Meeting {
    pub probes: ListName,
    pub grove: ListName,
    /// Where the grove lies from the probes, in rows and columns of the board.
    pub offset: [i32; 2],
}

/// Where a table is made: the number of a meeting, and of a class in its grove.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub meeting: usize,
    pub member: usize,
}

pub struct Schedule {
    /// By colour.
    pub meetings: [Vec<Meeting>; 2],
    /// Each unit's weight, and its dark and light tables.
    pub products: Vec<(u32, [Place; 2])>,
}

/// A class of probes, and how far under its first row a tree's half set has its line 0.
type Stance = (u32, i32);

impl Meeting {
    /// The join that makes one table and no other.
    pub fn alone(n: u32, columns: &Columns, colour: usize, unit: Unit) -> Self {
        let (stance, half) = position(n, columns, colour, unit);
        Self::new(columns, colour, stance, &[half])
    }

    fn new(columns: &Columns, colour: usize, (probes, below): Stance, halves: &[u32]) -> Self {
        let slide = halves.iter().fold(0, |rows, half| rows | half).trailing_zeros() % 32;
        let rows = halves.iter().map(|half| half >> slide).collect();
        let right = columns.parities[TREE] as i32 - columns.parities[PROBES] as i32;
        Self {
            probes: ListName { role: PROBES, colour, rows: vec![probes] },
            grove: ListName { role: TREE, colour, rows },
            offset: [below + 2 * slide as i32, right],
        }
    }

    pub fn tables(&self) -> usize {
        self.grove.rows.len()
    }
}

impl Schedule {
    pub fn new(n: u32, columns: &Columns, units: &[Unit]) -> Self {
        let [(dark, dark_places), (light, light_places)] =
            [0, 1].map(|colour| arrange(n, columns, colour, units));
        let product = |unit: &Unit| {
            let [dark, light] = unit.shapes(n);
            (unit.weight, [dark_places[&dark], light_places[&light]])
        };
        Self { meetings: [dark, light], products: units.iter().map(product).collect() }
    }

    pub fn names(&self) -> BTreeSet<&ListName> {
        let meetings = self.meetings.iter().flatten();
        meetings.flat_map(|meeting| [&meeting.probes, &meeting.grove]).collect()
    }

    pub fn tables(&self, colour: usize) -> usize {
        self.meetings[colour].iter().map(Meeting::tables).sum()
    }
}

/// The meetings that make each table of one colour once, and where they put it.
fn arrange(
    n: u32,
    columns: &Columns,
    colour: usize,
    units: &[Unit],
) -> (Vec<Meeting>, BTreeMap<Shape, Place>) {
    // Making each table where its rows lie highest leaves a torus with only two kinds of tree
    // class: those that have the top line, and those that lack it.
    let mut highest_last = units.to_vec();
    highest_last.sort_by_key(|unit| !unit.rows(n, colour).trailing_zeros());
    let positions: BTreeMap<Shape, (Stance, u32)> = highest_last
        .into_iter()
        .map(|unit| (unit.shapes(n)[colour], position(n, columns, colour, unit)))
        .collect();

    let mut stances: BTreeMap<u32, BTreeSet<Stance>> = BTreeMap::new();
    for &(stance, half) in positions.values() {
        stances.entry(half).or_default().insert(stance);
    }
    let mut groves: BTreeMap<&BTreeSet<Stance>, Vec<u32>> = BTreeMap::new();
    for (&half, stances) in &stances {
        groves.entry(stances).or_default().push(half);
    }

    let queens = units.first().map_or(0, |unit| unit.rows(n, colour).count_ones());
    let most_rows = if partners_are_rare(n, queens) { MAX_TALLY_ROWS } else { BUSY_TALLY_ROWS };
    let most = (most_rows / columns.sets[TREE].len().max(1)).max(1);
    let (mut meetings, mut places) = (Vec::new(), BTreeMap::new());
    for (stances, halves) in groves {
        for halves in halves.chunks(halves.len().div_ceil(halves.len().div_ceil(most))) {
            for &stance in stances {
                for (member, &half) in halves.iter().enumerate() {
                    places.insert((stance, half), Place { meeting: meetings.len(), member });
                }
                meetings.push(Meeting::new(columns, colour, stance, halves));
            }
        }
    }
    (meetings, positions.into_iter().map(|(shape, at)| (shape, places[&at])).collect())
}

/// The stance of a unit's probes, and the half set of its tree's rows.
fn position(n: u32, columns: &Columns, colour: usize, unit: Unit) -> (Stance, u32) {
    let halves = split(unit.rows(n, colour));
    let [probes, tree] = columns.parities.map(|parity| unit.row_parity(colour, parity));
    let slide = halves[probes].trailing_zeros() % 32;
    let below = tree as i32 - probes as i32 - 2 * slide as i32;
    ((halves[probes] >> slide, below), halves[tree])
}
