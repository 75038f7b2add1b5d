//! One thread's buffers, and the way from the starting states through the levels to the cells.

use super::cores::{Core, Piece};
use super::geometry::{Queens, State};
use super::kernels::Kernels;
use super::last_rows::LastRows;
use super::lattice::Lattice;
use super::layout::Layout;
use super::levels::{CoreJob, Levels, Made};
use crate::engine::cancel::Cancel;
use crate::engine::tables::batch::{Batch, Take};
use crate::error::Result;

pub struct StarFiller {
    /// The most that a cell with carries may reach. Tests lower it.
    pub largest_cell: u32,
    levels: Levels,
    last_rows: LastRows,
    batch: Batch,
}

impl StarFiller {
    /// All its levels together hold at most so many bytes.
    pub fn new(level_bytes: usize) -> Self {
        Self {
            largest_cell: u32::MAX,
            levels: Levels::new(level_bytes),
            last_rows: LastRows::default(),
            batch: Batch::default(),
        }
    }

    /// Counts, for each list of starting states, each table and each wanted set, the ways to add a queen
    /// in each of those rows to a state of that list. There are at most as many lists as slots.
    pub fn fill(
        &mut self,
        kernels: &dyn Kernels,
        cores: Piece,
        lattice: &Lattice,
        lists: &[Vec<State>],
        cancel: &Cancel,
        take: Take,
    ) -> Result<()> {
        if lattice.size() < 2 {
            self.fill_without_endings(cores, lattice, lists, take);
            return Ok(());
        }
        self.levels.reset(lattice.size() - 2);
        for (core, (shared, to_keep)) in cores.cores.iter().zip(cores.sharing()) {
            let queens = &Vec::from_iter(core.rows.iter().map(|&row| queens(cores, row)));
            let job = &CoreJob { kernels, lattice, lists, queens, shared, to_keep, cancel };
            let layout = Layout::new(kernels, lists.len(), core.endings.len());
            loop {
                self.last_rows.prepare(core, lattice, layout, self.levels.is_whole());
                if self.levels.make(job, &mut self.last_rows)? == Made::All {
                    break;
                }
            }
            self.take_tables(core, job, take)?;
        }
        Ok(())
    }

    /// Empties the counters into batches.
    fn take_tables(&mut self, core: &Core, job: &CoreJob, take: Take) -> Result<()> {
        let counters = &mut self.last_rows.counters;
        let together = Batch::most_tables(job.lists.len());
        for (table, endings) in (0..).step_by(together).zip(core.endings.chunks(together)) {
            for lists in Batch::list_ranges(job.lists.len()) {
                self.batch.start(
                    endings.iter().map(|ending| ending.table),
                    lists,
                    job.lattice.cells(),
                );
                job.kernels.take(counters, table, &mut self.batch);
                counters.add_carries(table, self.largest_cell, &mut self.batch)?;
                take(&self.batch);
            }
        }
        counters.finish();
        Ok(())
    }

    /// For tables with one row or none.
    fn fill_without_endings(
        &mut self,
        cores: Piece,
        lattice: &Lattice,
        lists: &[Vec<State>],
        take: Take,
    ) {
        for (table, &rows) in (cores.first..).zip(cores.short_tables) {
            let cell = |columns: u32, list: &[State]| {
                if rows == 0 {
                    return list.len();
                }
                let squares = &cores.squares[rows.ilog2() as usize][columns.ilog2() as usize..];
                let fitting = |&[a, b]: &[u8; 2]| {
                    list.iter().filter(|state| state[0] >> a & state[1] >> b & 1 == 1).count()
                };
                squares.iter().step_by(16).take(lattice.signs).map(fitting).sum()
            };
            for some in Batch::list_ranges(lists.len()) {
                self.batch.start([table], some, lattice.cells());
                self.batch
                    .change(|at, place, _| cell(lattice.wanted[place], &lists[at.list]) as u32);
                take(&self.batch);
            }
        }
    }
}

fn queens(cores: Piece, row: u32) -> Queens {
    cores.squares[row as usize].map(|square| square.map(|diagonal| 1 << diagonal))
}
