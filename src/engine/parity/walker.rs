//! A task with no room for its lists, or with one unit. It walks along the units, holding one
//! table of each colour, and makes the lists of a join when a table changes.

use std::ops::Range;

use rayon::prelude::*;

use super::columns::{PROBES, TREE};
use super::join::{Cell, Join, Lister, Tally, Words};
use super::lists::ListMaker;
use super::memory::{GROWING_TREE_BYTES, tally_bytes};
use super::schedule::Meeting;
use super::task::{Workshop, or_wider};
use super::units::{Unit, in_walks};
use crate::engine::watch::Stage;
use crate::error::Result;
use crate::simd::Backend;

pub struct Walker<'a, B: Backend> {
    pub shop: &'a Workshop<B>,
    pub maker: ListMaker<'a, B>,
}

impl<B: Backend> Walker<'_, B> {
    /// The weighted sum of units that are `share` of the task.
    pub fn total<C: Cell>(&self, units: &[Unit], share: f64) -> Result<u128> {
        let (units, columns) = (in_walks(self.shop.n, units), self.maker.columns);
        let share = share / (units.len() * columns.sets[PROBES].len()) as f64;
        let tiles = columns.tiles();
        tiles.chunks(self.tiles_per_pass()).map(|tiles| self.walk::<C>(&units, tiles, share)).sum()
    }

    /// Half the task's room goes to tables and half to a tree.
    fn half_the_room(&self) -> usize {
        self.shop.memory.room() / 2
    }

    pub fn tiles_per_pass(&self) -> usize {
        let columns = self.maker.columns;
        let table = tally_bytes(self.shop.n, columns.tile_width(), columns.sets[TREE].len());
        (self.half_the_room() / (2 * table)).max(1)
    }

    /// The weighted sum of these units over these tiles. A unit does `share` of the task for
    /// each column set of the probes.
    fn walk<C: Cell>(&self, units: &[Unit], tiles: &[Range<usize>], share: f64) -> Result<u128> {
        let (n, columns, watch) = (self.shop.n, self.maker.columns, self.maker.watch);
        let tally = |tile: &Range<usize>| Tally::<C>::new(tile.len(), columns.sets[TREE].len());
        let mut tables: [Vec<Tally<C>>; 2] = [0, 1].map(|_| tiles.iter().map(tally).collect());
        let (mut held, mut total) = ([None; 2], 0);
        for &unit in units {
            let shapes = unit.shapes(n);
            let stale: Vec<usize> =
                (0..2).filter(|&colour| held[colour] != Some(shapes[colour])).collect();
            for &colour in &stale {
                let meeting = Meeting::alone(n, columns, colour, unit);
                self.fill(&meeting, tiles, &mut tables[colour], share / stale.len() as f64)?;
                held[colour] = Some(shapes[colour]);
            }
            for ((tile, dark), light) in tiles.iter().zip(&tables[0]).zip(&tables[1]) {
                let dot =
                    || dark.table(0).dot(self.shop.backend, light.table(0), columns.bands(tile));
                let unweighted = [Unit { weight: 1, ..unit }];
                let wider = || self.walk::<C::Wider>(&unweighted, std::slice::from_ref(tile), 0.0);
                total +=
                    u128::from(unit.weight) * or_wider::<C>(watch.work(Stage::Search, dot), wider)?;
            }
        }
        Ok(total)
    }

    /// Makes a meeting's tables. Each column set of the probes is `share` of the task.
    pub fn fill<C: Cell>(
        &self,
        meeting: &Meeting,
        tiles: &[Range<usize>],
        tallies: &mut [Tally<C>],
        share: f64,
    ) -> Result<()> {
        let (maker, watch) = (self.maker, self.maker.watch);
        let class = meeting.probes.class(maker.columns);
        let lister = watch.work(Stage::Lists, || Lister::new(maker.backend, class));
        let (mut first, rows) = (0, meeting.tables() * maker.columns.sets[TREE].len());
        while first < rows {
            let fits = |len: usize| len * GROWING_TREE_BYTES < self.half_the_room();
            let (piece, end) =
                watch.work(Stage::Lists, || maker.tree_from(&meeting.grove, first, fits))?;
            let join = Join::new(class, &piece, meeting.offset);
            let meet_tile = |(tile, tally): (&Range<usize>, &mut Tally<C>)| {
                watch.work(Stage::Search, || {
                    if first == 0 {
                        tally.clear();
                    }
                    maker.stream_probes(
                        (&meeting.probes, &lister),
                        tile.clone(),
                        self.shop.memory.slice,
                        |probes: &Words| self.shop.meet(&join, probes, tally, watch),
                    )?;
                    watch.advance(share * (tile.len() * (end - first)) as f64 / rows as f64);
                    Ok(())
                })
            };
            tiles.par_iter().zip(&mut *tallies).with_max_len(1).try_for_each(meet_tile)?;
            first = end;
        }
        Ok(())
    }
}
