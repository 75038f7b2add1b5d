//! What a way to fill tables must do, and the choice between the two.

use std::ops::Range;

use super::by_search::BySearch;
use super::by_stars::ByStars;
use super::grouping::Grouping;
use super::shapes::Shapes;
use crate::engine::batch::{self, BatchKernels, Take};
use crate::engine::parity::plan::ByParity;
use crate::engine::parity::search::{self, SearchKernels, Searcher};
use crate::engine::scratch::Scratch;
use crate::engine::stars::{self, Climber, StarKernels, State};
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::{Backend, OnBackend};

/// With more slots than this, a vector that is partly wasted beats two that are partly empty.
const FEW_SLOTS: usize = 8;

/// See [`Grouping::Loose`].
const SEARCH_LEAST_SHARE: f64 = 0.6;

/// A way to fill a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Stars,
    Search,
}

impl Method {
    /// The self-check, `verify` and `stress` force each of these, on each back end that they try.
    pub const ALL: [Self; 2] = [Self::Stars, Self::Search];

    pub fn name(self) -> &'static str {
        if self == Self::Stars { "stars" } else { "search" }
    }

    pub fn other(self) -> Self {
        if self == Self::Stars { Self::Search } else { Self::Stars }
    }
}

/// What the tables of one colour are, and how to fill them.
#[derive(Clone, Copy)]
pub struct Order {
    pub method: Method,
    /// Whether a check asked for the method, and so wants the kernels of the large boards.
    pub is_forced: bool,
    /// The colour's queens, and the columns, by parity.
    pub queens: ByParity<u32>,
    pub widths: ByParity<u32>,
}

/// One thread's share of a colour: some lists that have the same searched rows and columns.
pub struct Job {
    /// The places of their group of rows, and of their group of columns.
    pub row_group: usize,
    pub column_group: usize,
    /// For each slot, the places of its listed rows and its listed columns in those groups.
    pub slots: Vec<[usize; 2]>,
    /// It has this one of so many equal shares of the searched rows.
    pub piece: usize,
    pub pieces: usize,
    /// About how many cells it fills.
    pub cells: f64,
}

impl Job {
    /// Its piece of so many cores or searches.
    pub fn piece_of(&self, all: usize) -> Range<usize> {
        all * self.piece / self.pieces..all * (self.piece + 1) / self.pieces
    }
}

/// A method that is ready for the shapes of one colour.
pub trait Filler: Sync {
    /// Gives `take` a table for each searched set of rows, with a cell for each searched set of columns.
    /// `lists` has each slot's listed placements.
    fn fill(&self, job: &Job, lists: &[Vec<State>], watch: &Watch, take: Take) -> Result<()>;
}

/// What one thread's stars may hold.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub level_bytes: usize,
    pub counter_bytes: usize,
}

/// Both methods on one back end, with each thread's buffers.
pub struct Fillers {
    pub(super) star_kernels: Box<dyn stars::Kernels>,
    /// For a colour whose lists are too short to fill the widest vectors.
    pub(super) narrow_star_kernels: Box<dyn stars::Kernels>,
    pub(super) search_kernels: Box<dyn search::Kernels>,
    pub batch_kernels: Box<dyn batch::Kernels>,
    pub(super) climbers: Scratch<Climber>,
    pub(super) searchers: Scratch<Searcher>,
    pub(super) limits: Limits,
}

impl Fillers {
    /// Makes them for a pool of so many threads, once it is given a back end.
    pub fn on(threads: usize, limits: Limits) -> impl OnBackend<Output = Self> {
        struct Maker(usize, Limits);
        impl OnBackend for Maker {
            type Output = Fillers;

            fn run<B: Backend>(self, backend: B) -> Fillers {
                let narrow = || StarKernels.run(backend.narrow());
                Fillers {
                    // Split vectors are no faster than narrow ones, and their planes are emptier.
                    star_kernels: match backend.splits_vectors() {
                        true => narrow(),
                        false => StarKernels.run(backend),
                    },
                    narrow_star_kernels: narrow(),
                    search_kernels: SearchKernels.run(backend),
                    batch_kernels: BatchKernels.run(backend),
                    climbers: Scratch::new(self.0),
                    searchers: Scratch::new(self.0),
                    limits: self.1,
                }
            }
        }
        Maker(threads, limits)
    }

    /// How many lists a job should have.
    pub fn slots(&self, order: Order) -> usize {
        match order.method {
            Method::Stars => ByStars::slots(self, order),
            Method::Search => Searcher::most_slots(order.widths.odd),
        }
    }

    /// For the lines that give a job its lists.
    pub fn grouping(&self, order: Order) -> Grouping {
        let least_share = match order.method {
            Method::Stars => ByStars::least_share(order),
            Method::Search => SEARCH_LEAST_SHARE,
        };
        match self.slots(order) {
            ..=FEW_SLOTS => Grouping::Exact,
            slots => Grouping::Loose { slots, least_share },
        }
    }

    pub fn prepare<'a>(
        &'a self,
        order: Order,
        rows: &Shapes,
        columns: &Shapes,
        watch: &Watch,
    ) -> Result<Box<dyn Filler + 'a>> {
        Ok(match order.method {
            Method::Stars => Box::new(ByStars::new(self, order, rows, columns, watch)?),
            Method::Search => {
                Box::new(BySearch::new(self, rows, columns, order.widths.odd, watch)?)
            }
        })
    }
}
