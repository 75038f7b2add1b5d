//! One thread's buffers, and the search from the listed placements to the cells.

use std::ops::Range;

use super::super::list::Words;
use super::cells::{Cells, Fields};
use super::children::{Finished, Names, Onward, Parting};
use super::feed::feed;
use super::frontier::Frontier;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};
use crate::simd::Backend;

/// The searched rows of one table, or of two twins.
pub struct Rows {
    /// The last first. Twins have a last row each, and all the others in common.
    pub backwards: Vec<u32>,
    pub twins: bool,
}

impl Rows {
    pub fn tables(&self) -> usize {
        1 + usize::from(self.twins)
    }
}

/// The sets of columns whose cells are wanted, out of `width` columns.
#[derive(Clone, Copy)]
pub struct ColumnSets<'a> {
    pub width: u32,
    pub wanted: &'a [u32],
}

pub struct Searcher {
    /// By the number of rows left. With twins, frontiers 1 and 2 have the last row of each.
    frontiers: Vec<Frontier>,
    cells: [Cells; 2],
    names: Box<Names>,
    placements: u64,
    twins: bool,
}

impl Searcher {
    pub fn new() -> Self {
        Self {
            frontiers: Vec::new(),
            cells: [Cells::new(), Cells::new()],
            names: Box::new([0; _]),
            placements: 0,
            twins: false,
        }
    }

    /// What it holds after a search of so many rows.
    pub fn bytes(rows: u32) -> usize {
        (0..=rows as usize + 1).map(Frontier::bytes).sum::<usize>() + 2 * Cells::BYTES
    }

    pub fn most_slots(width: u32) -> usize {
        Fields::new(width).slots()
    }

    /// Counts, for each of `slots` and each wanted set of `columns`, the
    /// placements on `rows` that tolerate a listed one of that slot.
    pub fn search<B: Backend>(
        &mut self,
        backend: B,
        rows: &Rows,
        columns: ColumnSets,
        listed: &Words,
        slots: &[Range<usize>],
        watch: &Watch,
    ) -> Result<()> {
        let ColumnSets { width, wanted } = columns;
        let top = rows.backwards.len();
        let tables = rows.tables();
        let fields = Fields::new(width);
        assert!(slots.len() <= fields.slots());
        self.twins = rows.twins;
        self.placements = 0;
        for cells in &mut self.cells[..tables] {
            backend.enter(
                #[inline(always)]
                || wanted.iter().for_each(|&set| cells.of_set(fields, set).fill(0)),
            );
        }
        self.frontiers.extend((self.frontiers.len()..=top).map(Frontier::new));
        for (left, frontier) in self.frontiers.iter_mut().enumerate().take(top + 1).skip(1) {
            frontier.reset(&rows.backwards[if left <= tables { left - 1 } else { 0 }..left]);
        }
        for (slot, Range { mut start, end }) in slots.iter().cloned().enumerate() {
            if top == 0 {
                self.cells[0].of_set(fields, 0)[slot] = (end - start) as u32;
                continue;
            }
            while start < end {
                let frontier = &mut self.frontiers[top];
                let rest = listed.slice(start, end - start);
                start += backend.enter(
                    #[inline(always)]
                    || {
                        let mut top =
                            Onward { frontier: frontier.appending(backend), twins: rows.twins };
                        feed(backend, &rows.backwards, fields, slot, rest, &mut top)
                    },
                );
                if self.frontiers[top].is_full() {
                    self.work_off(backend, top, false, watch)?;
                }
            }
        }
        (1..=top).rev().try_for_each(|left| self.work_off(backend, left, true, watch))?;
        match u32::try_from(self.placements) {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::Check("a table's cell could have passed 32 bits".into())),
        }
    }

    /// The placements on these columns that the last search found for its first or second table, in
    /// the first `SLOTS` slots.
    #[inline(always)]
    pub fn found<const SLOTS: usize>(
        &mut self,
        table: usize,
        width: u32,
        columns: u32,
    ) -> [u32; SLOTS] {
        let cells = self.cells[table].of_set(Fields::new(width), columns);
        *cells.first_chunk().expect("there are no more slots than that")
    }

    /// Passes over a frontier until it has no work, and over those under it whenever they are full.
    fn work_off<B: Backend>(
        &mut self,
        backend: B,
        left: usize,
        draining: bool,
        watch: &Watch,
    ) -> Result<()> {
        let tables = 1 + usize::from(self.twins);
        while self.frontiers[left].has_work(draining) {
            if left <= tables {
                self.finish(backend, left - 1, draining);
                continue;
            }
            watch.check()?;
            self.pass(backend, left, draining);
            for below in if left == tables + 1 { 1 } else { left - 1 }..left {
                if self.frontiers[below].is_full() {
                    self.work_off(backend, below, false, watch)?;
                }
            }
        }
        Ok(())
    }

    fn pass<B: Backend>(&mut self, backend: B, left: usize, draining: bool) {
        let twins = self.twins;
        macro_rules! passes {
            ($($left:literal)+) => {
                match &mut self.frontiers[..=left] {
                    [_, ours, theirs, parents] if twins => backend.enter(
                        #[inline(always)]
                        || {
                            let frontiers = [ours.appending(backend), theirs.appending(backend)];
                            parents.pass::<B, 4>(backend, draining, &mut Parting(frontiers));
                        },
                    ),
                    $([.., below, parents] if left == $left => backend.enter(
                        #[inline(always)]
                        || {
                            let mut onward = Onward { frontier: below.appending(backend), twins };
                            parents.pass::<B, { $left + 1 }>(backend, draining, &mut onward);
                        },
                    ),)+
                    _ => unreachable!("the spread bound leaves a class at most 11 rows"),
                }
            };
        }
        passes!(2 3 4 5 6 7 8 9 10 11 12);
    }

    /// A pass over the last row of a table. Each queen adds one to a cell.
    fn finish<B: Backend>(&mut self, backend: B, table: usize, draining: bool) {
        let frontier = &mut self.frontiers[table + 1];
        let cells = &mut self.cells[table];
        let names = &mut *self.names;
        self.placements += backend.enter(
            #[inline(always)]
            || {
                let mut finished = Finished::new(backend, cells, names);
                frontier.pass::<B, 2>(backend, draining, &mut finished);
                finished.close() as u64
            },
        );
    }
}
