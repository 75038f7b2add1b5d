//! A list split on its commonest diagonals, down to bit-sliced blocks of one vector's width.

use std::ops::Range;

use super::super::list::Words;
use super::super::list::{Class, FALLING_OFFSET};
use super::splitter::{Arrays, Splitter};
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::{Backend, Vector};

/// No diagonal has this number, so its plane tells the placements of a block from its padding.
const PRESENT: u32 = 31;

/// Nodes are in preorder. A subtree of b blocks has 2b - 1 of them.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The falling and rising diagonals that every placement under it takes.
    pub common: [u32; 2],
    /// Blocks under its first child.
    pub first_blocks: u32,
}

pub struct Tree<B: Backend> {
    pub nodes: Vec<Node>,
    /// The falling and rising diagonals that cross the class.
    diagonals: [Range<u32>; 2],
    /// For each block, `PRESENT` and then each diagonal: the placements that leave it free.
    planes: Vec<B::Vector>,
    /// For each placement of each block, its row of the tally.
    sets: Vec<u16>,
}

#[derive(Clone, Copy)]
pub struct Block<'a, B: Backend> {
    pub planes: &'a [B::Vector],
    pub sets: &'a [u16],
}

impl<B: Backend> Tree<B> {
    pub fn new(backend: B, class: Class, mut signatures: Words, watch: &Watch) -> Result<Self> {
        let span = (32 - class.rows.leading_zeros()).saturating_sub(1);
        let diagonals =
            [FALLING_OFFSET - span..FALLING_OFFSET + class.width, 0..span + class.width];
        let blocks = signatures.len().div_ceil(B::BITS);
        let mut tree = Self {
            nodes: Vec::with_capacity(2 * blocks),
            planes: Vec::with_capacity(blocks * (1 + 2 * diagonals[1].len())),
            sets: Vec::with_capacity(blocks * B::BITS),
            diagonals,
        };
        if blocks > 0 {
            let mut spare = Words::default();
            let mut splitter = Splitter::new(backend, &mut signatures, &mut spare);
            tree.grow(backend, &mut splitter, 0..blocks * B::BITS, watch)?;
        }
        Ok(tree)
    }

    /// Returns the diagonals common to `range`, which is whole blocks.
    fn grow(
        &mut self,
        backend: B,
        splitter: &mut Splitter,
        range: Range<usize>,
        watch: &Watch,
    ) -> Result<[u32; 2]> {
        let node = self.nodes.len();
        self.nodes.push(Node::default());
        if range.len() <= B::BITS {
            self.nodes[node].common = self.slice_block(backend, &splitter.arrays, range);
            return Ok(self.nodes[node].common);
        }
        watch.check()?;
        let takers = splitter.split(backend, range.clone());
        // The second side promises nothing, so it takes the takers that fill no block.
        let first_blocks = (takers / B::BITS).clamp(1, (range.len() - 1) / B::BITS);
        let middle = range.start + first_blocks * B::BITS;
        let first = self.grow(backend, splitter, range.start..middle, watch)?;
        let second = self.grow(backend, splitter, middle..range.end, watch)?;
        let common = [first[0] & second[0], first[1] & second[1]];
        self.nodes[node] = Node { common, first_blocks: first_blocks as u32 };
        Ok(common)
    }

    fn slice_block(&mut self, backend: B, arrays: &Arrays, range: Range<usize>) -> [u32; 2] {
        backend.enter(
            #[inline(always)]
            || {
                let mut common = [0; 2];
                for word in 0..2 {
                    let block = &arrays[word][range.start..][..B::BITS];
                    common[word] = block.iter().fold(u32::MAX, |all, taken| all & taken);
                    let taken = transpose_bits(backend, block);
                    let present = (word == 0).then_some(PRESENT);
                    for diagonal in present.into_iter().chain(self.diagonals[word].clone()) {
                        self.planes.push(taken[diagonal as usize] ^ backend.splat(u32::MAX));
                    }
                }
                let sets = &arrays[2][range.start..][..B::BITS];
                self.sets
                    .extend((0..B::BITS).map(|bit| sets[bit % 32 * B::LANES + bit / 32] as u16));
                common
            },
        )
    }

    pub fn blocks(&self) -> usize {
        self.sets.len() / B::BITS
    }

    #[inline(always)]
    pub fn block(&self, number: usize) -> Block<'_, B> {
        let planes = 1 + 2 * self.diagonals[1].len();
        Block {
            planes: &self.planes[number * planes..][..planes],
            sets: &self.sets[number * B::BITS..][..B::BITS],
        }
    }

    /// Where a block has a diagonal's plane. One that misses the class is free for all present.
    pub fn plane_of(&self, direction: usize, diagonal: i32) -> u8 {
        let range = &self.diagonals[direction];
        match u32::try_from(diagonal) {
            Ok(diagonal) if range.contains(&diagonal) => {
                (1 + direction * range.len()) as u8 + (diagonal - range.start) as u8
            }
            _ => 0,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.planes[..]) + size_of_val(&self.sets[..]) + size_of_val(&self.nodes[..])
    }
}

/// Bit b of lane l of vector d is bit d of word `b * LANES + l`.
#[inline(always)]
fn transpose_bits<B: Backend>(backend: B, block: &[u32]) -> [B::Vector; 32] {
    let mut rows = [backend.zero(); 32];
    for (row, words) in rows.iter_mut().zip(block.chunks_exact(B::LANES)) {
        *row = backend.load(words);
    }
    for (by, mask) in
        [(16, 0xffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
    {
        for pair in 0..16 {
            let low = pair / by * 2 * by + pair % by;
            (rows[low], rows[low + by]) =
                swap_bits(rows[low], rows[low + by], by as u32, backend.splat(mask));
        }
    }
    rows
}

/// Trades the bits of `low` outside `mask` for the bits of `high` inside it.
#[inline(always)]
pub fn swap_bits<V: Vector>(low: V, high: V, by: u32, mask: V) -> (V, V) {
    (mask.select(low, high.shift_left(by)), mask.select(low.shift_right(by), high))
}
