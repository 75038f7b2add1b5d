//! One thread's buffers, and the search from the listed placements to the cells.

use super::cell_counters::{CellCounters, Fields};
use super::children::Names;
use super::feed::{Feed, ListedStates};
use super::frontier::Frontier;
use super::kernels::Kernels;
use super::twins::SearchedRows;
use super::window::Window;
use crate::engine::tables::batch::Batch;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};

pub struct Searcher {
    /// The most placements in one search, so that no cell can overflow. Tests lower it.
    pub most_placements: u64,
    /// By the number of rows left. With twins, frontiers 1 and 2 have the last row of each.
    frontiers: Vec<Frontier>,
    cells: [CellCounters; 2],
    names: Box<Names>,
    placements: u64,
    twins: bool,
}

impl Searcher {
    pub fn new() -> Self {
        Self {
            most_placements: u32::MAX.into(),
            frontiers: Vec::new(),
            cells: [CellCounters::new(), CellCounters::new()],
            names: Box::new([0; _]),
            placements: 0,
            twins: false,
        }
    }

    /// What it holds after a search of so many rows.
    pub fn bytes(rows: u32) -> usize {
        (0..=rows as usize + 1).map(Frontier::bytes).sum::<usize>() + 2 * CellCounters::BYTES
    }

    pub fn most_slots(width: u32) -> usize {
        Fields::new(width).slots()
    }

    /// Counts, for each slot and each wanted set of the `window`, the placements on `rows` that tolerate a
    /// listed one of that slot.
    pub fn search(
        &mut self,
        kernels: &dyn Kernels,
        rows: &SearchedRows,
        window: &Window,
        listed: &ListedStates,
        watch: &Watch,
    ) -> Result<()> {
        let top = rows.backwards.len();
        let tables = rows.tables.len();
        let fields = Fields::new(window.width);
        assert!(listed.lengths.len() <= fields.slots());
        self.twins = tables == 2;
        self.placements = 0;
        for cells in &mut self.cells[..tables] {
            window.wanted.iter().for_each(|&(set, _)| cells.of_set(fields, set).fill(0));
        }
        self.frontiers.extend((self.frontiers.len()..=top).map(Frontier::new));
        for (left, frontier) in self.frontiers.iter_mut().enumerate().take(top + 1).skip(1) {
            frontier.reset(&rows.backwards[if left <= tables { left - 1 } else { 0 }..left]);
        }
        if top == 0 {
            let cells = self.cells[0].of_set(fields, 0).iter_mut();
            cells.zip(&listed.lengths).for_each(|(cell, &length)| *cell = length as u32);
            return Ok(());
        }
        let mut feed = Feed::new(listed, &rows.backwards, window.first, fields);
        while !feed.is_done() {
            kernels.feed(&mut feed, &mut self.frontiers[top], self.twins);
            if self.frontiers[top].is_full() {
                self.work_off(kernels, top, false, watch)?;
            }
        }
        (1..=top).rev().try_for_each(|left| self.work_off(kernels, left, true, watch))?;
        if self.placements > self.most_placements {
            return Err(Error::Check("a table's cell could be too large for its counter".into()));
        }
        Ok(())
    }

    /// Copies what the last search found to a batch for each of its tables.
    pub fn write(&mut self, kernels: &dyn Kernels, window: &Window, batches: &mut [Batch]) {
        for (cells, batch) in self.cells.iter_mut().zip(batches) {
            kernels.write(cells, window, batch);
        }
    }

    /// Passes over a frontier until it has no work, and over those under it whenever they are full.
    fn work_off(
        &mut self,
        kernels: &dyn Kernels,
        left: usize,
        draining: bool,
        watch: &Watch,
    ) -> Result<()> {
        let tables = 1 + usize::from(self.twins);
        while self.frontiers[left].has_work(draining) {
            if left <= tables {
                let cells = &mut self.cells[left - 1];
                self.placements +=
                    kernels.finish(&mut self.frontiers[left], cells, &mut self.names, draining)
                        as u64;
                continue;
            }
            watch.check()?;
            kernels.pass(&mut self.frontiers[..=left], self.twins, draining);
            for below in if left == tables + 1 { 1 } else { left - 1 }..left {
                if self.frontiers[below].is_full() {
                    self.work_off(kernels, below, false, watch)?;
                }
            }
        }
        Ok(())
    }
}
