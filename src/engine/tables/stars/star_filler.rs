//! One thread's buffers, and the way from the starting states through the levels to the cells.

use super::aligned::Aligned;
use super::cores::{Core, Piece};
use super::counters::Counters;
use super::endings::Endings;
use super::gathered::Gathered;
use super::geometry::{MAX_LINES, State};
use super::kernels::{Kernels, LastSet};
use super::lattice::{Lattice, Parent};
use super::level::{Level, Portion};
use super::planes::ShortSources;
use crate::engine::cancel::Cancel;
use crate::engine::tables::batch::{Batch, SlotContent, Take};
use crate::error::{Error, Result};

pub struct StarFiller {
    /// The bytes that all the levels may hold together.
    level_bytes: usize,
    /// The most that a cell may reach. Tests lower it.
    pub largest_cell: u32,
    /// By how many levels follow each, not counting the last, which is never stored whole. The later a level, the
    /// larger it is. So each may hold half as much as the next.
    levels: Vec<Level>,
    /// The rows of the levels that are whole, which the next core may share.
    shared_rows: Vec<u32>,
    gathered: Gathered,
    /// For the last level, since planes need it clean.
    last_gathered: Gathered,
    planes: Aligned,
    endings: Endings,
    counters: Counters,
    /// Whether the counters have anything in them.
    is_counting: bool,
    batch: Batch,
    /// For a core that goes in portions, what the portions before found: by table, then slot, then cell.
    earlier: Vec<u32>,
}

/// Whether a portion of a level could be taken further.
#[derive(PartialEq, Eq)]
enum Made {
    Whole,
    /// Nothing of it is counted, and its halves must be tried.
    TooLarge,
}

/// One core, and all that filling it needs.
#[derive(Clone, Copy)]
struct CoreJob<'a> {
    kernels: &'a dyn Kernels,
    cores: Piece<'a>,
    core: &'a Core,
    lattice: &'a Lattice,
    slots: usize,
    cancel: &'a Cancel,
}

impl StarFiller {
    pub fn new(level_bytes: usize) -> Self {
        Self {
            level_bytes,
            largest_cell: u32::MAX,
            levels: Vec::new(),
            shared_rows: Vec::new(),
            gathered: Gathered::default(),
            last_gathered: Gathered::default(),
            planes: Aligned::default(),
            endings: Endings::default(),
            counters: Counters::default(),
            is_counting: false,
            batch: Batch::default(),
            earlier: Vec::new(),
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
        self.levels.resize_with(self.levels.len().max(lattice.steps.len()).max(1), Level::default);
        self.levels[lattice.steps.len().saturating_sub(1)].start(lists, kernels.lanes());
        self.shared_rows.clear();
        for core in cores.cores {
            let job = CoreJob { kernels, cores, core, lattice, slots: lists.len(), cancel };
            self.discard_counts();
            self.counters.prepare(lattice.cells(), core.endings.len(), kernels.lanes());
            self.endings.prepare(core, lattice, kernels.lanes());
            self.earlier.clear();
            let shared =
                self.shared_rows.iter().zip(&core.rows).take_while(|(a, b)| a == b).count();
            self.shared_rows.truncate(shared);
            self.count_from(job, shared, Portion::WHOLE)?;
            self.take_tables(job, &mut |_, batch| take(batch))?;
        }
        Ok(())
    }

    /// Counts a portion of the level with so many `rows`, or its halves if it is too large.
    fn count_from(&mut self, job: CoreJob, rows: usize, portion: Portion) -> Result<()> {
        if rows + 1 >= job.core.rows.len() {
            if self.finish(job, portion)? == Made::Whole {
                return Ok(());
            }
        } else if self.make_level(job, rows, portion)? == Made::Whole {
            // Only a level that was made from whole levels can serve the next core.
            if portion == Portion::WHOLE && self.shared_rows.len() == rows {
                self.shared_rows.push(job.core.rows[rows]);
            }
            return self.count_from(job, rows + 1, Portion::WHOLE);
        }
        portion.halves().into_iter().try_for_each(|half| self.count_from(job, rows, half))
    }

    /// Makes the level after that with so many `rows`. That may outgrow its room.
    fn make_level(&mut self, job: CoreJob, rows: usize, portion: Portion) -> Result<Made> {
        let CoreJob { kernels, lattice, slots, .. } = job;
        let following = lattice.steps.len() - rows - 2;
        let most_pairs = (self.level_bytes >> (following + 1)) / (8 * kernels.lanes());
        let [next, level, ..] = &mut self.levels[following..] else {
            unreachable!("there is a level for each row but the last")
        };
        let step = &lattice.steps[rows];
        let most = step.parents_of_each * level.most_pairs_in_a_bucket() * kernels.lanes();
        self.gathered.prepare(slots, most, 0);
        next.clear(slots);
        let queens = job.queens(rows);
        for parents in step.sets() {
            job.cancel.check()?;
            kernels.gather(level, portion, parents, &queens, &mut self.gathered);
            kernels.add_set(&self.gathered, next);
            if next.pairs() > most_pairs && level.can_halve(portion) {
                return Ok(Made::TooLarge);
            }
        }
        Ok(Made::Whole)
    }

    /// Makes each set of the last level, and adds its endings to the counters. The portion is too large
    /// if a counter could overflow.
    fn finish(&mut self, job: CoreJob, portion: Portion) -> Result<Made> {
        let CoreJob { kernels, core, lattice, slots, cancel, .. } = job;
        self.set_counts_aside(job)?;
        let rows = core.rows.len().saturating_sub(1);
        let level = &self.levels[0];
        let step = lattice.steps.last();
        let parents_of_each = step.map_or(1, |step| step.parents_of_each);
        let most = parents_of_each * level.most_pairs_in_a_bucket() * kernels.lanes();
        let in_a_short = kernels.states_in_a_short();
        self.last_gathered.prepare(slots, most, kernels.most_slots() * in_a_short);
        let sources = ShortSources::new(&self.last_gathered, kernels.most_slots(), in_a_short);
        // Each state of a short adds at most two to a counter, in each of the cell's completions.
        let most_planes =
            usize::from(u16::MAX) / (2 * in_a_short * lattice.completions_of_a_cell());

        // A core with no rows has one set, whose states are the starting ones.
        let start = step.is_none().then_some(&[Parent { place: 0, column: 0 }][..]);
        let queens = job.queens(rows);
        self.is_counting = true;
        for (place, parents) in
            step.into_iter().flat_map(|step| step.sets()).chain(start).enumerate()
        {
            cancel.check()?;
            let states = kernels.gather(level, portion, parents, &queens, &mut self.last_gathered);
            let planes = states.div_ceil(sources.step);
            if planes > most_planes {
                let can_halve = level.can_halve(portion);
                self.last_gathered.words(0).fill(0);
                self.discard_counts();
                return if can_halve { Ok(Made::TooLarge) } else { Err(Error::cell_too_large()) };
            }
            let set = LastSet { place, lattice, endings: &self.endings, sources: &sources, planes };
            kernels.finish(&mut self.last_gathered, &set, &mut self.planes, &mut self.counters);
        }
        Ok(Made::Whole)
    }

    fn discard_counts(&mut self) {
        if std::mem::take(&mut self.is_counting) {
            self.counters.clear();
        }
    }

    /// Empties the counters of an earlier portion into `earlier`.
    fn set_counts_aside(&mut self, job: CoreJob) -> Result<()> {
        if !self.is_counting {
            return Ok(());
        }
        let cells = job.lattice.cells();
        let mut all = vec![0; job.core.endings.len() * job.slots * cells];
        self.take_tables(job, &mut |first, batch| {
            for (slot, room) in
                all[first * cells..].chunks_mut(cells).take(batch.slots()).enumerate()
            {
                room.iter_mut().zip(batch.of_slot(slot)).for_each(|(to, cell)| *to = cell);
            }
        })?;
        self.earlier = all;
        Ok(())
    }

    /// Empties the counters. It gives `take` each batch with what earlier portions found, and the number of its
    /// first slot among those of all the core's batches.
    fn take_tables(&mut self, job: CoreJob, take: &mut dyn FnMut(usize, &Batch)) -> Result<()> {
        let cells = job.lattice.cells();
        let together = Batch::most_tables(job.slots);
        for (table, endings) in (0..).step_by(together).zip(job.core.endings.chunks(together)) {
            for lists in Batch::list_ranges(job.slots) {
                let first = table * job.slots + lists.start;
                self.batch.start(endings.iter().map(|ending| ending.table), lists, cells);
                job.kernels.take(&mut self.counters, table, job.slots, &mut self.batch);
                if !self.earlier.is_empty() {
                    let mut fits = true;
                    self.batch.change(|SlotContent { slot, .. }, place, cell| {
                        let (sum, wrapped) =
                            cell.overflowing_add(self.earlier[(first + slot) * cells + place]);
                        fits &= !wrapped && sum <= self.largest_cell;
                        sum
                    });
                    fits.then_some(()).ok_or_else(Error::cell_too_large)?;
                }
                take(first, &self.batch);
            }
        }
        self.is_counting = false;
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

impl CoreJob<'_> {
    /// For each column, the diagonals of the queen in the core's row at this place, if it has one.
    fn queens(&self, place: usize) -> [State; MAX_LINES] {
        let Some(&row) = self.core.rows.get(place) else {
            return [[0; 2]; MAX_LINES];
        };
        self.cores.squares[row as usize].map(|square| square.map(|diagonal| 1 << diagonal))
    }
}
