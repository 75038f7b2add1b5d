//! Both methods on one back end, and the choice between them.

use super::batch;
use super::by_search::{BySearch, SearchTools};
use super::by_stars::StarTools;
use super::filler::{Filler, Limits, Method, Request};
use super::grouping::Grouping;
use super::search::Searcher;
use super::shapes::Shapes;
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::{Backend, OnBackend};

/// With more slots than this, a vector that is partly wasted beats two that are partly empty. In jobs of
/// just this many, giving spare slots away gains nothing.
const FEW_SLOTS: usize = 8;

/// See [`Grouping::Loose`].
const SEARCH_LEAST_SHARE: f64 = 0.8;

pub struct Fillers {
    stars: StarTools,
    search: SearchTools,
    pub batch_kernels: Box<dyn batch::Kernels>,
}

impl Fillers {
    /// Makes them for a pool of so many threads, once it is given a back end.
    pub fn on(threads: usize, limits: Limits) -> impl OnBackend<Output = Self> {
        struct Maker(usize, Limits);
        impl OnBackend for Maker {
            type Output = Fillers;

            fn run<B: Backend>(self, backend: B) -> Fillers {
                Fillers {
                    stars: StarTools::new(backend, self.0, self.1),
                    search: SearchTools::new(backend, self.0),
                    batch_kernels: batch::kernels_on(backend),
                }
            }
        }
        Maker(threads, limits)
    }

    /// How many lists a job should have, and how to group the lines that give it those.
    pub fn slots(&self, request: Request) -> (usize, Grouping) {
        let (slots, least_share) = match request.method {
            Method::Stars => self.stars.slots_and_least_share(request),
            Method::Search => (Searcher::most_slots(request.widths.searched), SEARCH_LEAST_SHARE),
        };
        match slots {
            ..=FEW_SLOTS => (slots, Grouping::Exact),
            _ => (slots, Grouping::Loose { slots, least_share }),
        }
    }

    pub fn prepare<'a>(
        &'a self,
        request: Request,
        shapes: [&Shapes; 2],
        watch: &Watch,
    ) -> Result<Box<dyn Filler + 'a>> {
        Ok(match request.method {
            Method::Stars => Box::new(self.stars.prepare(request, shapes, watch)?),
            Method::Search => {
                Box::new(BySearch::new(&self.search, shapes, request.widths.searched, watch)?)
            }
        })
    }
}
