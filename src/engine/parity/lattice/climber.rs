//! One thread's working room, and the climb from the listed states to the cells.

use std::ops::Range;

use super::super::list::Words;
use super::core::Core;
use super::ending::{Ending, FreeSquares, MOST_VECTORS};
use super::level::{Gathered, Level};
use super::planes::{Planes, STATES_IN_A_LANE};
use super::subsets::Subsets;
use crate::engine::bits::full;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};
use crate::simd::{Backend, MAX_LANES};

/// A cell gets at most 6 orders of 165 triples from each state, so with this many states in a set
/// and a slot it stays under 32 bits.
const MOST_STATES: usize = 1 << 22;

pub struct Climber<B: Backend> {
    backend: B,
    /// The level that is complete, and the one being made.
    levels: [Level<B>; 2],
    gathered: Gathered,
    planes: Vec<Planes<B>>,
    free: Box<FreeSquares<B>>,
    /// For each table and wanted set, a count in each lane.
    cells: Vec<B::Vector>,
    cells_in_a_table: usize,
    /// A slot has 2 to this power lanes.
    spread: u32,
    /// The most states that the levels may hold.
    level_room: usize,
    /// Over the parts of one climb, the sum of the most states in any set and slot.
    longest: usize,
}

impl<B: Backend> Climber<B> {
    pub fn new(backend: B, level_room: usize) -> Self {
        Self {
            backend,
            levels: [Level::new(), Level::new()],
            gathered: Gathered::default(),
            planes: (0..MOST_VECTORS).map(|_| Planes::new(backend)).collect(),
            free: Box::new(FreeSquares::new(backend)),
            cells: Vec::new(),
            cells_in_a_table: 0,
            spread: 0,
            level_room,
            longest: 0,
        }
    }

    /// Counts, for each table of `core` and each of `slots`, the placements on each wanted set that
    /// tolerate a listed state of that slot. There are at most as many slots as lanes.
    pub fn climb(
        &mut self,
        (subsets, core): (&Subsets, &Core),
        (listed, slots): (&Words, &[Range<usize>]),
        watch: &Watch,
    ) -> Result<()> {
        let backend = self.backend;
        (self.spread, self.cells_in_a_table) = ((B::LANES / slots.len()).ilog2(), subsets.cells());
        self.cells.clear();
        self.cells.resize(core.endings.len() * subsets.cells(), backend.zero());
        self.longest = 0;
        let mut parts = vec![slots.to_vec()];
        while let Some(slots) = parts.pop() {
            if !self.climb_if_it_fits((subsets, core), (listed, &slots), watch)? {
                let middle = |states: &Range<usize>| states.start.midpoint(states.end);
                parts.push(slots.iter().map(|states| states.start..middle(states)).collect());
                parts.push(slots.iter().map(|states| middle(states)..states.end).collect());
            }
        }
        match self.longest {
            ..=MOST_STATES => Ok(()),
            _ => Err(Error::Check("a table's cell could have passed 32 bits".into())),
        }
    }

    /// Returns false, with nothing counted, if the levels outgrow their room.
    fn climb_if_it_fits(
        &mut self,
        (subsets, core): (&Subsets, &Core),
        (listed, slots): (&Words, &[Range<usize>]),
        watch: &Watch,
    ) -> Result<bool> {
        let (backend, divisible) = (self.backend, slots.iter().any(|states| states.len() > 1));
        let room = if divisible { self.level_room } else { usize::MAX };
        if slots.iter().map(Range::len).sum::<usize>() > room / 2 {
            return Ok(false);
        }
        backend.enter(
            #[inline(always)]
            || self.levels[0].start(backend, listed, slots, core.shifts()),
        );
        let endings: Vec<Ending> =
            core.endings.iter().map(|&rows| Ending::new(core, rows)).collect();
        let (last, mut longest) = (subsets.ranks.len() - 1, 0);
        for size in last.min(1)..=last {
            self.gathered.prepare(slots.len(), size.max(1) * self.levels[0].longest());
            self.levels[1].clear();
            for place in 0..subsets.ranks[size].sets.len() {
                watch.check()?;
                self.gather(subsets, core, (size, place));
                if size == last {
                    longest = longest.max(self.finish(subsets, core, place, &endings));
                    continue;
                }
                backend.enter(
                    #[inline(always)]
                    || self.levels[1].add_set(backend, &self.gathered),
                );
                if self.levels[1].states() > room / 2 {
                    return Ok(false);
                }
            }
            self.levels.swap(0, 1);
        }
        self.longest += longest;
        Ok(true)
    }

    /// Finds the states of one set of the level being made.
    fn gather(&mut self, subsets: &Subsets, core: &Core, (size, place): (usize, usize)) {
        let (backend, rank) = (self.backend, &subsets.ranks[size]);
        let (gathered, level) = (&mut self.gathered, &self.levels[0]);
        backend.enter(
            #[inline(always)]
            || {
                gathered.clear();
                if size == 0 {
                    gathered.add(backend, level, 0, [0; 2]);
                }
                for parent in &rank.parents[place * size..][..size] {
                    let queen = core.queen(core.rows[size - 1], parent.column.into());
                    gathered.add(backend, level, parent.place.into(), queen);
                }
            },
        );
    }

    /// Adds the endings of the gathered states, which are those of one set of the last level.
    /// Returns the most states in any slot.
    fn finish(
        &mut self,
        subsets: &Subsets,
        core: &Core,
        place: usize,
        endings: &[Ending],
    ) -> usize {
        let Self { backend, gathered, planes, free, cells, spread, .. } = self;
        let (backend, spread, longest) = (*backend, *spread, gathered.longest());
        let open = full(subsets.width) ^ subsets.ranks[subsets.ranks.len() - 1].sets[place];
        let (ways, step) = ((open, &subsets.completions[place][..]), STATES_IN_A_LANE << spread);
        for first in (0..longest).step_by(MOST_VECTORS * step) {
            let vectors = (longest - first).div_ceil(step).min(MOST_VECTORS);
            for (vector, planes) in planes.iter_mut().enumerate().take(vectors) {
                let diagonals = core.diagonals_in_use(subsets.width);
                backend.enter(
                    #[inline(always)]
                    || planes.fill(backend, gathered, first + vector * step, spread, diagonals),
                );
            }
            for (ending, cells) in endings.iter().zip(cells.chunks_exact_mut(subsets.cells())) {
                let room = (&planes[..], &mut **free);
                macro_rules! counts {
                    ($($vectors:literal)+) => {
                        match vectors {
                            $($vectors => backend.enter(
                                #[inline(always)]
                                || ending.count::<B, $vectors>(backend, room, ways, cells),
                            ),)+
                            _ => unreachable!("there are at most `MOST_VECTORS`"),
                        }
                    };
                }
                counts!(1 2 3 4 5);
            }
        }
        longest
    }

    /// Writes one table of the last climb: for each wanted set, a `line` of cells, one for each slot.
    pub fn write_table(&self, table: usize, to: &mut [u32], line: usize) {
        let (backend, spread) = (self.backend, self.spread);
        let cells = &self.cells[table * self.cells_in_a_table..][..self.cells_in_a_table];
        backend.enter(
            #[inline(always)]
            || {
                for (&cell, to) in cells.iter().zip(to.chunks_exact_mut(line)) {
                    if spread == 0 {
                        backend.store(cell, to);
                        continue;
                    }
                    let mut lanes = [0; MAX_LANES];
                    backend.store(cell, &mut lanes);
                    for (to, lanes) in to.iter_mut().zip(lanes.chunks_exact(1 << spread)) {
                        *to = lanes.iter().sum();
                    }
                }
            },
        );
    }
}
