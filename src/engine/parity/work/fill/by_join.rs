//! Tables by joins. The lists are made once for a batch, and a stand is the tables of one join.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::super::buffer::Buffer;
use super::super::cell::{Cells, LINE};
use super::super::costs::{self, GROWING_TREE_BYTES, KEPT_BYTES, MOST_IN_A_STAND, TALLY_LINES};
use super::super::settings::Settings;
use super::groves::{Pairing, arrange};
use super::originals::Originals;
use crate::engine::parallel;
use crate::engine::parity::join::{Meeting, Sieve, Tally, Tree};
use crate::engine::parity::list::{Class, Lister, Words};
use crate::engine::parity::plan::ByParity;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::{Backend, MAX_LANES};

pub struct ByJoin<B: Backend> {
    pairings: Vec<Pairing>,
    lists: Lists,
    /// For each of `lists.probes`, by tile.
    probes: Vec<Vec<Words>>,
    /// For each of `lists.groves`.
    trees: Vec<Tree<B>>,
    even_width: u32,
    lines: usize,
    /// The cells of a packed table, over any tile.
    pub packed_len: usize,
    /// Whether a join is first tried without carries.
    in_bytes: bool,
    slice: usize,
}

/// The rows of the lists that some pairings need, each once and in order.
struct Lists {
    probes: Vec<u32>,
    groves: Vec<Vec<u32>>,
}

impl Lists {
    fn of(pairings: &[Pairing]) -> Self {
        let mut probes: Vec<u32> = pairings.iter().map(|pairing| pairing.probes).collect();
        probes.sort_unstable();
        probes.dedup();
        let mut groves: Vec<Vec<u32>> = pairings.iter().map(|it| it.grove.clone()).collect();
        groves.sort_unstable();
        groves.dedup();
        Self { probes, groves }
    }

    /// The places of a pairing's probes and of its grove.
    fn places(&self, pairing: &Pairing) -> [usize; 2] {
        let probes = self.probes.binary_search(&pairing.probes);
        let grove = self.groves.binary_search(&pairing.grove);
        [probes, grove].map(|place| place.expect("every pairing has its lists"))
    }
}

/// Bytes that the lists of one colour may still take.
struct Allowance(AtomicUsize);

impl Allowance {
    /// Changes a share from `held` bytes to `wanted`, unless too few are left.
    fn resize(&self, held: &mut usize, wanted: usize) -> Option<()> {
        self.0.fetch_update(Relaxed, Relaxed, |left| (left + *held).checked_sub(wanted)).ok()?;
        *held = wanted;
        Some(())
    }
}

impl<B: Backend> ByJoin<B> {
    /// Makes the lists, unless they do not fit. It also returns the number of each unit's table.
    pub fn new(
        (backend, settings): (B, &Settings),
        n: u32,
        originals: &Originals,
        classes: &[ByParity<u32>],
        watch: &Watch,
    ) -> Result<Option<(Self, Vec<usize>)>> {
        let (widths, lines) = (originals.widths, originals.odd.len());
        let (pairings, table_of_unit) = watch.work(Stage::Setup, || {
            arrange(classes, (TALLY_LINES / lines).clamp(1, MOST_IN_A_STAND))
        });
        let lists = Lists::of(&pairings);
        let Lists { probes, groves } = &lists;
        let evens: usize = originals.even.iter().map(Vec::len).sum();
        let length = |rows: u32, width: u32| costs::list_length(rows.count_ones(), width);
        let likely = length(classes[0].even, widths.even) * (probes.len() * evens) as f64
            + length(classes[0].odd, widths.odd)
                * (groves.iter().map(|grove| grove.len()).sum::<usize>() * lines) as f64;
        if likely * KEPT_BYTES as f64 > settings.memory.list_bytes as f64 {
            return Ok(None);
        }

        let allowance = Allowance(settings.memory.list_bytes.into());
        let tree = |grove: usize| {
            let grow = || Self::tree(backend, &groves[grove], originals, &allowance, watch);
            watch.work(Stage::Lists, grow)
        };
        let tiles = |rows: usize| {
            let list = || Self::probes(backend, probes[rows], originals, &allowance);
            watch.check().map(|()| watch.work(Stage::Lists, list))
        };
        let (trees, probes) = parallel::both(
            || parallel::map_while_some(groves.len(), tree),
            || parallel::map_while_some(probes.len(), tiles),
        );
        let Some((trees, probes)) = trees?.zip(probes?) else {
            return Ok(None);
        };
        let by = Self {
            pairings,
            lists,
            probes,
            trees,
            even_width: widths.even,
            lines,
            packed_len: rows_of_a_table(originals) * LINE,
            in_bytes: costs::joins_in_bytes(n),
            slice: settings.memory.slice,
        };
        Ok(Some((by, table_of_unit)))
    }

    fn tree(
        backend: B,
        grove: &[u32],
        originals: &Originals,
        allowance: &Allowance,
        watch: &Watch,
    ) -> Result<Option<Tree<B>>> {
        let whole = Class {
            rows: grove.iter().fold(0, |all, rows| all | rows),
            width: originals.widths.odd,
        };
        let (mut signatures, mut held) = (Words::default(), 0);
        for (member, &rows) in grove.iter().enumerate() {
            let lister = Lister::new(backend, Class { rows, ..whole });
            for (row, &set) in (member * rows_of_a_table(originals)..).zip(&originals.odd) {
                watch.check()?;
                lister.signatures(backend, set, row, &mut signatures);
                if allowance.resize(&mut held, signatures.len() * GROWING_TREE_BYTES).is_none() {
                    return Ok(None);
                }
            }
        }
        let tree = Tree::new(backend, whole, signatures, watch)?;
        Ok(allowance.resize(&mut held, tree.bytes()).map(|()| tree))
    }

    fn probes(
        backend: B,
        rows: u32,
        originals: &Originals,
        allowance: &Allowance,
    ) -> Option<Vec<Words>> {
        let lister = Lister::new(backend, Class { rows, width: originals.widths.even });
        let tile = |evens: &Vec<u32>| {
            let (mut probes, mut held) = (Words::default(), 0);
            for (run, &set) in evens.iter().enumerate() {
                lister.probes(backend, set, run, &mut probes);
                allowance.resize(&mut held, probes.bytes())?;
            }
            Some(probes)
        };
        originals.even.iter().map(tile).collect()
    }

    pub fn stand_sizes(&self) -> Vec<usize> {
        self.pairings.iter().map(|pairing| pairing.grove.len()).collect()
    }

    /// A stand's packed tables. There are none if even a counter with carries is full.
    pub fn fill<'a>(
        &self,
        backend: B,
        (stand, tile, runs): (usize, usize, usize),
        (sieve, packed): (&mut Sieve<B>, &'a mut Buffer),
        watch: &Watch,
    ) -> Result<Option<Cells<'a>>> {
        let (work, len) = (
            (&self.pairings[stand], tile, runs),
            self.pairings[stand].grove.len() * self.packed_len,
        );
        if self.in_bytes
            && self.join::<false>(backend, work, (sieve, packed.cells(len), &mut []), watch)?
        {
            return Ok(Some(Cells::Bytes(packed.cells(len))));
        }
        let (whole, bytes) = packed.cells::<u16>(2 * len).split_at_mut(len);
        let fits = self.join::<true>(
            backend,
            work,
            (sieve, bytemuck::cast_slice_mut(bytes), whole),
            watch,
        )?;
        Ok(fits.then_some(Cells::Shorts(whole)))
    }

    /// Counts in `bytes`, and with `CARRIES` leaves the numbers in `whole`. It returns false if a
    /// counter is full.
    fn join<const CARRIES: bool>(
        &self,
        backend: B,
        (pairing, tile, runs): (&Pairing, usize, usize),
        (sieve, bytes, whole): (&mut Sieve<B>, &mut [u8], &mut [u16]),
        watch: &Watch,
    ) -> Result<bool> {
        let class = Class { rows: pairing.probes, width: self.even_width };
        let [probes, grove] = self.lists.places(pairing);
        let meeting = Meeting::new(class, &self.trees[grove], pairing.rows_below);
        let probes = &self.probes[probes][tile];
        let mut tally = Tally::<CARRIES>::new(runs, self.lines, bytes);
        let slices = probes.len().div_ceil(self.slice);
        let bound = |slice: usize| {
            (probes.len() * slice / slices).next_multiple_of(MAX_LANES).min(probes.len())
        };
        for (from, to) in (0..slices).map(|slice| (bound(slice), bound(slice + 1))) {
            sieve.join(backend, &meeting, probes.slice(from, to - from), &mut tally, watch)?;
        }

        Ok(backend.enter(
            #[inline(always)]
            || {
                tally.write_whole(whole);
                !tally.has_a_full_counter()
            },
        ))
    }
}

/// The rows of a tally that one table takes, over the widest tile.
fn rows_of_a_table(originals: &Originals) -> usize {
    originals.even.iter().map(|tile| tile.len().div_ceil(LINE)).max().unwrap_or(0)
        * originals.odd.len()
}
