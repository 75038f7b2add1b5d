//! The lists of one task: made once and kept if they fit its memory, or else piece by piece.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use rayon::prelude::*;

use super::columns::{Columns, PROBES, TREE};
use super::join::{Class, Lister, Tree, Words};
use super::memory::{Allowance, GROWING_TREE_BYTES};
use super::model::run_length;
use super::sets::split;
use super::units::{Shape, Unit};
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// The probes or the tree of one colour, on some rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ListName {
    pub role: usize,
    pub colour: usize,
    pub class: Class,
}

impl ListName {
    /// The probes and the tree of a shape, and where the tree lies from the probes.
    pub fn of_shape(columns: &Columns, colour: usize, shape: Shape) -> ([Self; 2], [i32; 2]) {
        let shape = columns.parities.map(|parity| shape[parity]);
        let first_rows = shape.map(|rows| rows.trailing_zeros() % 32);
        let names = [PROBES, TREE].map(|role| {
            let rows = split(shape[role] >> first_rows[role])[0];
            Self { role, colour, class: Class { rows, width: columns.widths[role] } }
        });
        // An empty class may stand anywhere an odd distance away.
        let rows_below = (first_rows[TREE] as i32 - first_rows[PROBES] as i32) | 1;
        (names, [rows_below, columns.parities[TREE] as i32 - columns.parities[PROBES] as i32])
    }

    fn likely_bytes(self, columns: &Columns) -> f64 {
        let run = run_length(self.class.queens() as u32, self.class.width);
        run * columns.sets[self.role].len() as f64 * [8.0, 10.0][self.role]
    }
}

pub enum List<B: Backend> {
    /// The probes of each tile.
    Probes(Vec<Words>),
    Tree(Box<Tree<B>>),
}

pub type Lists<B> = HashMap<ListName, List<B>>;

#[derive(Clone, Copy)]
pub struct ListMaker<'a, B> {
    pub backend: B,
    pub columns: &'a Columns,
    pub watch: &'a Watch<'a>,
}

impl<B: Backend> ListMaker<'_, B> {
    pub fn names(self, n: u32, units: &[Unit]) -> BTreeSet<ListName> {
        let shapes = units.iter().flat_map(|unit| unit.shapes(n).into_iter().enumerate());
        shapes
            .flat_map(|(colour, shape)| ListName::of_shape(self.columns, colour, shape).0)
            .collect()
    }

    pub fn likely_to_fit(self, names: &BTreeSet<ListName>, bytes: usize) -> bool {
        names.iter().map(|name| name.likely_bytes(self.columns)).sum::<f64>() < bytes as f64
    }

    /// Every list, unless they need more than `bytes`.
    pub fn all(self, names: &BTreeSet<ListName>, bytes: usize) -> Result<Option<Lists<B>>> {
        let allowance = Allowance::new(bytes);
        let make = |&name: &ListName| {
            let list = self.watch.work(Stage::Lists, || self.whole(name, &allowance))?;
            Ok(list.map(|list| (name, list)))
        };
        // Trees go first: they take longest, and need the most room as they grow.
        names.iter().rev().collect::<Vec<_>>().into_par_iter().with_max_len(1).map(make).collect()
    }

    pub fn whole(self, name: ListName, allowance: &Allowance) -> Result<Option<List<B>>> {
        let lister = Lister::new(self.backend, name.class);
        let mut held = 0;
        if name.role == TREE {
            let fits = |len: usize| allowance.resize(&mut held, len * GROWING_TREE_BYTES);
            let (tree, end) = self.tree_from(name, &lister, 0, fits)?;
            let whole =
                end == self.columns.sets[TREE].len() && allowance.resize(&mut held, tree.bytes());
            return Ok(whole.then_some(List::Tree(Box::new(tree))));
        }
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

    /// A tree of the column sets from `first` on, while `fits` allows more placements. Returns
    /// the first set that it leaves out.
    pub fn tree_from(
        self,
        name: ListName,
        lister: &Lister,
        first: usize,
        mut fits: impl FnMut(usize) -> bool,
    ) -> Result<(Tree<B>, usize)> {
        let (mut signatures, mut end) = (Words::default(), first);
        for set in self.columns.taken(name.colour, TREE, first..self.columns.sets[TREE].len()) {
            self.watch.check()?;
            lister.signatures(self.backend, set, end, &mut signatures);
            end += 1;
            if !fits(signatures.len) {
                break;
            }
        }
        Ok((Tree::new(self.backend, name.class, signatures, self.watch)?, end))
    }

    /// Fills `probes` with a tile's placements, and hands them on whenever there are `slice`.
    pub fn stream_probes(
        self,
        (name, lister): (ListName, &Lister),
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
