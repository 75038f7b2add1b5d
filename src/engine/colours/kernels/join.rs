//! Cells by writing down both classes, and counting the pairs of placements that share no diagonal.

use super::planes::{LISTS, SHEETS_TOGETHER, Sheet, joined};
use super::{Kernel, Take, narrowed};
use crate::engine::cancel::Cancel;
use crate::engine::colours::class::Tables;
use crate::error::Result;
use crate::simd::Backend;

/// Each of so many sheets has 8 KiB.
const MOST_SHEETS: usize = 4096;

pub struct Join<B>(pub B);

impl<B: Backend> Kernel for Join<B> {
    fn runs_along_lists(&self) -> bool {
        true
    }

    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()> {
        take([0; 3], &[]);
        let lists = tables.listed_rows.len();
        let mut groups: Vec<(usize, Vec<Sheet>)> = Vec::new();
        for first in (0..lists).step_by(LISTS) {
            cancel.check()?;
            let list = |number: usize| tables.list(number).into_iter().map(joined).collect();
            let some: Vec<_> = (first..lists.min(first + LISTS)).map(list).collect();
            groups.push((first, Sheet::all_of(&some)));
            let sheets: usize = groups.iter().map(|(_, sheets)| sheets.len()).sum();
            if sheets >= MOST_SHEETS || first + LISTS >= lists {
                self.join(&std::mem::take(&mut groups), tables, cancel, take)?;
            }
        }
        Ok(())
    }
}

impl<B: Backend> Join<B> {
    /// Each group has the number of its first list, and its sheets.
    fn join(
        &self,
        groups: &[(usize, Vec<Sheet>)],
        tables: &Tables,
        cancel: &Cancel,
        take: Take,
    ) -> Result<()> {
        let start = joined(tables.searched.start);
        let mut placements = Vec::new();
        for (cell, &columns) in tables.columns.iter().enumerate() {
            for (table, &rows) in tables.rows.iter().enumerate() {
                cancel.check()?;
                placements.clear();
                let mut found = |state| placements.push(start ^ joined(state));
                tables.searched.visit(rows, columns, &mut found);
                for (first, sheets) in groups {
                    let counts = self.0.enter(
                        #[inline(always)]
                        || pairs(sheets, &placements),
                    );
                    let lists = LISTS.min(tables.listed_rows.len() - first);
                    take([*first, table, cell], &narrowed(counts)?[..lists]);
                }
            }
        }
        Ok(())
    }
}

/// `placements` has the diagonals that each takes.
#[inline(always)]
fn pairs(sheets: &[Sheet], placements: &[u64]) -> [u64; LISTS] {
    let mut counts = [0; LISTS];
    for sheets in sheets.chunks(SHEETS_TOGETHER / 2) {
        for &placement in placements {
            sheets.iter().for_each(|sheet| sheet.count(placement, &mut counts));
        }
    }
    counts
}
