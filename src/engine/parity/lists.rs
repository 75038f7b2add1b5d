//! The lists of one task: made once and kept if they fit its memory, or else piece by piece.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use rayon::prelude::*;

use super::columns::{Columns, PROBES, TREE};
use super::join::{Class, Lister, Tree, Words};
use super::memory::{Allowance, GROWING_TREE_BYTES, KEPT_BYTES};
use super::model::run_length;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// The probes or the tree of one colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ListName {
    pub role: usize,
    pub colour: usize,
    /// The rows of each of its classes: one for probes, and any number for a grove.
    pub rows: Vec<u32>,
}

impl ListName {
    /// The rows and columns that its classes cover.
    pub fn class(&self, columns: &Columns) -> Class {
        let rows = self.rows.iter().fold(0, |all, rows| all | rows);
        Class { rows, width: columns.widths[self.role] }
    }

    fn likely_len(&self, columns: &Columns) -> f64 {
        let run = run_length(self.rows[0].count_ones(), columns.widths[self.role]);
        run * (self.rows.len() * columns.sets[self.role].len()) as f64
    }
}

pub enum List<B: Backend> {
    /// The probes of each tile.
    Probes(Vec<Words>),
    Tree(Box<Tree<B>>),
}

impl<B: Backend> List<B> {
    pub fn bytes(&self) -> usize {
        match self {
            List::Probes(tiles) => tiles.iter().map(Words::bytes).sum(),
            List::Tree(tree) => tree.bytes(),
        }
    }
}

pub type Lists<B> = HashMap<ListName, List<B>>;

#[derive(Clone, Copy)]
pub struct ListMaker<'a, B> {
    pub backend: B,
    pub columns: &'a Columns,
    pub watch: &'a Watch<'a>,
}

impl<B: Backend> ListMaker<'_, B> {
    /// Whether `bytes` would hold these lists, with the longest still growing.
    pub fn likely_to_fit(self, names: &BTreeSet<&ListName>, bytes: usize) -> bool {
        let lens = names.iter().map(|name| name.likely_len(self.columns));
        let growing = lens.clone().fold(0.0, f64::max) * GROWING_TREE_BYTES as f64;
        lens.sum::<f64>() * KEPT_BYTES as f64 + growing < bytes as f64
    }

    /// Every list, unless they need more than `bytes`.
    pub fn all(self, names: &BTreeSet<&ListName>, bytes: usize) -> Result<Option<Lists<B>>> {
        let allowance = Allowance::new(bytes);
        let make = |&name: &&ListName| {
            let list = self.watch.work(Stage::Lists, || self.whole(name, &allowance))?;
            Ok(list.map(|list| (name.clone(), list)))
        };
        // Trees go first: they take longest, and need the most room as they grow.
        names.iter().rev().collect::<Vec<_>>().into_par_iter().with_max_len(1).map(make).collect()
    }

    fn whole(self, name: &ListName, allowance: &Allowance) -> Result<Option<List<B>>> {
        let mut held = 0;
        if name.role == TREE {
            let fits = |len: usize| allowance.resize(&mut held, len * GROWING_TREE_BYTES);
            let (tree, end) = self.tree_from(name, 0, fits)?;
            let whole = end == name.rows.len() * self.columns.sets[TREE].len()
                && allowance.resize(&mut held, tree.bytes());
            return Ok(whole.then_some(List::Tree(Box::new(tree))));
        }
        let lister = Lister::new(self.backend, name.class(self.columns));
        let (mut tiles, mut bytes) = (Vec::new(), 0);
        for tile in self.columns.tiles() {
            let mut probes = Words::default();
            for (run, set) in self.columns.taken(name.colour, PROBES, tile).enumerate() {
                self.watch.check()?;
                lister.probes(self.backend, set, run, &mut probes);
                if !allowance.resize(&mut held, bytes + probes.bytes()) {
                    return Ok(None);
                }
            }
            bytes = held;
            tiles.push(probes);
        }
        Ok(Some(List::Probes(tiles)))
    }

    /// A tree of the tally's rows from `first` on, while `fits` allows more placements. Returns
    /// the first row that it leaves out.
    pub fn tree_from(
        self,
        name: &ListName,
        first: usize,
        mut fits: impl FnMut(usize) -> bool,
    ) -> Result<(Tree<B>, usize)> {
        let (whole, sets) = (name.class(self.columns), self.columns.sets[TREE].len());
        let (mut signatures, mut end) = (Words::default(), first);
        'classes: for &rows in &name.rows[first / sets..] {
            let lister = Lister::new(self.backend, Class { rows, ..whole });
            for set in self.columns.taken(name.colour, TREE, end % sets..sets) {
                self.watch.check()?;
                lister.signatures(self.backend, set, end, &mut signatures);
                end += 1;
                if !fits(signatures.len) {
                    break 'classes;
                }
            }
        }
        Ok((Tree::new(self.backend, whole, signatures, self.watch)?, end))
    }

    /// Fills `probes` with a tile's placements, and hands them on whenever there are `slice`.
    pub fn stream_probes(
        self,
        (name, lister): (&ListName, &Lister),
        tile: Range<usize>,
        slice: usize,
        mut consume: impl FnMut(&Words) -> Result<()>,
    ) -> Result<()> {
        let (mut probes, runs) = (Words::default(), tile.len());
        for (run, set) in self.columns.taken(name.colour, PROBES, tile).enumerate() {
            self.watch.check()?;
            lister.probes(self.backend, set, run, &mut probes);
            if probes.len >= slice || run + 1 == runs {
                consume(&probes)?;
                probes.len = 0;
            }
        }
        Ok(())
    }
}
