//! Meets the surviving probes with one block.

use super::super::list::Slice;
use super::adders::Adders;
use super::lookups::Lookups;
use super::meeting::Meeting;
use super::probes::Probes;
use super::tally::Tally;
use super::target::{RowStarts, Target};
use crate::simd::Backend;

pub struct Scanner<B: Backend> {
    lookups: Box<Lookups<B>>,
    adders: Box<Adders<B>>,
    starts: Box<RowStarts>,
}

impl<B: Backend> Scanner<B> {
    pub fn new(backend: B) -> Self {
        Self {
            lookups: Lookups::new(backend),
            adders: Adders::new(backend),
            starts: RowStarts::new(),
        }
    }

    pub fn scan<const CARRIES: bool>(
        &mut self,
        backend: B,
        meeting: &Meeting<B>,
        block: usize,
        probes: Slice,
        tally: &mut Tally<CARRIES>,
    ) {
        match meeting.class.queens().div_ceil(2) {
            0..=2 => {
                self.scan_with::<CARRIES, 2>(backend, meeting, block, Probes::new(probes), tally)
            }
            3 => self.scan_with::<CARRIES, 3>(backend, meeting, block, Probes::new(probes), tally),
            _ => self.scan_with::<CARRIES, 4>(backend, meeting, block, Probes::new(probes), tally),
        }
    }

    fn scan_with<const CARRIES: bool, const PAIRS: usize>(
        &mut self,
        backend: B,
        meeting: &Meeting<B>,
        block: usize,
        probes: Probes<PAIRS>,
        tally: &mut Tally<CARRIES>,
    ) {
        let Self { lookups, adders, starts } = self;
        let block = meeting.tree.block(block);
        let (rows, width) = (meeting.class.queens(), meeting.class.width as usize);
        let mut target = backend.enter(
            #[inline(always)]
            || {
                lookups.fill_singles::<PAIRS>(block.planes, &meeting.squares, rows, width);
                lookups.fill_pairs::<PAIRS>(rows, width);
                Target::new(tally, block.sets, starts)
            },
        );
        adders.scan(backend, lookups, probes, &mut target);
    }
}
