//! Works out a task: walks along its units, joining only when a colour's table changes.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use super::columns::{Columns, PROBES, TREE};
use super::join::{Cell, Join, Lister, Sieve, Tally, Words};
use super::lists::{List, ListMaker, ListName, Lists};
use super::memory::{GROWING_TREE_BYTES, Memory};
use super::plan::Task;
use super::units::{Shape, Unit};
use crate::engine::spares::Spares;
use crate::engine::watch::{Stage, Watch};
use crate::error::{Error, Result};
use crate::simd::{Backend, MAX_LANES};

/// What all the tasks of one count share.
pub struct Workshop<B: Backend> {
    pub backend: B,
    pub n: u32,
    pub memory: Memory,
    pub sieves: Spares<Sieve<B>>,
}

pub struct Walker<'a, B: Backend> {
    pub shop: &'a Workshop<B>,
    pub maker: ListMaker<'a, B>,
    /// Empty if the lists are made as they are needed.
    pub lists: Lists<B>,
    /// The task's share that one unit does for one column set of the probes.
    pub share_per_set: f64,
}

impl<B: Backend> Workshop<B> {
    pub fn count<'a>(&self, task: impl FnOnce() -> Task<'a>, watch: &Watch) -> Result<u128> {
        let (columns, units, names) = watch.work(Stage::Setup, || {
            let Task { units, cut } = task();
            let (columns, units) = Columns::new(self.n, &units, cut);
            let names = self.maker(&columns, watch).names(self.n, &units);
            (columns, units, names)
        });
        let maker = self.maker(&columns, watch);
        let keeps = self.keeps_lists(maker, &units, &names);
        let lists = if keeps { maker.all(&names, self.memory.room())? } else { None };
        let share_per_set = 1.0 / (units.len() * columns.sets[PROBES].len()) as f64;
        let walker = Walker { shop: self, maker, lists: lists.unwrap_or_default(), share_per_set };
        let tiles = columns.tiles();
        if walker.lists.is_empty() {
            let passes = tiles.chunks(walker.tiles_per_pass());
            return passes.map(|tiles| walker.walk::<u16>(&units, tiles)).sum();
        }
        let walks = units.chunk_by(|unit, next| unit.shares_a_table(*next, self.n));
        let pieces: Vec<_> =
            walks.flat_map(|walk| tiles.chunks(1).map(move |tile| (walk, tile))).collect();
        let piece = |(walk, tile)| watch.work(Stage::Search, || walker.walk::<u16>(walk, tile));
        pieces.into_par_iter().with_max_len(1).map(piece).sum()
    }

    pub fn keeps_lists(
        &self,
        maker: ListMaker<B>,
        units: &[Unit],
        names: &BTreeSet<ListName>,
    ) -> bool {
        units.len() > 1 && maker.likely_to_fit(names, self.memory.room())
    }

    pub fn maker<'a>(&self, columns: &'a Columns, watch: &'a Watch) -> ListMaker<'a, B> {
        ListMaker { backend: self.backend, columns, watch }
    }
}

impl<B: Backend> Walker<'_, B> {
    /// Without kept lists, half the task's room goes to tables and half to a tree.
    fn half_the_room(&self) -> usize {
        self.shop.memory.room() / 2
    }

    pub fn tiles_per_pass(&self) -> usize {
        (self.half_the_room() / (2 * Tally::<u16>::most_bytes(self.maker.columns.sets[TREE].len())))
            .max(1)
    }

    /// The weighted sum of these units over these tiles.
    pub fn walk<C: Cell>(&self, units: &[Unit], tiles: &[Range<usize>]) -> Result<u128> {
        let (columns, watch) = (self.maker.columns, self.maker.watch);
        let tally = |tile: &Range<usize>| Tally::<C>::new(tile.len(), columns.sets[TREE].len());
        let mut tables: [Vec<Tally<C>>; 2] = [0, 1].map(|_| tiles.iter().map(tally).collect());
        let (mut held, mut total) = ([None; 2], 0);
        for unit in units {
            let shapes = unit.shapes(self.shop.n);
            let stale: Vec<usize> =
                (0..2).filter(|&colour| held[colour] != Some(shapes[colour])).collect();
            // A redo in wider cells is no progress.
            let share =
                if size_of::<C>() == 2 { self.share_per_set / stale.len() as f64 } else { 0.0 };
            for colour in stale {
                self.fill(colour, shapes[colour], tiles, &mut tables[colour], share)?;
                held[colour] = Some(shapes[colour]);
            }
            for ((tile, dark), light) in tiles.iter().zip(&tables[0]).zip(&tables[1]) {
                let dot = || dark.dot(self.shop.backend, light, columns.bands(tile));
                let value = match watch.work(Stage::Search, dot) {
                    Some(value) => u128::from(unit.weight) * value,
                    None if size_of::<C>() == 2 => {
                        self.walk::<u32>(&[*unit], std::slice::from_ref(tile))?
                    }
                    None => return Err(Error::Check("a table's cell passed 32 bits".into())),
                };
                total += value;
            }
        }
        Ok(total)
    }

    /// Makes the table of one colour. Each column set of the probes is `share` of the task.
    pub fn fill<C: Cell>(
        &self,
        colour: usize,
        shape: Shape,
        tiles: &[Range<usize>],
        tallies: &mut [Tally<C>],
        share: f64,
    ) -> Result<()> {
        let (maker, watch) = (self.maker, self.maker.watch);
        let ([probes, tree], offset) = ListName::of_shape(maker.columns, colour, shape);
        if let (Some(List::Probes(kept)), Some(List::Tree(tree))) =
            (self.lists.get(&probes), self.lists.get(&tree))
        {
            let join = Join::new(probes.class, tree, offset);
            for (tile, tally) in tiles.iter().zip(tallies) {
                tally.clear();
                self.meet(&join, &kept[tile.start / maker.columns.tile_width()], tally)?;
                watch.advance(share * tile.len() as f64);
            }
            return Ok(());
        }

        let listers = watch.work(Stage::Lists, || {
            [probes, tree].map(|name| Lister::new(maker.backend, name.class))
        });
        let (mut first, rows) = (0, maker.columns.sets[TREE].len());
        while first < rows {
            let fits = |len: usize| len * GROWING_TREE_BYTES < self.half_the_room();
            let (piece, end) =
                watch.work(Stage::Lists, || maker.tree_from(tree, &listers[1], first, fits))?;
            let join = Join::new(probes.class, &piece, offset);
            let meet_tile = |(tile, tally): (&Range<usize>, &mut Tally<C>)| {
                watch.work(Stage::Search, || {
                    if first == 0 {
                        tally.clear();
                    }
                    let meet = |probes: &Words| self.meet(&join, probes, tally);
                    maker.stream_probes(
                        (probes, &listers[0]),
                        tile.clone(),
                        self.shop.memory.slice,
                        meet,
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

    fn meet<C: Cell>(&self, join: &Join<B>, probes: &Words, tally: &mut Tally<C>) -> Result<()> {
        let slices = probes.len.div_ceil(self.shop.memory.slice);
        self.shop.sieves.with(
            || Sieve::new(self.shop.backend),
            |sieve| {
                (0..slices).try_for_each(|slice| {
                    let bound = |slice: usize| {
                        (probes.len * slice / slices).next_multiple_of(MAX_LANES).min(probes.len)
                    };
                    let (from, to) = (bound(slice), bound(slice + 1));
                    sieve.join(
                        self.shop.backend,
                        join,
                        probes.slice(from, to - from),
                        tally,
                        self.maker.watch,
                    )
                })
            },
        )
    }
}
