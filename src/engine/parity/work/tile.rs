//! A batch over one tile. Threads first make all the tables of one colour, which are held. Each
//! table of the other colour is then multiplied by its partners as soon as it is made.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::super::check::spot::Spot;
use super::super::plan::{ByParity, Colour};
use super::batch::{Batch, Member};
use super::buffer::Buffer;
use super::cell::{Cell, Cells, LINE, with_cells};
use super::fill::Layout;
use super::products::Products;
use super::rooms::Rooms;
use crate::engine::parallel;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::Counted;
use crate::error::Result;
use crate::simd::Backend;

/// Each task's total, or `None` if a number did not fit its cell.
pub type Totals = Option<Vec<Counted>>;

/// Takes a stand's number and packed tables, with their layout and a spare buffer.
type Taker<'a> = dyn Fn(usize, Cells, &Layout, &mut Buffer) -> Result<bool> + Sync + 'a;

/// The cells that are looked at to find one that is not zero.
const NONZERO_TRIES: usize = 256;

struct Tile<'a, B: Backend> {
    batch: &'a Batch<'a, B>,
    number: usize,
    rooms: &'a Rooms<B>,
    /// The share of what `watch` follows that one table is.
    share: f64,
    watch: &'a Watch<'a>,
}

fn add(ours: Totals, theirs: Totals) -> Result<Totals> {
    let Some((ours, theirs)) = ours.zip(theirs) else {
        return Ok(None);
    };
    ours.into_iter().zip(theirs).map(|(ours, theirs)| ours.plus(theirs).map(Some)).collect()
}

impl<B: Backend> Batch<'_, B> {
    /// The whole batch is `share` of what `watch` follows.
    pub fn totals(&self, rooms: &Rooms<B>, share: f64, watch: &Watch) -> Result<Totals> {
        let (held, widest) =
            (&self.fillers[self.held()], (0..self.tiles.len()).map(|tile| self.cells(tile)).max());
        let (cells, size) = (widest.unwrap_or(1), (held.tables(), held.stands.len()));
        let at_once =
            self.settings.memory.tiles_at_once(self.layer.n, cells, size).min(self.tiles.len());
        let zeros = || Some(vec![Counted::BALANCED_ZERO; self.task_numbers.len()]);
        // Each of these takes tile after tile, so that no more are under way than fit the memory.
        let next = AtomicUsize::new(0);
        let take_tiles = |_| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut numbers = numbers.take_while(|&number| number < self.tiles.len());
            numbers.try_fold(zeros(), |totals, number| {
                add(totals, self.over_tile(number, rooms, share, watch)?)
            })
        };
        parallel::map(at_once, take_tiles)?.into_iter().try_fold(zeros(), add)
    }

    pub fn over_tile(
        &self,
        number: usize,
        rooms: &Rooms<B>,
        share: f64,
        watch: &Watch,
    ) -> Result<Totals> {
        let tables = self.fillers.dark.tables() + self.fillers.light.tables();
        let share =
            share * self.tiles[number].len() as f64 / (self.columns.even_halves() * tables) as f64;
        let tile = Tile { batch: self, number, rooms, share, watch };
        rooms.with_a_buffer(|buffer| match self.settings.cell_bytes {
            // Some tiles of N = 22 have a number past a byte.
            1 => match tile.totals::<u8>(buffer)? {
                None => Tile { share: 0.0, ..tile }.totals::<u16>(buffer),
                totals => Ok(totals),
            },
            2 => tile.totals::<u16>(buffer),
            _ => tile.totals::<u32>(buffer),
        })
    }
}

impl<B: Backend> Tile<'_, B> {
    fn totals<C: Cell>(&self, buffer: &mut Buffer) -> Result<Totals> {
        let Self { batch, number, watch, .. } = *self;
        let held: &mut [C] =
            buffer.cells(batch.fillers[batch.held()].tables() * batch.cells(number));
        if !self.hold(held)? {
            return Ok(None);
        }
        let products =
            Mutex::new(Products::new(&batch.columns, &batch.tiles[number], batch.accounts.len()));
        if !self.multiply(held, &products)? {
            return Ok(None);
        }
        let mut totals = vec![Counted::BALANCED_ZERO; batch.task_numbers.len()];
        let products = products.into_inner().expect("no thread panicked");
        watch.work(Stage::Setup, || {
            products.settle((batch.layer.n, batch.cut), &batch.accounts, &mut totals)
        })?;
        Ok(Some(totals))
    }

    /// Makes all the tables of the held colour. It returns false if a number does not fit.
    fn hold<C: Cell>(&self, mut held: &mut [C]) -> Result<bool> {
        let (batch, colour, cells) = (self.batch, self.batch.held(), self.batch.cells(self.number));
        let stands = batch.fillers[colour].stands.iter();
        let places: Vec<_> = stands
            .filter_map(|tables| held.split_off_mut(..tables.len() * cells))
            .map(Mutex::new)
            .collect();
        self.for_each_stand((colour, Stage::Search), &|stand, packed, layout, _| {
            let mut tables = places[stand].lock().expect("only this subtask takes the lock");
            for (place, to) in tables.chunks_exact_mut(cells).enumerate() {
                with_cells!(packed.part(place, self.packed_len(colour)), packed => layout.spread(batch.backend, packed, to));
            }
            Ok(packed.fit::<C>())
        })
    }

    /// Makes each table of the other colour, and multiplies it by its held partners.
    fn multiply<C: Cell>(&self, held: &[C], products: &Mutex<Products>) -> Result<bool> {
        let (batch, colour, cells) =
            (self.batch, self.batch.held().other(), self.batch.cells(self.number));
        let (filler, partners) =
            (&batch.fillers[colour], &batch.fillers[colour.other()].table_of_unit);
        self.for_each_stand((colour, Stage::Products), &|stand, packed, layout, spare| {
            for (place, table) in filler.stands[stand].clone().enumerate() {
                let ours = spread_if_need_be(batch.backend, packed.part(place, self.packed_len(colour)), layout, (spare, cells));
                let units = batch.members.iter().zip(partners).zip(&filler.table_of_unit);
                for ((member, partner), _) in units.filter(|(_, ours)| **ours == table) {
                    let theirs = &held[partner * cells..][..cells];
                    let mut products = products.lock().expect("another thread panicked");
                    with_cells!(ours, ours => products.add(batch.backend, member.account, (theirs, ours)));
                    drop(products);
                    self.check_spots(member, [(colour.other(), Cells::new(theirs)), (colour, ours)])?;
                }
            }
            Ok(packed.fit::<u32>())
        })
    }

    fn packed_len(&self, colour: Colour) -> usize {
        let filler = &self.batch.fillers[colour];
        filler.packed_len(filler.originals.even[self.number].len())
    }

    /// Shares out one colour's stands among threads. It returns false if `take` does for any, or
    /// if a number does not fit the method's cells.
    fn for_each_stand(&self, (colour, stage): (Colour, Stage), take: &Taker) -> Result<bool> {
        let Self { batch, number, watch, .. } = *self;
        let filler = &batch.fillers[colour];
        let layout = || {
            Layout::new(
                &filler.originals,
                &batch.columns,
                (number, &batch.tiles[number]),
                filler.chunk(),
            )
        };
        let (layout, evens) = (watch.work(Stage::Setup, layout), &filler.originals.even[number]);
        let fill = |stand: usize| {
            self.rooms.of_this_thread(batch.settings, |room, spare| {
                let share = self.share * filler.stands[stand].len() as f64;
                let Some(packed) = filler.fill((stand, number, evens), room, (share, watch))?
                else {
                    return Ok(false);
                };
                #[cfg(test)]
                let spoilt = super::faults::spoil(
                    batch,
                    (colour, stand),
                    packed,
                    filler.packed_len(evens.len()),
                );
                #[cfg(test)]
                let packed = spoilt.as_deref().map_or(packed, Cells::Words);
                take(stand, packed, &layout, spare)
            })
        };
        let fit = parallel::map(filler.stands.len(), |stand| watch.work(stage, || fill(stand)))?;
        Ok(!fit.contains(&false))
    }

    /// If this tile has the member's spots, checks a cell of each table, and another that is not
    /// zero: most of a crowded colour's are.
    fn check_spots(&self, member: &Member, tables: [(Colour, Cells); 2]) -> Result<()> {
        let Some((_, seed)) = member.spots.filter(|&(tile, _)| tile == self.number) else {
            return Ok(());
        };
        let (batch, mut random) = (self.batch, fastrand::Rng::with_seed(seed));
        let (evens, odds) = (&batch.tiles[self.number], &batch.columns.odd);
        let (task, cells) =
            (batch.task_numbers[batch.accounts[member.account].task], evens.len() * odds.len());
        for (colour, table) in tables {
            let spot = |number: usize| {
                let (line, even) = (number / evens.len(), number % evens.len());
                let found = table.at((even / LINE * odds.len() + line) * LINE + even % LINE);
                Spot {
                    task,
                    unit: member.unit,
                    colour,
                    dark_columns: ByParity { even: evens[even], odd: odds[line] },
                    found,
                }
            };
            let any = spot(random.usize(..cells));
            let nonzero = (0..NONZERO_TRIES)
                .map(|_| spot(random.usize(..cells)))
                .find(|spot| spot.found != 0);
            [any]
                .into_iter()
                .chain(nonzero)
                .try_for_each(|spot| spot.check(batch.layer.n, self.watch))?;
        }
        Ok(())
    }
}

/// A table of `cells` cells, spread into `spare` unless it is spread already.
fn spread_if_need_be<'a, B: Backend>(
    backend: B,
    packed: Cells<'a>,
    layout: &Layout,
    (spare, cells): (&'a mut Buffer, usize),
) -> Cells<'a> {
    fn spread<'a, B: Backend, C: Cell>(
        backend: B,
        packed: &[C],
        layout: &Layout,
        to: &'a mut [C],
    ) -> Cells<'a> {
        layout.spread(backend, packed, to);
        Cells::new(to)
    }
    match layout.is_the_same() {
        true => packed,
        false => with_cells!(packed, packed => spread(backend, packed, layout, spare.cells(cells))),
    }
}
