//! One thread's buffers, and the way from the starting states through the levels to the cells.

use super::cores::{Core, Piece, sharing};
use super::forecast::Forecast;
use super::geometry::{Queens, Squares, State};
use super::kernels::Kernels;
use super::last_rows::LastRows;
use super::lattice::Lattice;
use super::layout::Layout;
use super::levels::{CoreJob, Levels, Made};
use super::portion::Portion;
use crate::engine::cancel::Cancel;
use crate::engine::tables::batch::{Batch, SLOTS, Take};
use crate::error::Result;

/// A queen that takes every diagonal. It fits only the empty board, and then leaves it no square.
const NO_QUEEN: State = [u32::MAX; 2];

pub struct StarFiller {
    /// The most that a cell with carries may reach. Tests lower it.
    pub largest_cell: u32,
    levels: Levels,
    last_rows: LastRows,
    batch: Batch,
    /// The batches that are added up from several portions, and the bytes that they may take.
    sums: Vec<Batch>,
    room_for_sums: usize,
}

/// What all the portions of a job have in common.
struct Setting<'a> {
    kernels: &'a dyn Kernels,
    squares: &'a Squares,
    lattice: &'a Lattice,
    cancel: &'a Cancel,
}

impl StarFiller {
    /// Its levels and the sums of their portions hold about so many bytes at most.
    pub fn new(level_bytes: usize) -> Self {
        let room_for_sums = level_bytes / 8;
        Self {
            largest_cell: u32::MAX,
            levels: Levels::new(level_bytes - room_for_sums),
            last_rows: LastRows::default(),
            batch: Batch::default(),
            sums: Vec::new(),
            room_for_sums,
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
        // A job that was stopped may have left some.
        self.sums.clear();
        let setting = &Setting { kernels, squares: cores.squares, lattice, cancel };
        self.fill_portion(setting, cores.cores, &Portion::whole(lists, lattice.columns()), take)
    }

    /// If the levels of a core are too large, it takes the portion in halves. So do the next cores, as far as there is
    /// room for their sums. Halves of several lists need none.
    fn fill_portion(
        &mut self,
        setting: &Setting,
        mut cores: &[Core],
        portion: &Portion,
        take: Take,
    ) -> Result<()> {
        loop {
            cores = &cores[self.fill_while_they_fit(setting, cores, portion, take)?..];
            if cores.is_empty() {
                return Ok(());
            }
            let mut bytes = 0;
            let has_room = |core: &&Core| {
                bytes += core.endings.len().div_ceil(SLOTS) * Batch::bytes(setting.lattice.cells());
                bytes <= self.room_for_sums || portion.lists.len() > 1
            };
            let (some, rest) = cores.split_at(cores.iter().take_while(has_room).count().max(1));
            for half in portion.halves() {
                self.fill_portion(setting, some, &half, take)?;
            }
            if portion.has_whole_cells {
                self.sums.drain(..).for_each(|sum| take(&sum));
            }
            cores = rest;
        }
    }

    /// It returns how many cores it has finished.
    fn fill_while_they_fit(
        &mut self,
        &Setting { kernels, squares, lattice, cancel }: &Setting,
        cores: &[Core],
        portion: &Portion,
        take: Take,
    ) -> Result<usize> {
        let slots = portion.lists.len();
        self.levels.reset(&portion.lists, lattice.size() - 2, kernels.lanes());
        for (place, (core, (shared, to_keep))) in cores.iter().zip(sharing(cores)).enumerate() {
            let queens = |(&row, columns): (&u32, u32)| queens(squares, row, columns);
            let queens = &Vec::from_iter(core.rows.iter().zip(portion.columns).map(queens));
            let forecast = Forecast::new(lattice, &portion.lists, queens);
            let job =
                &CoreJob { kernels, lattice, slots, forecast, queens, shared, to_keep, cancel };
            if self.levels.would_outgrow(job) {
                return Ok(place);
            }
            let layout = Layout::new(kernels, lattice, slots, core.endings.len());
            self.last_rows.prepare(kernels, core, lattice, layout);
            if self.levels.make(job, &mut self.last_rows)? == Made::TooLarge {
                return Ok(place);
            }
            self.take_tables(core, job, portion, take)?;
        }
        Ok(cores.len())
    }

    /// Empties the counters into batches.
    fn take_tables(
        &mut self,
        core: &Core,
        job: &CoreJob,
        portion: &Portion,
        take: Take,
    ) -> Result<()> {
        let Self { largest_cell, last_rows: LastRows { counters, .. }, batch, sums, .. } = self;
        let together = Batch::most_tables(job.slots);
        for (table, endings) in (0..).step_by(together).zip(core.endings.chunks(together)) {
            for lists in Batch::list_ranges(job.slots) {
                batch.start(endings.iter().map(|ending| ending.table), lists, job.lattice.cells());
                job.kernels.take(counters, table, batch);
                counters.add_carries(table, *largest_cell, batch)?;
                batch.renumber_lists(portion.first_list);
                if portion.has_whole_cells {
                    take(batch);
                } else if let Some(sum) = sums.iter_mut().find(|sum| sum.tables() == batch.tables())
                {
                    sum.add(batch, *largest_cell)?;
                } else {
                    sums.push(batch.clone());
                }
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

/// Those of a `row`, which may take only some `columns`.
fn queens(squares: &Squares, row: u32, columns: u32) -> Queens {
    std::array::from_fn(|column| match columns >> column & 1 {
        0 => NO_QUEEN,
        _ => squares[row as usize][column].map(|diagonal| 1 << diagonal),
    })
}
