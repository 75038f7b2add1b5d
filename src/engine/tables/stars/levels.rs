//! Gives a core's rows their queens, a level at a time.
//!
//! A large board's levels are many times a core's share of the caches, so they are made in *bands*. The highest few
//! columns are *far*, and the sets of a band agree in those. A set's parents lie in its own band, except for
//! those that lack a far column. While such a parent is still in the cache, the few of its states that have room for
//! a queen there get it, and join that column's *queue*. Bands go in increasing order, so sets need their far
//! parents in the order that those came.
//!
//! ```text
//!   the band without c    {a} -----> {a, b}
//!                            \             \             through the queues of the far column c
//!   the band with c          {a, c} -----> {a, b, c}
//! ```
//!
//! More far columns take longer, since a queue gives its states in short stretches.

use std::ops::Range;

use super::buckets::Queue;
use super::forecast::Forecast;
use super::gathered::Gathered;
use super::geometry::{MAX_LINES, Queens, State};
use super::kernels::Kernels;
use super::last_rows::LastRows;
use super::lattice::{Lattice, Parent};
use super::level::Level;
use super::parents::Parents;
use crate::engine::bits::members;
use crate::engine::cancel::Cancel;
use crate::error::Result;

/// About the most that one level of a band should take. Two of them and the counters then fit 4 MiB.
const BAND_BYTES: usize = 3 << 19;

/// With fewer states than this in a bucket, queues add up to 5% to the time. Such levels are cut only to fit the memory.
const QUEUED_BUCKET: usize = 160;

/// Looking for a stop at every set would cost a small board 1%.
const SETS_BETWEEN_CHECKS: usize = 16;

#[derive(PartialEq, Eq)]
pub enum Made {
    All,
    /// The levels outgrew their room, and were freed. What was counted must be dropped.
    TooLarge,
}

/// One core, and all that its levels need.
pub struct CoreJob<'a> {
    pub kernels: &'a dyn Kernels,
    pub lattice: &'a Lattice,
    pub slots: usize,
    pub forecast: Forecast,
    /// For each of the core's rows.
    pub queens: &'a [Queens],
    /// How many of them it shares with the core before.
    pub shared: usize,
    /// Bit k says that a later core starts from level k.
    pub to_keep: u32,
    pub cancel: &'a Cancel,
}

/// A level, and how far it has come.
#[derive(Default)]
struct GrowingLevel {
    /// The sets of the current band, and if it `is_kept` those of the bands before.
    level: Level,
    is_kept: bool,
    /// The places in the lattice of the first set that the level has, and of the next that it gets.
    first: usize,
    next: usize,
    /// For each far column, what earlier bands left for the next level.
    queues: [Queue; MAX_LINES],
}

#[derive(Default)]
pub struct Levels {
    /// The bytes that all levels and queues may hold together.
    room: usize,
    levels: Vec<GrowingLevel>,
    scratch: Gathered,
    /// The far columns. A band is named by those that its sets have.
    far: u32,
    /// Of the last core that had any.
    highest_far: usize,
}

impl Levels {
    pub fn new(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    /// Starts from other lists, for cores with so many `rows`. Levels for as many rows use their memory again.
    pub fn reset(&mut self, lists: &[&[State]], rows: usize, lanes: usize) {
        if self.levels.len() != rows + 1 {
            self.levels.clear();
            self.levels.resize_with(rows + 1, GrowingLevel::default);
        }
        let GrowingLevel { level, is_kept, .. } = &mut self.levels[0];
        level.clear(lists.len());
        lists.iter().enumerate().for_each(|(slot, list)| level.add_list(slot, list, lanes));
        *is_kept = true;
        self.scratch.prepare(lists.len(), 0);
    }

    /// Whether the levels are likely to outgrow their room, and fewer states would take less.
    pub fn would_outgrow(&self, job: &CoreJob) -> bool {
        job.forecast.bytes > self.room && job.forecast.in_a_bucket > job.kernels.lanes()
    }

    /// Whether they have, and fewer states would take less.
    fn have_outgrown(&self, job: &CoreJob) -> bool {
        let is_long =
            |growing: &GrowingLevel| growing.level.buckets().longest() > job.kernels.lanes();
        self.levels.iter().map(|growing| growing.bytes(u32::MAX)).sum::<usize>() > self.room
            && self.levels.iter().any(is_long)
    }

    /// Gives each set of the last level to the last rows.
    pub fn make(&mut self, job: &CoreJob, to: &mut LastRows) -> Result<Made> {
        let CoreJob { kernels, lattice, shared, .. } = *job;
        self.start(job);
        let rows = job.queens.len();
        if rows == 0 {
            let only_set = [Parent { place: 0, column: 0 }];
            kernels.gather(
                &self.levels[0].parents(&only_set, &[], &[[0; 2]; MAX_LINES]),
                &mut to.gathered,
            );
            return kernels.finish(to, lattice, 0).map(|()| Made::All);
        }
        while let Some(band) = self.next_band(job, shared..rows + 1) {
            for size in shared..rows {
                if self.make_band(job, size, band)? == Made::TooLarge {
                    self.levels.clear();
                    return Ok(Made::TooLarge);
                }
            }
            for place in self.take_band(job, rows, band) {
                self.levels[rows - 1].with_parents(job, rows, place, band, |parents| {
                    kernels.gather(parents, &mut to.gathered)
                })?;
                kernels.finish(to, lattice, place)?;
            }
        }
        Ok(Made::All)
    }

    /// The higher a column, the longer its queues. So their memory goes by the distance from the highest, which varies.
    fn use_far_columns(&mut self, far: u32) {
        let highest = far.checked_ilog2().map_or(self.highest_far, |column| column as usize);
        let turn = (MAX_LINES + highest - self.highest_far) % MAX_LINES;
        self.levels.iter_mut().for_each(|growing| growing.queues.rotate_right(turn));
        (self.far, self.highest_far) = (far, highest);
    }

    /// Chooses the far columns, and empties all but the shared levels.
    fn start(&mut self, job: &CoreJob) {
        assert!(self.levels[job.shared].is_kept);
        let in_a_bucket = job.forecast.in_a_bucket.max(1);
        let bytes = if in_a_bucket < QUEUED_BUCKET { usize::MAX } else { BAND_BYTES };
        // About half of the levels are large.
        let bytes = bytes.min(self.room / (job.queens.len() / 2 + 1));
        let sets = bytes / (size_of::<State>() * job.slots * in_a_bucket);
        self.use_far_columns(job.lattice.far_columns(sets));
        for (size, growing) in self.levels.iter_mut().enumerate() {
            (growing.first, growing.next) = (0, 0);
            members(job.lattice.with_signs(self.far))
                .for_each(|column| growing.queues[column as usize].clear());
            if size > job.shared {
                growing.level.clear(job.slots);
                growing.is_kept = job.to_keep >> size & 1 == 1;
            }
        }
    }

    /// The first band that has a set left, of any of these `sizes`.
    fn next_band(&self, job: &CoreJob, sizes: Range<usize>) -> Option<u32> {
        sizes
            .filter_map(|size| job.lattice.sets(size).get(self.levels[size].next))
            .map(|set| set & self.far)
            .min()
    }

    /// The places of the current band's sets of a `size`.
    fn take_band(&mut self, job: &CoreJob, size: usize, band: u32) -> Range<usize> {
        let start = self.levels[size].next;
        let end =
            start + job.lattice.sets(size)[start..].partition_point(|set| set & self.far == band);
        self.levels[size].next = end;
        start..end
    }

    /// Makes a band's sets of a `size`, unless the level is shared, and fills the queues from them.
    fn make_band(&mut self, job: &CoreJob, size: usize, band: u32) -> Result<Made> {
        let (growing, is_new) = (&mut self.levels[size], size > job.shared);
        if is_new && !growing.is_kept {
            growing.level.clear(job.slots);
            growing.first = growing.next;
        }
        let later = job.lattice.with_signs(self.far & !band);
        let mut bytes = growing.bytes(later);
        for place in self.take_band(job, size, band) {
            if is_new {
                self.add_set(job, size, place, band)?;
            }
            let growing = &mut self.levels[size];
            if later != 0 {
                let GrowingLevel { level, first, queues, .. } = growing;
                let columns = job.lattice.open_columns(size, place) & later;
                job.kernels.fill_queues(level, place - *first, columns, &job.queens[size], queues);
            }
            if growing.bytes(later) > bytes {
                bytes = growing.bytes(later);
                if self.have_outgrown(job) {
                    return Ok(Made::TooLarge);
                }
            }
        }
        Ok(Made::All)
    }

    #[inline(always)]
    fn add_set(&mut self, job: &CoreJob, size: usize, place: usize, band: u32) -> Result<()> {
        let [before, GrowingLevel { level, .. }, ..] = &mut self.levels[size - 1..] else {
            unreachable!("there is a level for each size")
        };
        before.with_parents(job, size, place, band, |parents| {
            job.kernels.add_set(parents, &mut self.scratch, level);
        })
    }
}

impl GrowingLevel {
    /// Those of its level, and of the queues of some `columns`.
    #[inline(always)]
    fn bytes(&self, columns: u32) -> usize {
        let queues = members(columns).map(|column| self.queues[column as usize].buckets.bytes());
        self.level.buckets().bytes() + queues.sum::<usize>()
    }

    fn parents<'a>(
        &'a self,
        near: &'a [Parent],
        far: &'a [Parent],
        queens: &'a Queens,
    ) -> Parents<'a> {
        Parents { near, level: &self.level, first: self.first, far, queues: &self.queues, queens }
    }

    /// Lets `gather` read the parents of a set of the next level, which has so many columns and lies in a `band`.
    #[inline(always)]
    fn with_parents(
        &mut self,
        job: &CoreJob,
        size: usize,
        place: usize,
        band: u32,
        gather: impl FnOnce(&Parents),
    ) -> Result<()> {
        if place.is_multiple_of(SETS_BETWEEN_CHECKS) {
            job.cancel.check()?;
        }
        let parents = job.lattice.parents(size, place);
        let (near, far) =
            parents.split_at(parents.len() - job.lattice.with_signs(band).count_ones() as usize);
        gather(&self.parents(near, far, &job.queens[size - 1]));
        far.iter().for_each(|parent| self.queues[parent.column as usize].pop(job.slots));
        Ok(())
    }
}
