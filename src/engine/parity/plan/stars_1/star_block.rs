//! The blocks of the scheme `stars-1`, and how each is cut into tasks.
//!
//! A *block* has the even halves of the columns with one key, and the rows that pair some stars of even
//! halves with some stars of odd ones. An *orientation* rotates or reverses the odd stars against the even
//! ones, and each pair of halves then goes through a whole walk. A task is some orientations of a block, on
//! all its columns or on a stretch of them.

use std::ops::{Range, RangeInclusive};

use super::columns::MEAN_WEIGHT;
use super::families::{Families, Family};
use super::sizes::{Sizes, slowness, unshared};
use super::walks;
use crate::engine::bits::members;
use crate::engine::parity::plan::sets::mirror_weight;
use crate::engine::parity::plan::sets::oriented;
use crate::engine::parity::plan::sides::{ByParity, Parity};
use crate::engine::parity::plan::task::Rectangle;

pub struct StarBlock {
    /// The keys of its columns. Only low keys, which have little work, go together.
    pub keys: RangeInclusive<u16>,
    /// Places among the layer's families of rows. Those with a higher key are left out.
    families: ByParity<Range<usize>>,
    orientation_shares: u32,
    /// The places among its even halves of the columns where a new stretch starts.
    cuts: Vec<usize>,
    /// About the cells that it has to fill, weighted by how long each takes.
    pub cost: u64,
    units: u64,
}

impl StarBlock {
    /// The blocks of a layer. The highest keys are first, so that the small ones fill the gaps at the end.
    pub fn all(families: &Families, sizes: &Sizes) -> Vec<Self> {
        let everything = ByParity::from_fn(|parity| 0..families.rows[parity].len());
        let mut blocks = Vec::new();
        let mut keys = (0..families.columns.len() as u16).rev().peekable();
        while let Some(key) = keys.next() {
            let mut whole = Self::new(families, key, everything.clone());
            if whole.cost >= sizes.task {
                blocks.extend(Self::of_key(families, key, sizes));
                continue;
            }
            while let Some(lower) =
                keys.next_if(|&lower| 3 * whole.cost < 2 * sizes.task || lower < key / 2)
            {
                whole.cost += Self::new(families, lower, everything.clone()).cost;
                whole.keys = lower..=key;
            }
            blocks.push(whole);
        }
        blocks
    }

    fn of_key(families: &Families, key: u16, sizes: &Sizes) -> Vec<Self> {
        let n = families.layer.n;
        let orientations = orientations(n);
        let columns = &families.columns[usize::from(key)];
        let units =
            sizes.task / (column_sets(families, key) * slowness(families.layer) / 32).max(1);
        let pairs = units
            / u64::from(walks::steps(n) * if sizes.keeps_orientations { orientations } else { 1 });
        let least = sizes.families.max(pairs.isqrt()) as usize;
        let runs = ByParity::from_fn(|parity| runs_of_stars(families, parity, key, least));
        let mut blocks = Vec::new();
        for even in &runs.even {
            for odd in &runs.odd {
                let mut block =
                    Self::new(families, key, ByParity { even: even.clone(), odd: odd.clone() });
                let tasks = ((block.cost + sizes.task / 2) / sizes.task).max(1);
                block.orientation_shares = if sizes.keeps_orientations {
                    1
                } else {
                    tasks.min(orientations.into()) as u32
                };
                let for_all_shares = sizes.task * u64::from(block.orientation_shares);
                block.cuts = columns.cuts(columns.weight() * for_all_shares / block.cost);
                blocks.push(block);
            }
        }
        blocks
    }

    /// A block of one task.
    fn new(families: &Families, key: u16, places: ByParity<Range<usize>>) -> Self {
        let mut block = Self {
            keys: key..=key,
            families: places,
            orientation_shares: 1,
            cuts: Vec::new(),
            cost: 0,
            units: 0,
        };
        let halves = ByParity::from_fn(|parity| -> u64 {
            block.rows(families, parity).map(|family| u64::from(family.moves.count_ones())).sum()
        });
        block.units = halves.even * halves.odd;
        let cells = block.units * column_sets(families, key);
        let star_sizes = ByParity::from_fn(|parity| {
            let stars: Vec<usize> =
                block.rows(families, parity).map(|family| family.star).collect();
            stars.len().div_ceil(stars.chunk_by(|a, b| a == b).count().max(1)).max(1) as u64
        });
        let unshared = unshared(families.layer, star_sizes, odd_halves(families, key));
        block.cost = (cells * slowness(families.layer) * unshared / 1024).max(1);
        block
    }

    fn rows<'a>(
        &self,
        families: &'a Families,
        parity: Parity,
    ) -> impl Iterator<Item = &'a Family> + use<'a> {
        let key = *self.keys.end();
        let n = families.layer.n;
        families.rows[parity][self.families[parity].clone()]
            .iter()
            .filter(move |family| counts(n, parity, family, key))
    }

    /// About how many units each of its tasks has.
    pub fn units(&self) -> usize {
        (self.units / u64::from(self.orientation_shares)) as usize
    }

    pub fn tasks(&self) -> u64 {
        u64::from(self.orientation_shares * self.stretches())
    }

    fn stretches(&self) -> u32 {
        self.cuts.len() as u32 + 1
    }

    /// The rows of one of its tasks: a rectangle for each step of the walks.
    pub fn rectangles(&self, families: &Families, task: u32) -> Vec<Rectangle> {
        let n = families.layer.n;
        let share = task / self.stretches();
        let bound = |share: u32| (1 << (orientations(n) * share / self.orientation_shares)) - 1_u32;
        let our_orientations = bound(share + 1) ^ bound(share);
        let oriented_halves = |family: &Family| {
            let half = family.half;
            members(family.moves & our_orientations)
                .map(move |orientation| oriented(half, n / 2, orientation))
        };
        let odds: Vec<u32> = self.rows(families, Parity::Odd).flat_map(oriented_halves).collect();
        // A mirror stands for the other colour on an even board, and for the reverse on an odd one.
        let weight = |half: u32| if n == 0 || mirror_weight(n, half) == n % 2 { 1 } else { 2 };
        let rectangle = |step: u32| {
            let families =
                self.rows(families, Parity::Even).filter(|family| family.moves >> step & 1 == 1);
            let evens = families.map(|family| walks::stepped(n, Parity::Even, family.half, step));
            Rectangle {
                evens: evens.map(|half| (half, weight(half))).collect(),
                odds: odds.iter().map(|&half| walks::stepped(n, Parity::Odd, half, step)).collect(),
            }
        };
        (0..walks::steps(n)).map(rectangle).collect()
    }

    /// Which of the block's even halves of the columns one of its tasks has.
    pub fn stretch(&self, halves: usize, task: u32) -> Range<usize> {
        let stretch = (task % self.stretches()) as usize;
        let start = self.cuts[..stretch].last().map_or(0, |&cut| cut);
        start..self.cuts.get(stretch).map_or(halves, |&cut| cut)
    }
}

fn orientations(n: u32) -> u32 {
    (n / 2 * 2).max(1)
}

/// Whether a family may be a half of the rows, or the odd half of the columns, beside this key.
fn counts(n: u32, parity: Parity, family: &Family, key: u16) -> bool {
    family.key <= key || (n % 2 == 1 && parity == Parity::Odd)
}

/// The sets of columns whose even half has this key, weighted by how long each takes.
fn column_sets(families: &Families, key: u16) -> u64 {
    let weight = families.columns[usize::from(key)].weight();
    (odd_halves(families, key) * weight).div_ceil(MEAN_WEIGHT)
}

/// How many odd halves of the columns count beside this key.
fn odd_halves(families: &Families, key: u16) -> u64 {
    let counts = |family: &&Family| counts(families.layer.n, Parity::Odd, family, key);
    families.rows.odd.iter().filter(counts).map(|family| u64::from(family.moves.count_ones())).sum()
}

/// Cuts the families of one half into runs of whole stars, each with at `least` so many that count.
fn runs_of_stars(families: &Families, parity: Parity, key: u16, least: usize) -> Vec<Range<usize>> {
    let all = &families.rows[parity];
    let counting = |run: &[Family]| {
        run.iter().filter(|family| counts(families.layer.n, parity, family, key)).count()
    };
    let mut runs = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for star in all.chunk_by(|a, b| a.star == b.star) {
        end += star.len();
        if counting(&all[start..end]) >= least && 2 * counting(&all[end..]) >= least {
            runs.push(start..end);
            start = end;
        }
    }
    runs.push(start..end);
    runs
}
