//! An audit's cells. It writes down the placements of both classes, and counts the pairs that share no diagonal.
//!
//! A searched placement is taken in two parts. Those of the *first* rows are joined with the lists, which gives longer
//! placements. Those of the *last* rows are only counted against these.

use foldhash::HashMap;

use super::planes::{LISTS, Sheet, joined};
use super::{Kernel, Take, narrowed};
use crate::board::position::lines;
use crate::engine::bits::{members, subsets};
use crate::engine::cancel::Cancel;
use crate::engine::colours::class::{Class, Tables};
use crate::error::Result;
use crate::simd::Backend;

const MOST_FIRST_ROWS: u32 = 4;

pub struct Join<B> {
    pub backend: B,
    /// The bytes that it may hold, of which the sheets get an eighth.
    pub room: usize,
}

/// Up to [`LISTS`] lists.
struct Lists {
    first: usize,
    /// The free diagonals of each placement.
    placements: Vec<Vec<u64>>,
    sheets: Vec<Sheet>,
}

/// Each way to share the columns of a cell between the first rows and the last.
struct Splits {
    first_rows: u32,
    first_columns: Vec<u32>,
    last_columns: Vec<u32>,
    /// For each set of first columns: the place of each set of last ones, and the cell that they make.
    cells: Vec<Vec<[usize; 2]>>,
}

impl Splits {
    fn new(columns: &[u32]) -> Self {
        let first_rows = match columns[0].count_ones() {
            ..4 => 0,
            rows => MOST_FIRST_ROWS.min(rows - 2),
        };
        let (mut sets, mut cells) = ([Vec::new(), Vec::new()], Vec::new());
        let mut places: [HashMap<u32, usize>; 2] = Default::default();
        for (cell, &all) in columns.iter().enumerate() {
            for first in subsets(all, first_rows) {
                let [first, last] = [(0, first), (1, all ^ first)].map(|(part, set)| {
                    *places[part].entry(set).or_insert_with(|| {
                        sets[part].push(set);
                        sets[part].len() - 1
                    })
                });
                cells.resize_with(sets[0].len(), Vec::new);
                cells[first].push([last, cell]);
            }
        }
        let [first_columns, last_columns] = sets;
        Self { first_rows, first_columns, last_columns, cells }
    }
}

impl<B: Backend> Kernel for Join<B> {
    fn runs_along_lists(&self) -> bool {
        true
    }

    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()> {
        let splits = Splits::new(tables.columns);
        take([0; 3], &[], 1.0);
        let lists = tables.listed_rows.len();
        let mut held: Vec<Lists> = Vec::new();
        for first in (0..lists).step_by(LISTS) {
            cancel.check()?;
            let list = |number: usize| tables.list(number).into_iter().map(joined).collect();
            let placements: Vec<_> = (first..lists.min(first + LISTS)).map(list).collect();
            let mut sheets = Vec::new();
            Sheet::write(&placements, &mut sheets);
            held.push(Lists { first, sheets, placements });
            let sheets: usize = held.iter().map(|lists| lists.sheets.len()).sum();
            if sheets * size_of::<Sheet>() >= self.room / 8 || first + LISTS >= lists {
                self.join(&std::mem::take(&mut held), &splits, tables, cancel, take)?;
            }
        }
        Ok(())
    }
}

impl<B: Backend> Join<B> {
    fn join(
        &self,
        held: &[Lists],
        splits: &Splits,
        tables: &Tables,
        cancel: &Cancel,
        take: Take,
    ) -> Result<()> {
        // The first rows are the highest, which neighbouring tables share.
        let last_len = (tables.rows[0].count_ones() - splits.first_rows) as usize;
        let last_rows = |rows: u32| members(rows).take(last_len).map(|row| 1 << row).sum::<u32>();
        let mut by_first_rows: HashMap<u32, Vec<usize>> = HashMap::default();
        for (table, &rows) in tables.rows.iter().enumerate() {
            by_first_rows.entry(rows ^ last_rows(rows)).or_default().push(table);
        }
        let (mut longer, mut sheets) = (vec![Vec::new(); LISTS], Vec::new());
        let cells = tables.columns.len();
        for (first_rows, group) in by_first_rows {
            let firsts = placements(tables.searched, first_rows, &splits.first_columns);
            let of_last_rows = |&table: &usize| {
                placements(tables.searched, last_rows(tables.rows[table]), &splits.last_columns)
            };
            let lasts = Vec::from_iter(group.iter().map(of_last_rows));
            for lists in held {
                let mut counts = vec![[0; LISTS]; group.len() * cells];
                for (firsts, cells_of_these) in firsts.iter().zip(&splits.cells) {
                    cancel.check()?;
                    self.backend.enter(
                        #[inline(always)]
                        || {
                            if first_rows != 0 {
                                lists.extend(firsts, &mut longer);
                                Sheet::write(&longer, &mut sheets);
                            }
                            for sheet in if first_rows != 0 { &sheets } else { &lists.sheets } {
                                for (lasts, counts) in lasts.iter().zip(counts.chunks_mut(cells)) {
                                    for &[last, cell] in cells_of_these {
                                        let mut sums = counts[cell];
                                        lasts[last]
                                            .iter()
                                            .for_each(|&it| sheet.count(it, &mut sums));
                                        counts[cell] = sums;
                                    }
                                }
                            }
                        },
                    );
                }
                for (number, &counts) in counts.iter().enumerate() {
                    let place = [lists.first, group[number / cells], number % cells];
                    take(place, &narrowed(counts)?[..lists.placements.len()], 1.0);
                }
            }
        }
        Ok(())
    }
}

impl Lists {
    /// Makes each of the `longer` lists from each placement of ours with each of `more` that fits it.
    #[inline(always)]
    fn extend(&self, more: &[u64], longer: &mut [Vec<u64>]) {
        longer.iter_mut().for_each(Vec::clear);
        for (first, sheet) in (0..).step_by(64).zip(&self.sheets) {
            for &taken in more {
                let fitting = sheet.fitting(taken);
                let lists = (0..LISTS).map(|list| u32::from(fitting[list] != 0) << list).sum();
                for list in members(lists).map(|list| list as usize) {
                    let ours = &self.placements[list][first..];
                    longer[list].extend(lines(fitting[list]).map(|it| ours[it as usize] ^ taken));
                }
            }
        }
    }
}

/// For each set of columns, the diagonals that each placement there takes.
fn placements(class: &Class, rows: u32, columns: &[u32]) -> Vec<Vec<u64>> {
    let on = |&columns: &u32| {
        let mut taken = Vec::new();
        class.visit(rows, columns, &mut |free| taken.push(joined(class.start) ^ joined(free)));
        taken
    };
    columns.iter().map(on).collect()
}
