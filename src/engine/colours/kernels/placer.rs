//! The placements of semi-queens, as sets of diagonals.

use std::ops::Range;

use foldhash::HashMap;

use crate::engine::bits::{choose, members, subsets};
use crate::engine::colours::class::Class;
use crate::error::Result;

/// Finds placements by pairing those of their first rows with those of their last, which it remembers.
pub struct Placer<'a> {
    class: &'a Class,
    room: usize,
    /// For some rows and columns, where the sets of their placements are in `sets`.
    known: HashMap<[u32; 2], Range<u32>>,
    sets: Vec<u32>,
    found: Vec<u32>,
}

impl<'a> Placer<'a> {
    /// It gives at least so many placements at a time, except the last.
    const TOGETHER: usize = 1 << 14;

    pub fn new(class: &'a Class, room: usize) -> Self {
        Self { class, room, known: HashMap::default(), sets: Vec::new(), found: Vec::new() }
    }

    /// Gives `take` the set of diagonals of each placement, some at a time, and the share of the search that found them.
    pub fn visit(
        &mut self,
        rows: u32,
        columns: u32,
        take: &mut dyn FnMut(&[u32], f64) -> Result<()>,
    ) -> Result<()> {
        let half = rows.count_ones() / 2;
        let first_rows = members(rows).take(half as usize).map(|row| 1 << row).sum();
        let share = |splits: u32| f64::from(splits) / choose(columns.count_ones(), half) as f64;
        let (mut end, mut splits) = (0, 0);
        for first_columns in subsets(columns, half) {
            splits += 1;
            if 4 * self.sets.len() + 32 * self.known.len() >= self.room {
                self.sets.clear();
                self.known.clear();
            }
            let first = self.look_up(first_rows, first_columns);
            let last = self.look_up(rows ^ first_rows, columns ^ first_columns);
            self.found.resize(self.found.len().max(end + first.len() * last.len()), 0);
            let found = &mut self.found[..];
            for &first in &self.sets[first] {
                // With no branch, since nothing could predict it.
                for &last in &self.sets[last.clone()] {
                    found[end] = first | last;
                    end += usize::from(first & last == 0);
                }
            }
            if end >= Self::TOGETHER {
                take(&self.found[..end], share(splits))?;
                (end, splits) = (0, 0);
            }
        }
        take(&self.found[..end], share(splits))
    }

    fn look_up(&mut self, rows: u32, columns: u32) -> Range<usize> {
        let Self { class, sets, known, .. } = self;
        let places = known.entry([rows, columns]).or_insert_with(|| {
            let start = sets.len() as u32;
            class.visit(rows, columns, &mut |state| sets.push(class.start[0] ^ state[0]));
            start..sets.len() as u32
        });
        places.start as usize..places.end as usize
    }
}
