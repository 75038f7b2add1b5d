//! Multiplies fresh cells by their held partners, and weights the products.

use super::super::check::balance;
use super::super::check::spot::Spot;
use super::super::fill::Place;
use super::super::plan::{ByParity, Colour};
use super::held::{Held, Sheet};
use super::pairs::Pairs;
use super::side::{Cells, Side};
use super::tile::Tile;
use crate::simd::prefetch_line;

/// A larger cell is an error. A band has under 2^13 products, each of a cell and a sum of up to 2^5 cells, so
/// it then fits 64 bits.
pub const LARGEST_CELL: u32 = (1 << 23) - 1;
const MOST_ADDED: usize = 32;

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

/// What one job has found, and its scratch space.
#[derive(Default)]
pub struct Sum {
    pub count: u128,
    pub balance: u64,
    pub spots: Vec<Spot>,
    /// The OR of all its fresh cells.
    pub all_bits: u32,
    held: Vec<u32>,
}

impl<'a> Products<'a> {
    pub fn new(tile: &'a Tile, fresh: &Side, held: &Side) -> Self {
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
            members,
            starts,
            lines,
            checked,
            seed: fastrand::u64(..),
        }
    }

    pub fn add(&self, fresh: Cells, held: &Held<Sheet>, sum: &mut Sum) {
        sum.all_bits = fresh.cells.iter().fold(sum.all_bits, |all, cell| all | cell);
        // The next slot most likely has the next listed rows. On a small board, waiting for their held
        // tables would take a tenth of the time.
        for lines in self.lines[fresh.columns].chunk_by(|a, b| a.held == b.held) {
            for Member { held: place, .. } in self.members(fresh.rows + 1, fresh.table) {
                held.sheet(place.listed as usize, lines[0].held).prefetch(place.searched as usize);
            }
        }
        // So that a later slot need not wait to learn which tables to ask for.
        prefetch_line(self.members(fresh.rows + 3, fresh.table).as_ptr());
        let members = self.members(fresh.rows, fresh.table);
        for members in
            members.chunk_by(|a, b| a.kind == b.kind).flat_map(|same| same.chunks(MOST_ADDED))
        {
            for lines in self.lines[fresh.columns].chunk_by(|a, b| a.held == b.held) {
                let sheet =
                    |member: &Member| held.sheet(member.held.listed as usize, lines[0].held);
                let first = &members[0];
                match sheet(first).byte_cells(first.held.searched as usize) {
                    Some(held) if members.len() == 1 => {
                        self.add_lines(first.kind, lines, fresh.cells, held, sum)
                    }
                    _ => {
                        let mut held = std::mem::take(&mut sum.held);
                        held.clear();
                        members.iter().for_each(|member| {
                            sheet(member).add_to(member.held.searched as usize, &mut held)
                        });
                        self.add_lines(first.kind, lines, fresh.cells, &held, sum);
                        sum.held = held;
                    }
                }

                let member = members.iter().find(|member| member.unit as usize == self.checked[0]);
                if let Some(member) = member
                    && let Some(line) = lines.iter().find(|line| line.even == self.checked[1])
                {
                    let mut held = Vec::new();
                    sheet(member).add_to(member.held.searched as usize, &mut held);
                    sum.spots.extend(
                        self.spots(self.fresh_colour, &|odd| fresh.cells[line.pairs.at(odd)[0]]),
                    );
                    sum.spots.extend(
                        self.spots(self.fresh_colour.other(), &|odd| held[line.pairs.at(odd)[1]]),
                    );
                }
            }
        }
    }

    /// The units of a fresh table, if there is such a table.
    fn members(&self, rows: usize, table: usize) -> &[Member] {
        match self.starts.get(rows).and_then(|starts| starts.get(table..table + 2)) {
            Some(&[start, end]) => &self.members[rows][start as usize..end as usize],
            _ => &[],
        }
    }

    fn add_lines(
        &self,
        kind: Kind,
        lines: &[Line],
        fresh: &[u32],
        held: &[impl Copy + Into<u64>],
        sum: &mut Sum,
    ) {
        let (major_key, minor_key) = kind.keys;
        for line in lines {
            let weight = kind.weight
                * self.tile.cut.row_weight(major_key, self.tile.columns.even[line.even]);
            let mut start = 0;
            for band in if major_key == line.top_key { &line.fine_bands } else { &line.bands } {
                let products = line.pairs.products(start..band.end, fresh, held);
                let count = u128::from(weight * band.weight) * u128::from(products);
                sum.count += count;
                if let Some(of_columns) = band.minor_key {
                    let factor = balance::factor(major_key, minor_key, of_columns);
                    sum.balance = sum.balance.wrapping_add(factor.wrapping_mul(count as u64));
                }
                start = band.end;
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
