//! An audit's cells where nothing is listed, so that a [join](super::join) would have nothing to start from.
//!
//! It places the searched rows from the highest down, on all sets of columns at once and in plain 64-bit words. Tables
//! share the placements of the high rows that they have in common. Their lowest two rows are only counted.

use super::planes::{joined, transpose};
use super::{Kernel, Take, narrowed};
use crate::engine::bits::{members, pairs};
use crate::engine::cancel::Cancel;
use crate::engine::colours::class::Tables;
use crate::engine::tables::stars::MAX_LINES;
use crate::error::Result;
use crate::simd::Backend;

/// Marks a set of columns that no cell has.
const UNWANTED: u32 = u32::MAX;

pub struct Sweep<B> {
    pub backend: B,
    /// The bytes that it may hold, of which the placements get half.
    pub room: usize,
}

/// The free diagonals of the placements on some rows, for one set of columns after another.
struct Placements {
    free: Vec<u64>,
    starts: Vec<usize>,
    /// About what share they are of all the placements on those rows.
    share: f64,
}

/// Every `step`-th placement of each set, from its `first` on.
#[derive(Clone, Copy)]
struct Part {
    first: usize,
    step: usize,
}

/// What one call works with.
struct Job<'a, B> {
    backend: B,
    tables: &'a Tables<'a>,
    /// For each size, the sets of columns that are part of some cell's. For each set, its place among those.
    sets: Vec<Vec<u32>>,
    places: Vec<u32>,
    /// The most placements on any one set of rows.
    room: usize,
    cancel: &'a Cancel,
}

impl<B: Backend> Kernel for Sweep<B> {
    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()> {
        assert!(tables.listed_columns == 0 && !tables.searched.geometry.has_two_signs());
        let size = tables.columns[0].count_ones() as usize;
        let mut places =
            vec![UNWANTED; 2 << tables.columns.iter().fold(1, |all, set| all | set).ilog2()];
        (0..).zip(tables.columns).for_each(|(cell, &set)| places[set as usize] = cell);
        let mut sets = vec![Vec::new(); size];
        sets.push(tables.columns.into());
        for size in (0..size).rev() {
            let [smaller, larger, ..] = &mut sets[size..] else {
                unreachable!("each size has its sets")
            };
            for set in
                larger.iter().flat_map(|&set| members(set).map(move |column| set ^ 1 << column))
            {
                if std::mem::replace(&mut places[set as usize], 0) == UNWANTED {
                    smaller.push(set);
                }
            }
            // In this order, neighbouring sets read neighbouring memory.
            smaller.sort_unstable();
            (0..).zip(&*smaller).for_each(|(place, &set)| places[set as usize] = place);
        }
        take([0; 3], &[], 1.0);
        if size < 2 {
            for (table, &rows) in tables.rows.iter().enumerate() {
                let cell = |&columns: &u32| tables.searched.list(rows, columns).len() as u32;
                take([0, table, 0], &Vec::from_iter(tables.columns.iter().map(cell)), 1.0);
            }
            return Ok(());
        }
        let mut all = Vec::from_iter(0..tables.rows.len());
        all.sort_by_key(|&table| tables.rows[table]);
        let room = self.room / 2 / size / size_of::<u64>();
        let job = Job { backend: self.backend, tables, sets, places, room, cancel };
        let free = vec![joined(tables.searched.start)];
        let none = Placements { free, starts: vec![0, 1], share: 1.0 };
        job.go_on(&none, 0, &all, take)
    }
}

impl<B: Backend> Job<'_, B> {
    /// Fills a `group` of tables, given the placements on the highest so many `rows`, which they share.
    fn go_on(&self, placed: &Placements, rows: usize, group: &[usize], take: Take) -> Result<()> {
        let left = self.sets.len() - 1 - rows;
        if left == 2 {
            return self.finish(placed, group, take);
        }
        let next_row = |&table: &usize| {
            members(self.tables.rows[table]).nth(left - 1).expect("it has so many")
        };
        for group in group.chunk_by(|a, b| next_row(a) == next_row(b)) {
            let mut parts = vec![Part { first: 0, step: 1 }];
            while let Some(part @ Part { first, step }) = parts.pop() {
                match self.add_row(placed, part, rows + 1, next_row(&group[0]))? {
                    Some(longer) => self.go_on(&longer, rows + 1, group, take)?,
                    None => parts
                        .extend([first, first + step].map(|first| Part { first, step: 2 * step })),
                }
            }
        }
        Ok(())
    }

    /// The placements with a queen in one more `row`, which makes so many, unless a smaller part is needed to hold them.
    fn add_row(
        &self,
        placed: &Placements,
        part: Part,
        size: usize,
        row: u32,
    ) -> Result<Option<Placements>> {
        let share = placed.share / part.step as f64;
        let mut longer = Placements { free: Vec::new(), starts: vec![0], share };
        let (mut len, mut most) = (0, 0);
        for &set in &self.sets[size] {
            self.cancel.check()?;
            for column in members(set) {
                let queen = joined(self.tables.searched.queen(row, column));
                let shorter = placed.of_set(self.places[(set ^ 1 << column) as usize] as usize);
                if longer.free.len() < len + shorter.len() {
                    longer.free.resize(len + shorter.len() + 1024, 0);
                }
                let (to, mut at) = (&mut longer.free[..], part.first);
                while let Some(&free) = shorter.get(at) {
                    to[len] = free ^ queen;
                    len += usize::from(free & queen == queen);
                    at += part.step;
                }
                most = shorter.len().max(most);
            }
            if len > self.room && most > part.step {
                return Ok(None);
            }
            longer.starts.push(len);
        }
        Ok(Some(longer))
    }

    /// Counts the lowest two rows of each table, for 64 placements at a time.
    fn finish(&self, placed: &Placements, group: &[usize], take: Take) -> Result<()> {
        let Tables { searched, rows, columns, .. } = *self.tables;
        let lowest_two = |&table: &usize| {
            [rows[table], rows[table] & (rows[table] - 1)].map(u32::trailing_zeros)
        };
        let endings = Vec::from_iter(group.iter().map(lowest_two));
        let ending_rows = endings.iter().fold(0, |all, [a, b]| all | 1 << a | 1 << b);
        let mut cells = vec![0_u64; columns.len() * group.len()];
        // For each column and row: the diagonals of a queen there, and a bit for each placement that has room for it.
        let mut squares: [[[u64; 2]; MAX_LINES]; MAX_LINES] = std::array::from_fn(|column| {
            std::array::from_fn(|row| [joined(searched.queen(row as u32, column as u32)), 0])
        });
        for (place, &set) in self.sets[self.sets.len() - 3].iter().enumerate() {
            self.cancel.check()?;
            let open = (self.places.len() - 1) as u32 ^ set;
            for some in placed.of_set(place).chunks(64) {
                self.backend.enter(
                    #[inline(always)]
                    || {
                        // For each diagonal, a bit for each placement that leaves it free.
                        let mut free = [[0]; 64];
                        free.as_flattened_mut()[..some.len()].copy_from_slice(some);
                        transpose(&mut free);
                        for column in members(open) {
                            for row in members(ending_rows) {
                                let [queen, fitting] = &mut squares[column as usize][row as usize];
                                *fitting = free[queen.trailing_zeros() as usize][0]
                                    & free[queen.ilog2() as usize][0];
                            }
                        }
                        for [a, b] in pairs(open) {
                            let cell = self.places[(set | 1 << a | 1 << b) as usize];
                            if cell == UNWANTED {
                                continue;
                            }
                            let (left, right) = (&squares[a as usize], &squares[b as usize]);
                            let both = |[a, fits_a]: [u64; 2], [b, fits_b]: [u64; 2]| {
                                (fits_a & fits_b & u64::from(a & b == 0).wrapping_neg())
                                    .count_ones()
                            };
                            let sums = &mut cells[cell as usize * group.len()..];
                            for (sum, &[upper, lower]) in sums.iter_mut().zip(&endings) {
                                let (upper, lower) =
                                    (upper as usize % MAX_LINES, lower as usize % MAX_LINES);
                                *sum += u64::from(
                                    both(left[upper], right[lower])
                                        + both(right[upper], left[lower]),
                                );
                            }
                        }
                    },
                );
            }
        }
        for (number, &table) in group.iter().enumerate() {
            let cells = cells[number..].iter().step_by(group.len()).map(|&cell| narrowed([cell]));
            take([0, table, 0], cells.collect::<Result<Vec<_>>>()?.as_flattened(), placed.share);
        }
        Ok(())
    }
}

impl Placements {
    fn of_set(&self, place: usize) -> &[u64] {
        &self.free[self.starts[place]..self.starts[place + 1]]
    }
}
