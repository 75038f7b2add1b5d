//! Takes probes down a tree, dropping at each node those that share one of its common diagonals.

use super::block::Scanner;
use super::cell::Cell;
use super::list::{Class, FALLING_OFFSET, MAX_ROWS, WINDOW};
use super::tables::SquarePlanes;
use super::tally::Tally;
use super::tree::Tree;
use super::words::{Slice, Words};
use crate::engine::bits::{full, members};
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::Backend;

/// How a class of probes lies on a tree.
pub struct Join<'a, B: Backend> {
    pub tree: &'a Tree<B>,
    pub class: Class,
    pub squares: SquarePlanes,
    /// The tree's number for the first falling and rising diagonals of a tag.
    window: [i32; 2],
}

impl<'a, B: Backend> Join<'a, B> {
    /// The tree's first square is `rows_below` board rows under the probes' and `columns_right`
    /// columns to its right. Both are odd.
    pub fn new(class: Class, tree: &'a Tree<B>, [rows_below, columns_right]: [i32; 2]) -> Self {
        let shift = [(rows_below - columns_right) / 2, -(rows_below + columns_right) / 2];
        let mut squares: SquarePlanes = [[[0; 2]; 16]; MAX_ROWS];
        for (squares, row) in squares.iter_mut().zip(members(class.rows)) {
            for (square, column) in squares.iter_mut().zip(0..class.width) {
                let diagonals = [column + FALLING_OFFSET - row, column + row];
                *square = [0, 1].map(|way| tree.plane_of(way, diagonals[way] as i32 + shift[way]));
            }
        }
        let window = [0, 1].map(|way| class.window()[way] as i32 + shift[way]);
        Self { tree, class, squares, window }
    }

    /// The tree's diagonals as bits of a tag. Those outside the window go unused.
    fn tag_bits(&self, diagonals: [u32; 2]) -> u32 {
        let [falling, rising] = [0, 1].map(|way| {
            (u64::from(diagonals[way]) << 24 >> (24 + self.window[way])) as u32 & full(WINDOW)
        });
        falling | rising << WINDOW
    }
}

/// One thread's working room.
pub struct Sieve<B: Backend> {
    /// The survivors of each filter on the way down. Each filter tests a new bit of the tag.
    levels: [Words; 2 * WINDOW as usize],
    pub scanner: Scanner<B>,
}

struct Descent<'a, B: Backend, C> {
    backend: B,
    join: &'a Join<'a, B>,
    scanner: &'a mut Scanner<B>,
    tally: &'a mut Tally<C>,
    watch: &'a Watch<'a>,
}

#[derive(Clone, Copy)]
struct Subtree {
    node: usize,
    first_block: usize,
    blocks: usize,
}

impl<B: Backend> Sieve<B> {
    pub fn new(backend: B) -> Self {
        Self { levels: Default::default(), scanner: Scanner::new(backend) }
    }

    /// Adds to `tally` each pair of a probe and a placement of the tree with no diagonal in common.
    pub fn join<C: Cell>(
        &mut self,
        backend: B,
        join: &Join<B>,
        probes: Slice,
        tally: &mut Tally<C>,
        watch: &Watch,
    ) -> Result<()> {
        let root = Subtree { node: 0, first_block: 0, blocks: join.tree.blocks() };
        if root.blocks == 0 || probes.len == 0 {
            return Ok(());
        }
        let mut descent = Descent { backend, join, scanner: &mut self.scanner, tally, watch };
        descent.filter(root, probes, 0, &mut self.levels)
    }
}

impl<B: Backend, C: Cell> Descent<'_, B, C> {
    fn filter(
        &mut self,
        at: Subtree,
        probes: Slice,
        tested: u32,
        levels: &mut [Words],
    ) -> Result<()> {
        let common = self.join.tag_bits(self.join.tree.nodes[at.node].common);
        if common == tested {
            return self.split(at, probes, tested, levels);
        }
        let (survivors, deeper) = levels.split_first_mut().expect("a level for each bit of a tag");
        survivors.len = 0;
        match self.join.class.probe_words() {
            2 => keep_lacking::<B, 2>(self.backend, probes, common, survivors),
            _ => keep_lacking::<B, 3>(self.backend, probes, common, survivors),
        }
        match survivors.len {
            0 => Ok(()),
            len => self.split(at, survivors.slice(0, len), common, deeper),
        }
    }

    fn split(
        &mut self,
        at: Subtree,
        probes: Slice,
        tested: u32,
        levels: &mut [Words],
    ) -> Result<()> {
        if at.blocks == 1 {
            self.scanner.scan(self.backend, self.join, at.first_block, probes, self.tally);
            return self.watch.check();
        }
        let blocks = self.join.tree.nodes[at.node].first_blocks as usize;
        let first = Subtree { node: at.node + 1, first_block: at.first_block, blocks };
        let second = Subtree {
            node: at.node + 2 * blocks,
            first_block: at.first_block + blocks,
            blocks: at.blocks - blocks,
        };
        self.filter(first, probes, tested, levels)?;
        self.filter(second, probes, tested, levels)
    }
}

fn keep_lacking<B: Backend, const K: usize>(backend: B, probes: Slice, bits: u32, to: &mut Words) {
    backend.enter(
        #[inline(always)]
        || {
            let bits = backend.splat(bits);
            to.append_filtered::<B, K, K>(
                backend,
                probes,
                #[inline(always)]
                |words| (words[0] & bits, words),
            );
        },
    );
}
