//! Multiplies fresh cells by their held partners, and weights the products.

use super::super::check::balance;
use super::super::check::spot::Spot;
use super::super::plan::{ByParity, Colour};
use super::held::{Held, Sheet};
use super::lines::Line;
use super::members::{Kind, MOST_ROUNDS, Member, Members};
use super::side::{Cells, Side};
use super::tile::Tile;
use crate::engine::batch::{self, Batch, SLOTS, Shorts};
use crate::engine::bits;

/// A larger cell is an error. No board comes near it, and the held tables keep 24 bits.
pub const LARGEST_CELL: u32 = (1 << 23) - 1;

/// Stands in for a held table, in a slot that has none.
static NO_CELLS: [u8; 1 << 16] = [0; _];

/// The cells that are looked at to find one that is not zero.
const NONZERO_TRIES: usize = 256;

pub struct Products<'a> {
    tile: &'a Tile<'a>,
    top_key: u16,
    fresh_colour: Colour,
    held: &'a Held<Sheet<'a>>,
    kernels: &'a dyn batch::Kernels,
    members: Members,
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

/// One job's buffers.
#[derive(Default)]
pub struct Buffers {
    /// The units that need some slots of a batch, each with its slot.
    members: Vec<(usize, Member)>,
    held: Vec<Shorts>,
}

/// What the products of each slot count for.
#[derive(Default)]
struct Weights {
    /// A slot with no unit has the weight zero.
    kinds: [Kind; SLOTS],
    /// The slots that count towards the balance, as bits.
    balanced: u32,
}

impl<'a> Products<'a> {
    pub fn new(
        tile: &'a Tile,
        fresh: &Side,
        held: &Side,
        tables: &'a Held<Sheet<'a>>,
        kernels: &'a dyn batch::Kernels,
    ) -> Self {
        let checked = [tile.units.len(), tile.columns.even.len()].map(|len| fastrand::usize(..len));
        Self {
            tile,
            fresh_colour: fresh.colour,
            held: tables,
            kernels,
            members: Members::new(tile, &fresh.rows, &held.rows),
            lines: Line::all(tile, &fresh.columns, &held.columns),
            top_key: tile.cut.top_key(tile.columns.even[0]),
            checked,
            seed: fastrand::u64(..),
        }
    }

    pub fn add(&self, fresh: Cells, buffers: &mut Buffers, sum: &mut Sum) {
        let Cells { listed, batch } = fresh;
        let Buffers { members, held } = buffers;
        let listed = &listed[batch.lists()];
        let mut first_slot = 0;
        for run in listed.chunk_by(|a, b| a.columns == b.columns && a.rows + 1 == b.rows) {
            let rows = run[0].rows..run[0].rows + run.len();
            members.clear();
            for (first, &table) in (first_slot..).step_by(listed.len()).zip(batch.tables()) {
                let of_table = self.members.of(rows.clone(), table);
                members.extend(of_table.map(|(place, &member)| (first + place, member)));
            }
            first_slot += run.len();
            let by_held_set = self.lines[run[0].columns].chunk_by(|a, b| a.held == b.held);
            for lines in by_held_set.clone() {
                for (_, member) in &*members {
                    self.sheet(member, lines).prefetch(member.held.searched as usize);
                }
            }
            for turn in 0..members.iter().map(|(_, member)| member.turn + 1).max().unwrap_or(0) {
                let members = members.iter().filter(|(_, member)| member.turn == turn);
                let members = members.map(|(slot, member)| (*slot, member));
                for lines in by_held_set.clone() {
                    self.multiply(batch, members.clone(), lines, held, sum);
                }
            }
        }
    }

    /// The `lines` have one held set of columns.
    fn sheet(&self, member: &Member, lines: &[Line]) -> &'a Sheet<'a> {
        self.held.sheet(member.held.listed as usize, lines[0].held)
    }

    /// The `members` of one turn come with their slots.
    fn multiply<'m>(
        &self,
        fresh: &Batch,
        members: impl Iterator<Item = (usize, &'m Member)> + Clone,
        lines: &[Line],
        held: &mut Vec<Shorts>,
        sum: &mut Sum,
    ) {
        let mut weights = Weights::default();
        let mut rounds = 0;
        let mut cell_bytes = 0;
        for (slot, member) in members.clone() {
            weights.kinds[slot] = member.kind;
            weights.balanced |= u32::from(member.kind.keys.0 == self.top_key) << slot;
            rounds = rounds.max(usize::from(member.round) + 1);
            cell_bytes = cell_bytes.max(self.sheet(member, lines).cell_bytes());
            if member.unit as usize == self.checked[0] {
                self.note_spots(fresh, slot, member, lines, sum);
            }
        }
        held.resize(self.held.sheet(0, lines[0].held).table_len(), Shorts::default());
        for byte in 0..cell_bytes {
            let mut tables = [[&NO_CELLS[..]; SLOTS]; MOST_ROUNDS];
            for (slot, member) in members.clone() {
                let bytes = self.sheet(member, lines).bytes(byte, member.held.searched as usize);
                tables[usize::from(member.round)][slot] = bytes.unwrap_or(&NO_CELLS);
            }
            self.kernels.add_up(&tables[..rounds], held);
            for (digits, shift) in fresh.digits() {
                for line in lines {
                    self.add_line(&weights, line, [digits, held], shift + 8 * byte as u32, sum);
                }
            }
        }
    }

    /// The products of these `tables` count `2^shift` times. Without that, their weighted sum is under 2^56.
    fn add_line(
        &self,
        weights: &Weights,
        line: &Line,
        tables: [&[Shorts]; 2],
        shift: u32,
        sum: &mut Sum,
    ) {
        let Weights { kinds, balanced } = weights;
        let mut start = 0;
        let mut counts = [0; SLOTS];
        for band in if *balanced != 0 { &line.fine_bands } else { &line.bands } {
            let products = self.kernels.products(&line.pairs, start..band.end, tables);
            start = band.end;
            for (count, products) in counts.iter_mut().zip(products) {
                *count += u64::from(band.weight) * products;
            }
            if let Some(of_columns) = band.minor_key {
                for slot in bits::members(*balanced).map(|slot| slot as usize) {
                    let Kind { keys: (major_key, minor_key), weight } = kinds[slot];
                    let factor = balance::factor(major_key, minor_key, of_columns);
                    let count = u64::from(weight * band.weight) * products[slot];
                    sum.balance = sum.balance.wrapping_add(factor.wrapping_mul(count << shift));
                }
            }
        }
        let count: u64 =
            counts.iter().zip(kinds).map(|(count, kind)| count * u64::from(kind.weight)).sum();
        sum.count += u128::from(count) << shift;
    }

    /// For the checked unit.
    #[cold]
    fn note_spots(
        &self,
        fresh: &Batch,
        slot: usize,
        member: &Member,
        lines: &[Line],
        sum: &mut Sum,
    ) {
        let Some(line) = lines.iter().find(|line| line.even == self.checked[1]) else { return };
        let fresh = Vec::from_iter(fresh.of_slot(slot));
        let held =
            |place: usize| self.sheet(member, lines).cell(member.held.searched as usize, place);
        sum.spots.extend(self.spots(self.fresh_colour, &|odd| fresh[line.pairs.at(odd)[0]]));
        sum.spots.extend(self.spots(self.fresh_colour.other(), &|odd| held(line.pairs.at(odd)[1])));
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
