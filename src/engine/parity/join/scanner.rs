//! Meets the surviving probes with one block, by whichever scan suits them.

use super::super::list::Slice;
use super::adders::Adders;
use super::counter::Counter;
use super::hits::Hits;
use super::lookups::Lookups;
use super::meeting::Meeting;
use super::probes::Probes;
use super::tally::Tally;
use super::target::{RowStarts, Target};
use crate::simd::{Backend, Vector};

/// Probes tried to tell how common partners are.
const SAMPLE: usize = 16;

/// Counting with adders pays once a run has about this many nonzero words of partners.
const WORDS_PER_RUN: usize = 12;

pub struct Scanner<B: Backend> {
    lookups: Box<Lookups<B>>,
    hits: Box<Hits<B>>,
    adders: Box<Adders<B>>,
    starts: Box<RowStarts>,
    /// Overrides the choice of scan, for tests.
    pub forced: Option<Scan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    Adders,
    Hits,
    /// Hits without the lookups of pairs, which a handful of probes would not repay.
    FewHits,
}

impl<B: Backend> Scanner<B> {
    pub fn new(backend: B) -> Self {
        Self {
            lookups: Lookups::new(backend),
            hits: Hits::new(),
            adders: Adders::new(backend),
            starts: RowStarts::new(),
            forced: None,
        }
    }

    pub fn scan<C: Counter>(
        &mut self,
        backend: B,
        meeting: &Meeting<B>,
        block: usize,
        probes: Slice,
        tally: &mut Tally<C>,
    ) {
        match meeting.class.queens().div_ceil(2) {
            0..=2 => self.scan_with::<C, 2>(backend, meeting, block, Probes::new(probes), tally),
            3 => self.scan_with::<C, 3>(backend, meeting, block, Probes::new(probes), tally),
            _ => self.scan_with::<C, 4>(backend, meeting, block, Probes::new(probes), tally),
        }
    }

    fn scan_with<C: Counter, const PAIRS: usize>(
        &mut self,
        backend: B,
        meeting: &Meeting<B>,
        block: usize,
        probes: Probes<PAIRS>,
        tally: &mut Tally<C>,
    ) {
        let Self { lookups, hits, adders, starts, forced } = self;
        let (block, runs) = (meeting.tree.block(block), tally.runs());
        let (rows, width) = (meeting.class.queens(), meeting.class.width as usize);
        let (scan, rare, mut target) = backend.enter(
            #[inline(always)]
            || {
                lookups.fill_singles::<PAIRS>(block.planes, &meeting.squares, rows, width);
                let words = sample_words(lookups, probes);
                let scan =
                    forced.unwrap_or(if words * probes.len() > WORDS_PER_RUN * runs * SAMPLE {
                        Scan::Adders
                    } else if probes.len() > width * width {
                        Scan::Hits
                    } else {
                        Scan::FewHits
                    });
                if scan != Scan::FewHits {
                    lookups.fill_pairs::<PAIRS>(rows, width);
                }
                (scan, 4 * words < 3 * SAMPLE, Target::new(tally, block.sets, starts))
            },
        );

        match scan {
            Scan::Adders => adders.scan(backend, lookups, probes, &mut target),
            Scan::FewHits => backend.enter(
                #[inline(always)]
                move || hits.scan_few(backend, lookups, probes, &mut target),
            ),
            _ => backend.enter(
                #[inline(always)]
                move || hits.scan(backend, lookups, probes, rare, &mut target),
            ),
        }
    }
}

/// The nonzero words of partners of `SAMPLE` evenly spaced probes.
#[inline(always)]
fn sample_words<B: Backend, const PAIRS: usize>(
    lookups: &Lookups<B>,
    probes: Probes<PAIRS>,
) -> usize {
    let mut words = 0;
    for sample in 0..SAMPLE {
        let columns = probes.columns((2 * sample + 1) * probes.len() / (2 * SAMPLE));
        words += lookups.partners_by_row::<PAIRS>(columns).nonzero_lanes().count_ones() as usize;
    }
    words
}
