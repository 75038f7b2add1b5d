//! The loops that are compiled for each back end. All else is compiled once.

use super::cell_counters::{CellCounters, Fields};
use super::children::{Finished, Names, Onward, Parting};
use super::feed::Feed;
use super::frontier::Frontier;
use super::window::Window;
use crate::engine::tables::batch::{Batch, Shorts};
use crate::simd::Backend;

pub trait Kernels: Sync {
    fn feed(&self, feed: &mut Feed, top: &mut Frontier, twins: bool);

    /// A pass over the last of `frontiers`, whose children go to those before it.
    fn pass(&self, frontiers: &mut [Frontier], twins: bool, draining: bool);

    /// A pass over the last row of a table. Each queen adds one to a cell, and it returns their number.
    fn finish(
        &self,
        frontier: &mut Frontier,
        cells: &mut CellCounters,
        names: &mut Names,
        draining: bool,
    ) -> usize;

    /// Copies the wanted cells of a window.
    fn write(&self, cells: &mut CellCounters, window: &Window, to: &mut Batch);
}

pub fn kernels_on<B: Backend>(backend: B) -> Box<dyn Kernels> {
    Box::new(On(backend))
}

struct On<B>(B);

impl<B: Backend> Kernels for On<B> {
    fn feed(&self, feed: &mut Feed, top: &mut Frontier, twins: bool) {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            || feed.run(backend, &mut Onward { frontier: top.appending(backend), twins }),
        );
    }

    fn pass(&self, frontiers: &mut [Frontier], twins: bool, draining: bool) {
        let backend = self.0;
        let left = frontiers.len() - 1;
        macro_rules! passes {
            ($($left:literal)+) => {
                match frontiers {
                    [_, ours, theirs, parents] if twins => backend.enter(
                        #[inline(always)]
                        || {
                            let frontiers = [ours.appending(backend), theirs.appending(backend)];
                            parents.pass::<B, 4>(backend, draining, &mut Parting(frontiers));
                        },
                    ),
                    $([.., below, parents] if left == $left => backend.enter(
                        #[inline(always)]
                        || {
                            let mut onward = Onward { frontier: below.appending(backend), twins };
                            parents.pass::<B, { $left + 1 }>(backend, draining, &mut onward);
                        },
                    ),)+
                    _ => unreachable!("the spread bound leaves a class at most 11 rows"),
                }
            };
        }
        passes!(2 3 4 5 6 7 8 9 10 11 12);
    }

    fn finish(
        &self,
        frontier: &mut Frontier,
        cells: &mut CellCounters,
        names: &mut Names,
        draining: bool,
    ) -> usize {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            || {
                let mut finished = Finished::new(backend, cells, names);
                frontier.pass::<B, 2>(backend, draining, &mut finished);
                finished.close()
            },
        )
    }

    fn write(&self, cells: &mut CellCounters, window: &Window, to: &mut Batch) {
        self.0.enter(
            #[inline(always)]
            move || {
                to.write(
                    #[inline(always)]
                    |low, high| {
                        let fields = Fields::new(window.width);
                        for &(set, place) in &window.wanted {
                            (low[place], high[place]) =
                                Shorts::digits_of(cells.of_set(fields, set));
                        }
                    },
                );
            },
        );
    }
}
