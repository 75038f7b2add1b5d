//! One thread's working room, and the search from the listed placements to the cells.

use super::super::list::{FALLING_OFFSET, MAX_ROWS, SEARCHED_ROW_0, Slice};
use super::level::{Cells, Level, MAX_WORDS, PASS};
use crate::engine::bits::full;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};
use crate::simd::{Backend, Vector};

pub struct Searcher {
    /// By the number of rows left.
    levels: Vec<Level>,
    cells: Box<Cells>,
    /// The searched rows, the last first.
    rows: Vec<u32>,
    width: u32,
    finished: u64,
}

impl Searcher {
    pub fn new() -> Self {
        let levels = vec![Level::new(); MAX_ROWS + 1];
        Self { levels, cells: Cells::new(), rows: Vec::new(), width: 0, finished: 0 }
    }

    /// Sets the searched rows, in the order that they get their queens, and their number of columns.
    pub fn prepare(&mut self, rows: &[u32], width: u32) {
        (self.rows, self.width) = (rows.iter().rev().copied().collect(), width);
        for (left, level) in self.levels.iter_mut().enumerate().take(rows.len() + 1) {
            level.reset(&self.rows[..left]);
        }
    }

    /// Counts, by their columns, the placements that tolerate each of the `listed` ones.
    pub fn search<B: Backend>(&mut self, backend: B, listed: Slice, watch: &Watch) -> Result<()> {
        let top = self.rows.len();
        self.cells.clear(self.width);
        self.finished = 0;
        if top == 0 {
            *self.cells.at(full(self.width)) = listed.len() as u32;
            return Ok(());
        }
        let mut read = 0;
        while read < listed.len() {
            watch.check()?;
            read = backend.enter(
                #[inline(always)]
                || self.feed(backend, listed, read),
            );
            self.work_off(backend, top, PASS);
        }
        (1..=top).rev().for_each(|rows| self.work_off(backend, rows, 1));
        match u32::try_from(self.finished) {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::Check("a table's cell could have passed 32 bits".into())),
        }
    }

    /// The placements on these columns that the last search found.
    pub fn found(&mut self, columns: u32) -> u32 {
        *self.cells.at(columns ^ full(self.width))
    }

    /// Turns listed placements from `read` on into states, until the top level is full.
    #[inline(always)]
    fn feed<B: Backend>(&mut self, backend: B, listed: Slice, mut read: usize) -> usize {
        let (top, all) = (&mut self.levels[self.rows.len()], backend.splat(full(self.width)));
        let (falling, rising) = (listed.padded(0), listed.padded(1));
        while read < listed.len() && top.len() < PASS {
            let (falling, rising) = (backend.load(&falling[read..]), backend.load(&rising[read..]));
            let (mut state, mut live) =
                ([all; MAX_WORDS], backend.first_lanes(listed.len() - read));
            for (field, &row) in (1..MAX_ROWS + 1).zip(&self.rows) {
                let rising = rising
                    .shift_right((row + 1).saturating_sub(SEARCHED_ROW_0))
                    .shift_left(SEARCHED_ROW_0.saturating_sub(row + 1));
                let free = all
                    .without(falling.shift_right(FALLING_OFFSET + SEARCHED_ROW_0 - row) | rising);
                live &= free.nonzero_lanes();
                let word = &mut state[field / 2];
                *word = if field % 2 == 0 { free } else { *word | free.shift_left(16) };
            }
            top.append(backend, &state[..=self.rows.len() / 2], live);
            read += B::LANES;
        }
        read
    }

    /// Passes over a level while it has `least` states, and over those under it while they are full.
    fn work_off<B: Backend>(&mut self, backend: B, rows: usize, least: usize) {
        while self.levels[rows].len() >= least {
            let (below, here) = self.levels.split_at_mut(rows);
            let (parents, children) = (&mut here[0], &mut below[rows - 1]);
            macro_rules! passes {
                ($($rows:literal)+) => {
                    match rows {
                        1 => self.finished += backend.enter(
                            #[inline(always)]
                            || parents.last_pass(backend, &mut self.cells),
                        ) as u64,
                        $($rows => backend.enter(
                            #[inline(always)]
                            || parents.pass::<B, $rows>(backend, children),
                        ),)+
                        _ => unreachable!("the spread bound leaves a class at most 11 rows"),
                    }
                };
            }
            passes!(2 3 4 5 6 7 8 9 10 11);
            if rows > 1 {
                self.work_off(backend, rows - 1, PASS);
            }
        }
    }
}
