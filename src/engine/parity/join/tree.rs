//! A list split on its commonest diagonals, down to bit-sliced blocks of one vector's width.

use std::ops::Range;

use super::list::{Class, FALLING_OFFSET};
use super::words::Words;
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::{Backend, MAX_LANES, Vector};

/// No diagonal has this number, so its plane tells the placements of a block from its padding.
const PRESENT: u32 = 31;

/// Nodes are in preorder. One of `blocks` blocks has `2 * blocks - 1` nodes under and with it.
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
    /// For each placement of each block, the number of its column set.
    sets: Vec<u16>,
    /// What a promise of each diagonal is worth: probes take the same ones often, too.
    worth: [u32; 64],
}

#[derive(Clone, Copy)]
pub struct Block<'a, B: Backend> {
    pub planes: &'a [B::Vector],
    pub sets: &'a [u16],
}

type Arrays<'a> = [&'a mut [u32]; 3];

impl<B: Backend> Tree<B> {
    pub fn new(backend: B, class: Class, mut signatures: Words, watch: &Watch) -> Result<Self> {
        let span = (32 - class.rows.leading_zeros()).saturating_sub(1);
        let diagonals =
            [FALLING_OFFSET - span..FALLING_OFFSET + class.width, 0..span + class.width];
        let (len, blocks) = (signatures.len, signatures.len.div_ceil(B::BITS));
        let mut tree = Self {
            nodes: Vec::with_capacity(2 * blocks),
            planes: Vec::with_capacity(blocks * (1 + 2 * diagonals[1].len())),
            sets: Vec::with_capacity(blocks * B::BITS),
            diagonals,
            worth: [0; 64],
        };
        if len == 0 {
            return Ok(tree);
        }
        // The padding takes every diagonal, so it fits wherever a side is short of a block.
        let (padded, mut spare) = (blocks * B::BITS, Words::default());
        spare.reserve::<3>(padded);
        signatures.reserve::<3>(B::BITS);
        let [mut arrays, mut spare] = [&mut signatures, &mut spare]
            .map(|words| words.arrays.each_mut().map(|array| &mut **array));
        for (array, padding) in arrays.iter_mut().zip([u32::MAX, u32::MAX, 0]) {
            array[len..padded].fill(padding);
        }
        tree.worth = backend.enter(
            #[inline(always)]
            || count_takers(backend, &arrays, 0..len).0,
        );
        tree.grow(backend, &mut arrays, &mut spare, 0..padded, watch)?;
        Ok(tree)
    }

    /// Returns the diagonals common to `range`, which is whole blocks.
    fn grow(
        &mut self,
        backend: B,
        arrays: &mut Arrays,
        spare: &mut Arrays,
        range: Range<usize>,
        watch: &Watch,
    ) -> Result<[u32; 2]> {
        let node = self.nodes.len();
        self.nodes.push(Node::default());
        if range.len() <= B::BITS {
            self.nodes[node].common = self.slice_block(backend, arrays, range);
            return Ok(self.nodes[node].common);
        }
        watch.check()?;
        let takers = backend.enter(
            #[inline(always)]
            || {
                let best = self.best_split(count_takers(backend, arrays, range.clone()));
                let (word, bit) = (best / 32, best as u32 % 32);
                move_takers_first(backend, arrays, spare, range.clone(), word, bit)
            },
        );
        // The second side promises nothing, so it takes the takers that fill no block.
        let first_blocks = (takers / B::BITS).clamp(1, (range.len() - 1) / B::BITS);
        let middle = range.start + first_blocks * B::BITS;
        let first = self.grow(backend, arrays, spare, range.start..middle, watch)?;
        let second = self.grow(backend, arrays, spare, middle..range.end, watch)?;
        let common = [first[0] & second[0], first[1] & second[1]];
        self.nodes[node] = Node { common, first_blocks: first_blocks as u32 };
        Ok(common)
    }

    /// The diagonal that is worth most to the placements that take it, among those that can fill a
    /// block and do not fill all.
    #[inline(always)]
    fn best_split(&self, (takers, sampled): ([u32; 64], u32)) -> usize {
        let gain = |diagonal: usize| match takers[diagonal] {
            takers if takers == sampled => 0,
            takers if takers as usize >= B::BITS || sampled as usize > 4 * B::BITS => {
                takers * self.worth[diagonal]
            }
            takers => takers,
        };
        (0..64).max_by_key(|&diagonal| gain(diagonal)).unwrap_or(0)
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

/// How many placements take each falling and each rising diagonal, out of how many.
#[inline(always)]
fn count_takers<B: Backend>(backend: B, arrays: &Arrays, range: Range<usize>) -> ([u32; 64], u32) {
    // Byte counters hold 255 vectors; a larger range is sampled.
    let vectors = range.len() / B::LANES;
    let step = vectors.div_ceil(255).max(1);
    let sampled = (vectors.div_ceil(step) * B::LANES) as u32;
    let mut takers = [0; 64];
    for (word, array) in arrays[..2].iter().enumerate() {
        let mut counters = [backend.zero(); 8];
        for vector in (0..vectors).step_by(step) {
            let taken = backend.load(&array[range.start + vector * B::LANES..]);
            for (shift, counter) in counters.iter_mut().enumerate() {
                let bits = taken.shift_right(shift as u32) & backend.splat(0x0101_0101);
                *counter = counter.wrapping_add(bits);
            }
        }
        for (shift, counter) in counters.into_iter().enumerate() {
            for byte in 0..2 {
                let mut lanes = [0; MAX_LANES];
                backend
                    .store(counter.shift_right(8 * byte) & backend.splat(0x00ff_00ff), &mut lanes);
                let sums: u32 = lanes[..B::LANES].iter().sum();
                let diagonal = 32 * word + 8 * byte as usize + shift;
                (takers[diagonal], takers[diagonal + 16]) = (sums & 0xffff, sums >> 16);
            }
        }
    }
    (takers, sampled)
}

/// Returns how many placements take the diagonal.
#[inline(always)]
fn move_takers_first<B: Backend>(
    backend: B,
    arrays: &mut Arrays,
    spare: &mut Arrays,
    range: Range<usize>,
    word: usize,
    bit: u32,
) -> usize {
    let (mut read, mut takers, mut others) = (range.start, range.start, 0);
    while read < range.end {
        let lacking = (backend.load(&arrays[word][read..]) & backend.splat(1 << bit)).zero_lanes();
        for (array, spare) in arrays.iter_mut().zip(spare.iter_mut()) {
            let words = backend.load(&array[read..]);
            backend.store_lanes(words, lacking, &mut spare[others..]);
            backend.store_lanes(words, lacking ^ B::ALL_LANES, &mut array[takers..]);
        }
        others += lacking.count_ones() as usize;
        takers += B::LANES - lacking.count_ones() as usize;
        read += B::LANES;
    }

    for (array, spare) in arrays.iter_mut().zip(spare.iter()) {
        array[takers..read].copy_from_slice(&spare[..others]);
    }
    takers - range.start
}
