//! Tables by [search](super::super::search).

use super::filler::{Filler, Fillers, Job};
use super::list::{self, Searched};
use super::shapes::Shapes;
use crate::engine::batch::{Batch, Take};
use crate::engine::parallel;
use crate::engine::parity::search::{self, Listed, Rows, Searcher, Window};
use crate::engine::stars::State;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;

pub struct BySearch<'a> {
    fillers: &'a Fillers,
    /// For each group of rows.
    searches: Vec<Vec<Rows>>,
    /// For each group of columns.
    windows: Vec<Vec<Window>>,
}

impl<'a> BySearch<'a> {
    pub fn new(
        fillers: &'a Fillers,
        rows: &Shapes,
        columns: &Shapes,
        width: u32,
        watch: &Watch,
    ) -> Result<Self> {
        let searches = |number: usize| {
            let group = &rows.groups[number];
            let free = list::free_shares(&group.listed, width);
            watch.check().map(|()| search::pair_up(&group.searched, &free, width))
        };
        let windows =
            || columns.groups.iter().map(|group| Window::cover(&group.searched, width)).collect();
        Ok(Self {
            fillers,
            searches: parallel::map(rows.groups.len(), |number| {
                watch.work(Stage::Plans, || searches(number))
            })?,
            windows: watch.work(Stage::Plans, windows),
        })
    }
}

impl Filler for BySearch<'_> {
    fn fill(&self, job: &Job, lists: &[Vec<State>], watch: &Watch, take: Take) -> Result<()> {
        let Fillers { search_kernels, searchers, .. } = self.fillers;
        let searches = &self.searches[job.row_group];
        let windows = &self.windows[job.column_group];
        let cells: usize = windows.iter().map(|window| window.wanted.len()).sum();
        let listed = Listed::new(lists, &Searched);
        let mut batches = [(); 2].map(|()| Batch::default());
        searchers.with(Searcher::new, |searcher| {
            for rows in &searches[job.piece_of(searches.len())] {
                let batches = &mut batches[..rows.tables.len()];
                for (batch, &table) in batches.iter_mut().zip(&rows.tables) {
                    batch.start([table], 0..lists.len(), cells);
                }
                for window in windows {
                    searcher.search(&**search_kernels, rows, window, &listed, watch)?;
                    searcher.write(&**search_kernels, window, batches);
                }
                batches.iter().for_each(&mut *take);
            }
            Ok(())
        })
    }
}
