//! Multiplies fresh cells by their held partners, and weights the products.

use super::super::check::balance;
use super::super::check::spot::Spot;
use super::super::fill::Place;
use super::super::plan::{ByParity, Colour};
use super::held::{Held, Sheet};
use super::side::{Cells, Side};
use super::tile::Tile;
use crate::engine::batch::{self, Batch, Pairs, SLOTS, Shorts};
use crate::engine::bits;

/// A larger cell is an error. No board comes near it, and the held tables keep 24 bits.
pub const LARGEST_CELL: u32 = (1 << 23) - 1;

/// The most held tables that are added up at once. Their bytes then fit a short.
const MOST_ADDED: usize = 32;

/// Stands in for a held table, in a slot that has none.
static NO_CELLS: [u8; 1 << 16] = [0; _];

/// The cells that are looked at to find one that is not zero.
const NONZERO_TRIES: usize = 256;

/// Odd halves that have the same weight, up to the one before `end`.
struct Band {
    end: usize,
    weight: u32,
    /// The minor key of their cells, if those count towards the balance.
    minor_key: Option<u16>,
}

/// One even half of the columns, with all the odd ones.
struct Line {
    /// Its place in the tile.
    even: usize,
    top_key: u16,
    /// The number of its listed set, in the held colour.
    held: usize,
    pairs: Pairs,
    bands: Vec<Band>,
    /// For rows whose major key is the highest, and which have a balance.
    fine_bands: Vec<Band>,
}

/// One unit.
#[derive(Clone, Copy)]
struct Member {
    kind: Kind,
    /// Its place in the tile.
    unit: u32,
    held: Place,
}

/// Units of one kind have the same fresh cells and the same weights, so their held cells are added up first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    fresh_table: u32,
    keys: (u16, u16),
    weight: u32,
}

pub struct Products<'a> {
    tile: &'a Tile<'a>,
    fresh_colour: Colour,
    held: &'a Held<Sheet<'a>>,
    kernels: &'a dyn batch::Kernels,
    /// By the number of their fresh listed rows, and then in the order of their kinds.
    members: Vec<Vec<Member>>,
    /// For each of those, where the members of each table start.
    starts: Vec<Vec<u32>>,
    /// By the number of their fresh listed columns, and then of their held ones.
    lines: Vec<Vec<Line>>,
    /// The places of the unit and the even half that get the spot checks, and a seed for the odd halves.
    checked: [usize; 2],
    seed: u64,
}

/// What one job has found.
#[derive(Default)]
pub struct Sum {
    pub count: u128,
    pub balance: u64,
    pub spots: Vec<Spot>,
}

#[derive(Default)]
pub struct Scratch<'a> {
    /// One held table for each slot, in as many rounds as any slot has tables.
    rounds: Vec<[&'a [u8]; SLOTS]>,
    /// Their sums.
    held: Vec<Shorts>,
}

/// Some units for each slot of a batch.
type BySlot<'a> = [&'a [Member]; SLOTS];

impl<'a> Products<'a> {
    pub fn new(
        tile: &'a Tile,
        fresh: &Side,
        held: &Side,
        tables: &'a Held<Sheet<'a>>,
        kernels: &'a dyn batch::Kernels,
    ) -> Self {
        let mut members = vec![Vec::new(); fresh.rows.lengths().count()];
        let places = fresh.rows.places.iter().zip(&held.rows.places);
        for ((unit, (fresh, &held)), rows) in (0..).zip(places).zip(&tile.units) {
            let kind = Kind {
                fresh_table: fresh.searched,
                keys: rows.keys(tile.cut),
                weight: rows.weight,
            };
            members[fresh.listed as usize].push(Member { kind, unit, held });
        }
        let sort = |(members, tables): (&mut Vec<Member>, usize)| {
            members.sort_unstable_by_key(|member| member.kind);
            let mut starts = vec![0; tables + 1];
            members.iter().for_each(|member| starts[member.kind.fresh_table as usize + 1] += 1);
            (1..=tables).for_each(|table| starts[table] += starts[table - 1]);
            starts
        };
        let starts = members.iter_mut().zip(fresh.rows.lengths()).map(sort).collect();

        let mut lines: Vec<Vec<Line>> = fresh.columns.lengths().map(|_| Vec::new()).collect();
        let odds = tile.columns.odd.len();
        let places = fresh.columns.places.chunks(odds).zip(held.columns.places.chunks(odds));
        for (even, (fresh, held)) in places.enumerate() {
            lines[fresh[0].listed as usize].push(Line {
                even,
                top_key: tile.cut.top_key(tile.columns.even[even]),
                held: held[0].listed as usize,
                pairs: Pairs::new(
                    fresh.iter().zip(held).map(|(fresh, held)| [fresh.searched, held.searched]),
                ),
                bands: bands(tile, even, false),
                fine_bands: bands(tile, even, true),
            });
        }
        lines.iter_mut().for_each(|lines| lines.sort_by_key(|line| line.held));
        let checked = [tile.units.len(), tile.columns.even.len()].map(|len| fastrand::usize(..len));
        Self {
            tile,
            fresh_colour: fresh.colour,
            held: tables,
            kernels,
            members,
            starts,
            lines,
            checked,
            seed: fastrand::u64(..),
        }
    }

    pub fn add<'s>(&'s self, fresh: Cells, scratch: &mut Scratch<'s>, sum: &mut Sum) {
        let mut first = 0;
        for listed in fresh.listed.chunk_by(|a, b| a.columns == b.columns) {
            let all_lines = || self.lines[listed[0].columns].chunk_by(|a, b| a.held == b.held);
            let mut left: BySlot = [&[]; SLOTS];
            for (members, listed) in left[first..].iter_mut().zip(listed) {
                *members = self.members(listed.rows, fresh.batch.table);
            }
            first += listed.len();
            for lines in all_lines() {
                for member in left.iter().copied().flatten() {
                    self.sheet(member, lines).prefetch(member.held.searched as usize);
                }
            }
            while left.iter().any(|members| !members.is_empty()) {
                let members = left.each_mut().map(split_off_kind);
                for lines in all_lines() {
                    self.multiply(fresh.batch, &members, lines, scratch, sum);
                    self.note_spots(fresh.batch, &members, lines, sum);
                }
            }
        }
    }

    /// The units of a fresh table.
    fn members(&self, rows: usize, table: usize) -> &[Member] {
        let starts = &self.starts[rows];
        &self.members[rows][starts[table] as usize..starts[table + 1] as usize]
    }

    /// The `lines` have one held set of columns.
    fn sheet(&self, member: &Member, lines: &[Line]) -> &'a Sheet<'a> {
        self.held.sheet(member.held.listed as usize, lines[0].held)
    }

    /// The `members` of a slot are of one kind.
    fn multiply<'s>(
        &'s self,
        fresh: &Batch,
        members: &BySlot,
        lines: &[Line],
        scratch: &mut Scratch<'s>,
        sum: &mut Sum,
    ) {
        let Scratch { rounds, held } = scratch;
        let mut cell_bytes = 1;
        let mut byte = 0;
        while byte < cell_bytes {
            rounds.clear();
            for (slot, members) in members.iter().enumerate() {
                for (round, member) in members.iter().enumerate() {
                    if round == rounds.len() {
                        rounds.push([&NO_CELLS; SLOTS]);
                    }
                    let sheet = self.sheet(member, lines);
                    cell_bytes = cell_bytes.max(sheet.cell_bytes());
                    rounds[round][slot] =
                        sheet.bytes(byte, member.held.searched as usize).unwrap_or(&NO_CELLS);
                }
            }
            held.resize(self.held.sheet(0, lines[0].held).table_len(), Shorts::default());
            self.kernels.add_up(rounds, held);
            for (digits, shift) in fresh.digits() {
                for line in lines {
                    self.add_line(members, line, [digits, held], shift + 8 * byte as u32, sum);
                }
            }
            byte += 1;
        }
    }

    /// The products of these `tables` count `2^shift` times.
    fn add_line(
        &self,
        members: &BySlot,
        line: &Line,
        tables: [&[Shorts]; 2],
        shift: u32,
        sum: &mut Sum,
    ) {
        let mut weights = [0; SLOTS];
        let mut balanced: u32 = 0;
        for (slot, members) in members.iter().enumerate() {
            if let Some(Member { kind, .. }) = members.first() {
                let even = self.tile.columns.even[line.even];
                weights[slot] = kind.weight * self.tile.cut.row_weight(kind.keys.0, even);
                balanced |= u32::from(kind.keys.0 == line.top_key) << slot;
            }
        }
        let mut start = 0;
        let mut counts = [0; SLOTS];
        for band in if balanced != 0 { &line.fine_bands } else { &line.bands } {
            let products = self.kernels.products(&line.pairs, start..band.end, tables);
            start = band.end;
            for (count, products) in counts.iter_mut().zip(products) {
                *count += u64::from(band.weight) * products;
            }
            if let Some(of_columns) = band.minor_key {
                for slot in bits::members(balanced).map(|slot| slot as usize) {
                    let (major_key, minor_key) = members[slot][0].kind.keys;
                    let factor = balance::factor(major_key, minor_key, of_columns);
                    let count = u64::from(weights[slot] * band.weight) * products[slot];
                    sum.balance = sum.balance.wrapping_add(factor.wrapping_mul(count << shift));
                }
            }
        }
        let count: u64 =
            counts.iter().zip(weights).map(|(count, weight)| count * u64::from(weight)).sum();
        sum.count += u128::from(count) << shift;
    }

    fn note_spots(&self, fresh: &Batch, members: &BySlot, lines: &[Line], sum: &mut Sum) {
        let Some(line) = lines.iter().find(|line| line.even == self.checked[1]) else { return };
        for (slot, members) in members.iter().enumerate() {
            if let Some(member) =
                members.iter().find(|member| member.unit as usize == self.checked[0])
            {
                let cells = Vec::from_iter(fresh.of_slot(slot));
                let (sheet, table) = (self.sheet(member, lines), member.held.searched as usize);
                sum.spots
                    .extend(self.spots(self.fresh_colour, &|odd| cells[line.pairs.at(odd)[0]]));
                sum.spots.extend(self.spots(self.fresh_colour.other(), &|odd| {
                    sheet.cell(table, line.pairs.at(odd)[1])
                }));
            }
        }
    }

    /// Any cell of the checked line, and another that is not zero: most of a crowded colour's are.
    fn spots(&self, colour: Colour, cell: &dyn Fn(usize) -> u32) -> Vec<Spot> {
        let Tile { task, units, columns, .. } = self.tile;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut spot = || {
            let odd = random.usize(..columns.odd.len());
            let dark_columns =
                ByParity { even: columns.even[self.checked[1]], odd: columns.odd[odd] };
            Spot {
                task: *task,
                unit: units[self.checked[0]],
                colour,
                dark_columns,
                found: cell(odd),
            }
        };
        let any = spot();
        let nonzero = std::iter::repeat_with(spot).take(NONZERO_TRIES).find(|spot| spot.found != 0);
        [any].into_iter().chain(nonzero).collect()
    }
}

/// Takes the first units, as far as they are of one kind and may be added up.
fn split_off_kind<'a>(members: &mut &'a [Member]) -> &'a [Member] {
    let same = members.iter().take(MOST_ADDED).take_while(|member| member.kind == members[0].kind);
    members.split_off(..same.count()).expect("they are among the members")
}

fn bands(tile: &Tile, even: usize, with_the_balance: bool) -> Vec<Band> {
    let even = tile.columns.even[even];
    let mut bands: Vec<Band> = Vec::new();
    for (end, &odd) in (1..).zip(&tile.columns.odd) {
        let columns = ByParity { even, odd };
        let weight = tile.cut.column_weight(tile.layer.n, columns);
        let minor_key = balance::minor_key(tile.cut, columns).filter(|_| with_the_balance);
        match bands.last_mut() {
            Some(band) if (band.weight, band.minor_key) == (weight, minor_key) => band.end = end,
            _ => bands.push(Band { end, weight, minor_key }),
        }
    }
    bands
}
