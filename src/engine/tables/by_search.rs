//! Tables by [search](super::search).

use super::batch::{Batch, Take};
use super::filler::{Filler, Job};
use super::list::{self, Searched};
use super::search::{self, ListedStates, SearchedRows, Searcher, Window};
use super::shapes::Shapes;
use super::stars::State;
use crate::engine::parallel;
use crate::engine::scratch::Scratch;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// The kernels of one back end, and each thread's buffers.
pub struct SearchTools {
    kernels: Box<dyn search::Kernels>,
    searchers: Scratch<Searcher>,
}

impl SearchTools {
    pub fn new<B: Backend>(backend: B, threads: usize) -> Self {
        Self { kernels: search::kernels_on(backend), searchers: Scratch::new(threads) }
    }
}

pub struct BySearch<'a> {
    tools: &'a SearchTools,
    /// For each group of rows.
    searches: Vec<Vec<SearchedRows>>,
    /// For each group of columns.
    windows: Vec<Vec<Window>>,
}

impl<'a> BySearch<'a> {
    pub fn new(
        tools: &'a SearchTools,
        [rows, columns]: [&Shapes; 2],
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
            tools,
            searches: parallel::map(rows.groups.len(), |number| {
                watch.work(Stage::Plans, || searches(number))
            })?,
            windows: watch.work(Stage::Plans, windows),
        })
    }
}

impl Filler for BySearch<'_> {
    fn fill(&self, job: &Job, lists: &[Vec<State>], watch: &Watch, take: Take) -> Result<()> {
        let SearchTools { kernels, searchers } = self.tools;
        let searches = &self.searches[job.row_group];
        let windows = &self.windows[job.column_group];
        let cells: usize = windows.iter().map(|window| window.wanted.len()).sum();
        let listed = ListedStates::new(lists, &Searched);
        let mut batches = [(); 2].map(|()| Batch::default());
        searchers.with(Searcher::new, |searcher| {
            for rows in &searches[job.piece_of(searches.len())] {
                let batches = &mut batches[..rows.tables.len()];
                for (batch, &table) in batches.iter_mut().zip(&rows.tables) {
                    batch.start([table], 0..lists.len(), cells);
                }
                for window in windows {
                    searcher.search(&**kernels, rows, window, &listed, watch)?;
                    searcher.write(&**kernels, window, batches);
                }
                batches.iter().for_each(&mut *take);
            }
            Ok(())
        })
    }
}
