//! An audit's cells of semi-queens. It adds up fits as [`lookup`](super::lookup) does, but has none of its code: it
//! backtracks for every placement, and compares sets of diagonals one by one.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Kernel, Take, narrowed};
use crate::engine::bits::members;
use crate::engine::cancel::Cancel;
use crate::engine::colours::class::Tables;
use crate::error::Result;
use crate::simd::Backend;

pub struct DirectLookup<B> {
    pub backend: B,
    /// The bytes that it may hold, of which the lists get a quarter and the fits another.
    pub room: usize,
}

/// Each set of diagonals that a list has, and how many of its placements take that set.
struct List {
    sets: Vec<u32>,
    placements: Vec<u32>,
}

impl<B: Backend> Kernel for DirectLookup<B> {
    fn runs_along_lists(&self) -> bool {
        true
    }

    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()> {
        take([0; 3], &[], 1.0);
        let mut lists = Vec::new();
        for (number, &rows) in tables.listed_rows.iter().enumerate() {
            cancel.check()?;
            let mut counts: HashMap<u32, u64> = HashMap::default();
            let mut count = |[free, _]: [u32; 2]| *counts.entry(!free).or_default() += 1;
            tables.listed.visit(rows, tables.listed_columns, &mut count);
            narrowed([counts.values().sum()])?;
            let (sets, placements) = counts.into_iter().map(|(set, n)| (set, n as u32)).unzip();
            lists.push(List { sets, placements });
            let held: usize = lists.iter().map(|list| 8 * list.sets.len()).sum();
            if held >= self.room / 4 || number + 1 == tables.listed_rows.len() {
                self.fill_lists(&lists, number + 1 - lists.len(), tables, cancel, take)?;
                lists.clear();
            }
        }
        Ok(())
    }
}

impl<B: Backend> DirectLookup<B> {
    fn fill_lists(
        &self,
        lists: &[List],
        first: usize,
        tables: &Tables,
        cancel: &Cancel,
        take: Take,
    ) -> Result<()> {
        let mut by_sum: BTreeMap<u32, Vec<[usize; 2]>> = BTreeMap::new();
        for (cell, &columns) in tables.columns.iter().enumerate() {
            for (table, &rows) in tables.rows.iter().enumerate() {
                let sum = members(rows).chain(members(columns)).sum();
                by_sum.entry(sum).or_default().push([table, cell]);
            }
        }
        let class = tables.searched;
        for cells in by_sum.into_values() {
            let mut fits: HashMap<u32, Vec<u32>> = HashMap::default();
            for [table, cell] in cells {
                cancel.check()?;
                let mut placements: HashMap<u32, u32> = HashMap::default();
                class.visit(tables.rows[table], tables.columns[cell], &mut |[free, _]| {
                    *placements.entry(class.start[0] ^ free).or_default() += 1;
                });
                let mut sums = vec![0; lists.len()];
                for (set, times) in placements {
                    if 4 * fits.len() * lists.len() >= self.room / 4 {
                        cancel.check()?;
                        fits.clear();
                    }
                    let fits = fits.entry(set).or_insert_with(|| self.fits(set, lists));
                    self.backend.enter(
                        #[inline(always)]
                        || {
                            for (sum, &fit) in sums.iter_mut().zip(fits.iter()) {
                                *sum += u64::from(times) * u64::from(fit);
                            }
                        },
                    );
                }
                narrowed([sums.iter().fold(0, |all, sum| all | sum)])?;
                let run = Vec::from_iter(sums.iter().map(|&sum| sum as u32));
                take([first, table, cell], &run, 1.0);
            }
        }
        Ok(())
    }

    /// For each list, its placements that take none of this set.
    fn fits(&self, set: u32, lists: &[List]) -> Vec<u32> {
        let mut fits = vec![0_u32; lists.len()];
        self.backend.enter(
            #[inline(always)]
            || {
                for (fit, list) in fits.iter_mut().zip(lists) {
                    for (&theirs, &placements) in list.sets.iter().zip(&list.placements) {
                        *fit = fit.wrapping_add(if theirs & set == 0 { placements } else { 0 });
                    }
                }
            },
        );
        fits
    }
}
