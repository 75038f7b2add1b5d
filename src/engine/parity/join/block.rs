//! Meets the surviving probes with one block, by whichever scan suits them.

use super::cell::Cell;
use super::hits::Hits;
use super::planes::Planes;
use super::probes::Probes;
use super::sieve::Join;
use super::tables::Tables;
use super::tally::Tally;
use super::target::{RowStarts, Target};
use super::words::Slice;
use crate::simd::{Backend, Vector};

/// Probes tried to tell how common partners are.
const SAMPLE: usize = 16;

/// Counting in planes pays once a run has about this many nonzero words of partners.
const WORDS_PER_RUN: usize = 12;

pub struct Scanner<B: Backend> {
    tables: Box<Tables<B>>,
    hits: Box<Hits<B>>,
    planes: Box<Planes<B>>,
    starts: Box<RowStarts>,
    /// Overrides the choice of scan, for tests and benchmarks.
    pub forced: Option<Scan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    Planes,
    Hits,
    /// Hits without the tables of pairs, which a handful of probes would not repay.
    FewHits,
    /// Nothing, to time the sieve alone.
    Skip,
}

impl<B: Backend> Scanner<B> {
    pub fn new(backend: B) -> Self {
        Self {
            tables: Tables::new(backend),
            hits: Hits::new(),
            planes: Planes::new(backend),
            starts: RowStarts::new(),
            forced: None,
        }
    }

    pub fn scan<C: Cell>(
        &mut self,
        backend: B,
        join: &Join<B>,
        block: usize,
        probes: Slice,
        tally: &mut Tally<C>,
    ) {
        match join.class.queens().div_ceil(2) {
            0..=2 => self.scan_with::<C, 2>(backend, join, block, Probes::new(probes), tally),
            3 => self.scan_with::<C, 3>(backend, join, block, Probes::new(probes), tally),
            4 => self.scan_with::<C, 4>(backend, join, block, Probes::new(probes), tally),
            5 => self.scan_with::<C, 5>(backend, join, block, Probes::new(probes), tally),
            _ => self.scan_with::<C, 6>(backend, join, block, Probes::new(probes), tally),
        }
    }

    fn scan_with<C: Cell, const PAIRS: usize>(
        &mut self,
        backend: B,
        join: &Join<B>,
        block: usize,
        probes: Probes<PAIRS>,
        tally: &mut Tally<C>,
    ) {
        let Self { tables, hits, planes, starts, forced } = self;
        if *forced == Some(Scan::Skip) {
            return;
        }
        let (block, runs) = (join.tree.block(block), tally.runs);
        let (rows, width) = (join.class.queens(), join.class.width as usize);
        let (scan, rare, mut target) = backend.enter(
            #[inline(always)]
            || {
                tables.fill_singles::<PAIRS>(block.planes, &join.squares, rows, width);
                let words = sample_words(tables, probes);
                let scan =
                    forced.unwrap_or(if words * probes.len > WORDS_PER_RUN * runs * SAMPLE {
                        Scan::Planes
                    } else if probes.len > width * width {
                        Scan::Hits
                    } else {
                        Scan::FewHits
                    });
                if scan != Scan::FewHits {
                    tables.fill_pairs::<PAIRS>(rows, width);
                }
                (scan, 4 * words < 3 * SAMPLE, Target::new(tally, block.sets, starts))
            },
        );

        match scan {
            // The flush has no adder for the widest cells, which are all but unused.
            Scan::Planes if size_of::<C>() <= 2 => {
                planes.scan(backend, tables, probes, &mut target)
            }
            Scan::FewHits => backend.enter(
                #[inline(always)]
                move || hits.scan_few(backend, tables, probes, &mut target),
            ),
            _ => backend.enter(
                #[inline(always)]
                move || hits.scan(backend, tables, probes, rare, &mut target),
            ),
        }
    }
}

/// The nonzero words of partners of `SAMPLE` evenly spaced probes.
#[inline(always)]
fn sample_words<B: Backend, const PAIRS: usize>(
    tables: &Tables<B>,
    probes: Probes<PAIRS>,
) -> usize {
    let mut words = 0;
    for sample in 0..SAMPLE {
        let columns = probes.columns((2 * sample + 1) * probes.len / (2 * SAMPLE));
        words += tables.partners_by_row::<PAIRS>(columns).nonzero_lanes().count_ones() as usize;
    }
    words
}
