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
//! Making every column far takes up to a third longer, since a queue gives its states in short stretches.

use std::ops::Range;

use super::gathered::Gathered;
use super::geometry::{MAX_LINES, Queens, State};
use super::kernels::Kernels;
use super::last_rows::LastRows;
use super::lattice::{Lattice, Parent};
use super::level::{Level, Queue};
use super::parents::Parents;
use super::portion::Portion;
use crate::engine::bits::members;
use crate::engine::cancel::Cancel;
use crate::error::Result;

/// About the most that one level of a band should take. Two of them and the counters then fit 4 MiB.
const BAND_BYTES: usize = 3 << 19;

/// With fewer states than this in a bucket, queues add a tenth to the time. Such levels are cut only to fit the memory.
const QUEUED_BUCKET: usize = 160;

/// Beyond this, the queues would grow by about as much as the bands shrink.
const MOST_BAND_HALVINGS: u32 = 3;

#[derive(PartialEq, Eq)]
pub enum Made {
    All,
    /// The levels outgrew their room. What was counted must be dropped, and the next try will need less.
    TooLarge,
}

/// One core, and all that its levels need.
pub struct CoreJob<'a> {
    pub kernels: &'a dyn Kernels,
    pub lattice: &'a Lattice,
    pub lists: &'a [Vec<State>],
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
    portion: Portion,
}

#[derive(Default)]
pub struct Levels {
    /// The bytes that all levels and queues may hold together.
    room: usize,
    levels: Vec<GrowingLevel>,
    scratch: Gathered,
    /// To fit that room, only the levels before this one are kept, and bands have been halved so often.
    first_unkept: usize,
    band_halvings: u32,
    /// The far columns, and the current band's share of them.
    far: u32,
    band: u32,
    /// The states that the last core made, with their padding, and the buckets that they were in.
    made: [usize; 2],
}

impl Levels {
    pub fn new(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    /// Forgets the levels of other lists. Their memory is used again, unless it is much or had other `rows`.
    pub fn reset(&mut self, rows: usize) {
        if self.levels.len() != rows + 1 || self.holds_over(self.room / 4 * 3) {
            self.levels.clear();
            self.levels.resize_with(rows + 1, GrowingLevel::default);
        }
        self.levels
            .iter_mut()
            .for_each(|growing| (growing.is_kept, growing.portion) = (false, Portion::WHOLE));
        (self.first_unkept, self.band_halvings) = (rows, 0);
    }

    /// The bytes of the kept levels, of the other levels and of the queues.
    fn held(&self) -> [usize; 3] {
        let mut held = [0; 3];
        for growing in &self.levels {
            held[usize::from(!growing.is_kept)] += growing.level.bytes();
            held[2] += growing.queues.iter().map(|queue| queue.level.bytes()).sum::<usize>();
        }
        held
    }

    fn holds_over(&self, bytes: usize) -> bool {
        self.held().iter().sum::<usize>() > bytes
    }

    /// Whether each set of the last level is made only once.
    pub fn is_whole(&self) -> bool {
        self.levels.iter().all(|growing| growing.portion == Portion::WHOLE)
    }

    /// Gives each set of the last level to the last rows, once for each portion.
    pub fn make(&mut self, job: &CoreJob, to: &mut LastRows) -> Result<Made> {
        // One core's buckets are about as long as another's. Only the speed depends on that.
        let [states, buckets] = self.made;
        let in_a_bucket =
            states.checked_div(buckets).unwrap_or_else(|| job.lists[0].len().div_ceil(8));
        let bytes = if in_a_bucket < QUEUED_BUCKET { usize::MAX } else { BAND_BYTES };
        // About half of the levels are large.
        let bytes = bytes.min(self.room / (job.queens.len() / 2 + 1)) >> self.band_halvings;
        let sets = bytes / (size_of::<State>() * job.lists.len() * in_a_bucket.max(1));
        (self.far, self.made) = (job.lattice.far_columns(sets), [0; 2]);
        loop {
            if self.make_portion(job, to)? == Made::TooLarge {
                return Ok(Made::TooLarge);
            }
            if !self.levels.iter_mut().any(|growing| growing.portion.advance()) {
                return Ok(Made::All);
            }
        }
    }

    fn make_portion(&mut self, job: &CoreJob, to: &mut LastRows) -> Result<Made> {
        let CoreJob { kernels, lattice, .. } = *job;
        let (start, rows) = (self.start(job), job.queens.len());
        if rows == 0 {
            let only_set = [Parent { place: 0, column: 0 }];
            kernels.gather(
                &self.levels[0].parents(&only_set, &[], &[[0; 2]; MAX_LINES]),
                &mut to.gathered,
            );
            return kernels.finish(to, lattice, 0).map(|()| Made::All);
        }
        while let Some(band) = self.next_band(job, start..rows + 1) {
            self.band = band;
            for size in start..rows {
                let growing = &mut self.levels[size];
                if size > start && !growing.is_kept {
                    growing.level.clear(job.lists.len());
                    growing.first = growing.next;
                }
                for place in self.take_band(job, size) {
                    let has_grown = size > start && self.add_set(job, size, place)?;
                    if (self.fill_queues(job, size, place) || has_grown)
                        && self.holds_over(self.room)
                        && self.need_less(job)
                    {
                        return Ok(Made::TooLarge);
                    }
                }
            }
            for place in self.take_band(job, rows) {
                self.levels[rows - 1].with_parents(job, rows, place, band, |parents| {
                    kernels.gather(parents, &mut to.gathered)
                })?;
                kernels.finish(to, lattice, place)?;
            }
        }
        Ok(Made::All)
    }

    /// Readies the levels, and returns the level that the core starts from.
    fn start(&mut self, job: &CoreJob) -> usize {
        let (slots, lanes) = (job.lists.len(), job.kernels.lanes());
        // The last level that may be kept stands in for the later ones.
        let allowed = (1 << self.first_unkept) - 1;
        let stand_in = u32::from(job.to_keep & !allowed != 0) << self.first_unkept >> 1;
        let to_keep = job.to_keep & allowed | stand_in;
        self.scratch.prepare(slots, 0);
        let kept = self.levels[..=job.shared].iter().rposition(|growing| growing.is_kept);
        if kept.is_none() {
            let GrowingLevel { level, portion, is_kept, .. } = &mut self.levels[0];
            level.clear(slots);
            for (slot, list) in job.lists.iter().enumerate() {
                level.add_list(slot, &list[portion.of(list.len())], lanes);
            }
            *is_kept = *portion == Portion::WHOLE;
        }
        let start = kept.unwrap_or(0);
        for (size, growing) in self.levels.iter_mut().enumerate() {
            (growing.first, growing.next) = (0, 0);
            members(job.lattice.with_signs(self.far))
                .for_each(|column| growing.queues[column as usize].clear(slots));
            if size > start {
                growing.level.clear(slots);
                growing.is_kept = to_keep >> size & 1 == 1;
            }
        }
        start
    }

    /// The first band that has a set left, of any of these `sizes`.
    fn next_band(&self, job: &CoreJob, sizes: Range<usize>) -> Option<u32> {
        sizes
            .filter_map(|size| job.lattice.sets(size).get(self.levels[size].next))
            .map(|set| set & self.far)
            .min()
    }

    /// The places of the current band's sets of a `size`.
    fn take_band(&mut self, job: &CoreJob, size: usize) -> Range<usize> {
        let start = self.levels[size].next;
        let end = start
            + job.lattice.sets(size)[start..].partition_point(|set| set & self.far == self.band);
        self.levels[size].next = end;
        start..end
    }

    /// Returns whether that took more memory.
    fn add_set(&mut self, job: &CoreJob, size: usize, place: usize) -> Result<bool> {
        let [before, GrowingLevel { level, portion, .. }, ..] = &mut self.levels[size - 1..] else {
            unreachable!("there is a level for each size")
        };
        let (bytes, pairs) = (level.bytes(), level.pairs());
        before.with_parents(job, size, place, self.band, |parents| {
            job.kernels.add_set(parents, *portion, &mut self.scratch, level);
        })?;
        self.made[0] += (level.pairs() - pairs) * job.kernels.lanes();
        self.made[1] += level.slots();
        Ok(level.bytes() > bytes)
    }

    /// Gives the queue of each open far column its states of one set. It returns whether that took more memory.
    fn fill_queues(&mut self, job: &CoreJob, size: usize, place: usize) -> bool {
        let GrowingLevel { level, first, queues, .. } = &mut self.levels[size];
        let mut has_grown = false;
        for column in
            members(job.lattice.open_columns(size, place) & job.lattice.with_signs(self.far))
        {
            let near = &[Parent { place: place as u32, column }];
            let parents = Parents {
                near,
                level,
                first: *first,
                far: &[],
                queues: &[],
                queens: &job.queens[size],
            };
            let queue = &mut queues[column as usize].level;
            let bytes = queue.bytes();
            job.kernels.add_set(&parents, Portion::WHOLE, &mut self.scratch, queue);
            has_grown |= queue.bytes() > bytes;
        }
        has_grown
    }

    /// Keeps fewer levels or halves the bands, if those take the most. Otherwise it halves the portions of the earliest
    /// level where that helps. It returns false if nothing does.
    fn need_less(&mut self, job: &CoreJob) -> bool {
        let [kept, bands, queues] = self.held();
        let last_kept = self.levels.iter().rposition(|growing| growing.is_kept).unwrap_or(0);
        if last_kept > 0 && kept >= bands.max(queues) {
            self.first_unkept = last_kept;
        } else if bands >= queues && self.band_halvings < MOST_BAND_HALVINGS {
            self.band_halvings += 1;
        } else {
            let is_long = |growing: &GrowingLevel| {
                growing.level.most_states_in_a_bucket() > job.kernels.lanes()
            };
            let Some(size) = self.levels.iter().position(is_long) else { return false };
            self.levels[size].portion = self.levels[size].portion.first_half();
            self.first_unkept = self.first_unkept.min(size);
        }
        for growing in &mut self.levels {
            *growing = GrowingLevel { portion: growing.portion.first(), ..GrowingLevel::default() };
        }
        true
    }
}

impl GrowingLevel {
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
        job.cancel.check()?;
        let parents = job.lattice.parents(size, place);
        let (near, far) =
            parents.split_at(parents.len() - job.lattice.with_signs(band).count_ones() as usize);
        gather(&self.parents(near, far, &job.queens[size - 1]));
        far.iter().for_each(|parent| self.queues[parent.column as usize].pop());
        Ok(())
    }
}
