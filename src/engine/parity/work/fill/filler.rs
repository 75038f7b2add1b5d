//! One colour's tables, by whichever method was chosen for it.

use std::ops::Range;

use super::super::buffer::Buffer;
use super::super::cell::{Cells, LINE};
use super::super::costs::{self, Method};
use super::super::settings::{Purpose, Settings};
use super::by_join::ByJoin;
use super::by_lattice::ByLattice;
use super::by_search::BySearch;
use super::originals::Originals;
use super::shape::Shape;
use super::slots::put_alike_together;
use crate::engine::parity::join::Sieve;
use crate::engine::parity::lattice::Climber;
use crate::engine::parity::list::Words;
use crate::engine::parity::plan::{ByParity, Layer};
use crate::engine::parity::search::Searcher;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// A search of fewer listed sets would spend too much of its time on their lister.
const SAMPLED_SETS: usize = 16;

enum By<B: Backend> {
    Join(ByJoin<B>),
    Search(BySearch),
    Lattice(ByLattice),
}

pub struct Filler<B: Backend> {
    backend: B,
    pub originals: Originals,
    by: By<B>,
    /// The numbers of each stand's tables.
    pub stands: Vec<Range<usize>>,
    /// The number of each unit's table.
    pub table_of_unit: Vec<usize>,
}

/// One thread's buffers, which it keeps from stand to stand.
pub struct FillingRoom<B: Backend> {
    sieve: Option<Sieve<B>>,
    searcher: Option<Searcher>,
    climber: Option<Climber<B>>,
    level_states: usize,
    listed: Words,
    packed: Buffer,
}

impl<B: Backend> FillingRoom<B> {
    pub fn new(settings: &Settings) -> Self {
        let (listed, packed) = Default::default();
        let level_states = settings.memory.level_states;
        Self { sieve: None, searcher: None, climber: None, level_states, listed, packed }
    }
}

impl<B: Backend> Filler<B> {
    /// `classes` are this colour's rows in each unit. A join whose lists outgrow their memory gives
    /// way to the next best method.
    pub fn new(
        (backend, settings): (B, &Settings),
        (layer, method): (Layer, Method),
        mut originals: Originals,
        classes: &[ByParity<u32>],
        watch: &Watch,
    ) -> Result<Self> {
        let joined = match method {
            Method::Join => ByJoin::new((backend, settings), layer.n, &originals, classes, watch)?,
            _ => None,
        };
        let (by, sizes, table_of_unit) = match joined {
            Some((by, table_of_unit)) => {
                let sizes = by.stand_sizes();
                (By::Join(by), sizes, table_of_unit)
            }
            None => watch.work(Stage::Setup, || {
                let (shapes, shape_of_unit) =
                    Shape::of_units(layer.n, classes, settings.purpose == Purpose::Audit);
                let method = if method == Method::Join {
                    costs::without_lists::<B>(layer, originals.colour)
                } else {
                    method
                };
                let (by, stands) = match method {
                    Method::Lattice { slots } => {
                        let slots = slots.min(settings.memory.slots);
                        for halves in &mut originals.even {
                            put_alike_together(halves, originals.widths.even, slots);
                        }
                        let (by, stands) = ByLattice::new(&originals, &shapes, slots);
                        (By::Lattice(by), stands)
                    }
                    _ => {
                        let (by, stands) = BySearch::new(&originals, &shapes, settings.cell_bytes);
                        (By::Search(by), stands)
                    }
                };
                let mut table_of_shape = vec![0; shapes.len()];
                stands
                    .iter()
                    .flatten()
                    .enumerate()
                    .for_each(|(table, &shape)| table_of_shape[shape] = table);
                let table_of_unit =
                    shape_of_unit.iter().map(|&shape| table_of_shape[shape]).collect();
                (by, stands.iter().map(Vec::len).collect(), table_of_unit)
            }),
        };
        let following =
            |end: &mut usize, size: usize| Some(std::mem::replace(end, *end + size)..*end);
        let stands = sizes.into_iter().scan(0, following).collect();
        Ok(Self { backend, originals, by, stands, table_of_unit })
    }

    #[cfg(test)]
    pub fn method(&self) -> Method {
        match &self.by {
            By::Join(_) => Method::Join,
            By::Search(_) => Method::Search,
            By::Lattice(by) => Method::Lattice { slots: by.slots },
        }
    }

    pub fn tables(&self) -> usize {
        self.stands.last().map_or(0, |last| last.end)
    }

    /// The fewest even halves that it works out as cheaply as a whole tile's, if it can take a part.
    pub fn slots(&self) -> Option<usize> {
        match &self.by {
            By::Join(_) => None,
            By::Search(by) => Some(by.slots.max(SAMPLED_SETS)),
            By::Lattice(by) => Some(by.slots),
        }
    }

    /// The even halves in a chunk of its packed tables.
    pub fn chunk(&self) -> usize {
        match &self.by {
            By::Join(_) | By::Search(_) => LINE,
            By::Lattice(by) => by.slots,
        }
    }

    /// The cells of a packed table of so many even halves.
    pub fn packed_len(&self, evens: usize) -> usize {
        match &self.by {
            By::Join(by) => by.packed_len,
            _ => evens.next_multiple_of(self.chunk()) * self.originals.odd.len(),
        }
    }

    /// Makes a stand's tables over `evens`, which are the originals of one tile. Unless it joins,
    /// they may be just some of them. They are `share` of what `watch` follows. It returns
    /// `None` if a number does not fit the method's cells.
    pub fn fill<'a>(
        &self,
        (stand, tile, evens): (usize, usize, &[u32]),
        room: &'a mut FillingRoom<B>,
        (share, watch): (f64, &Watch),
    ) -> Result<Option<Cells<'a>>> {
        let (backend, originals) = (self.backend, &self.originals);
        let FillingRoom { sieve, searcher, climber, level_states, listed, packed } = room;
        let len = self.stands[stand].len() * self.packed_len(evens.len());
        match &self.by {
            By::Join(by) => {
                let sieve = sieve.get_or_insert_with(|| Sieve::new(backend));
                let packed = by.fill(backend, (stand, tile, evens.len()), (sieve, packed), watch);
                watch.advance(share);
                packed
            }
            By::Search(by) => {
                let searcher = searcher.get_or_insert_with(Searcher::new);
                by.fill(
                    backend,
                    ((stand, originals, evens), len),
                    (searcher, listed, packed),
                    (share, watch),
                )
            }
            By::Lattice(by) => {
                let climber = climber.get_or_insert_with(|| Climber::new(backend, *level_states));
                let packed = packed.cells(len);
                by.fill(
                    backend,
                    (stand, originals, evens),
                    (climber, listed, packed),
                    (share, watch),
                )?;
                Ok(Some(Cells::Words(packed)))
            }
        }
    }
}
