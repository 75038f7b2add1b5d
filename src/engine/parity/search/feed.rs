//! Turns listed placements into the states that a search starts from.

use std::ops::Range;

use super::cells::Fields;
use super::children::Onward;
use super::frontier::{Children, MAX_FIELDS};
use crate::engine::stars::{Geometry, State};
use crate::simd::{Backend, MAX_LANES, Vector};

/// The placements of every slot, with an array for each of their words.
pub struct Listed<'a> {
    /// A vector fits after any placement.
    words: [Vec<u32>; 2],
    pub slots: Vec<Range<usize>>,
    pub geometry: &'a dyn Geometry,
}

impl<'a> Listed<'a> {
    /// In the `geometry`, both diagonals of a square must be one more than those of the square before it.
    pub fn new(lists: &[Vec<State>], geometry: &'a dyn Geometry) -> Self {
        let words = |word: usize| {
            lists.iter().flatten().map(|state| state[word]).chain([0; MAX_LANES]).collect()
        };
        let mut end = 0;
        let range = |list: &Vec<State>| {
            end += list.len();
            end - list.len()..end
        };
        Self { words: [0, 1].map(words), slots: lists.iter().map(range).collect(), geometry }
    }
}

/// Some placements of one slot, and the rows that they leave to the search.
pub struct Feed<'a> {
    pub listed: &'a Listed<'a>,
    pub placements: Range<usize>,
    pub slot: usize,
    pub fields: Fields,
    /// The diagonals of each row's first square. The last row is first.
    pub rows: &'a [[u32; 2]],
}

impl Feed<'_> {
    /// Takes placements until `top` is full.
    #[inline(always)]
    pub fn run<B: Backend>(&mut self, backend: B, top: &mut Onward<B>) {
        let all = backend.splat(self.fields.open(0) * 0x1_0001);
        let mut state = [all | backend.splat(self.slot as u32 * 0x1_0001); MAX_FIELDS];
        let [falling, rising] = &self.listed.words;
        let Range { start: mut read, end } = self.placements;
        while read < end && !top.are_full() {
            let later = end.min(read + B::LANES);
            let first = [backend.load(&falling[read..]), backend.load(&rising[read..])];
            let second = [backend.load(&falling[later..]), backend.load(&rising[later..])];
            for (field, &row) in state[1..].iter_mut().zip(self.rows) {
                let free = in_shorts(backend, free(first, row), free(second, row));
                // What leaves a low short lands among the next one's slot bits.
                *field = all & free.shift_left(self.fields.slot_bits());
            }
            let present = in_shorts(
                backend,
                backend.ones_in_first_lanes(end - read),
                backend.ones_in_first_lanes(end - later),
            );
            let state = &state[..=self.rows.len()];
            top.take(top.live(present, state), state);
            read = end.min(later + B::LANES);
        }
        self.placements.start = read;
    }
}

/// The free squares of a row whose first square has these diagonals.
#[inline(always)]
fn free<V: Vector>([falling, rising]: [V; 2], diagonals: [u32; 2]) -> V {
    falling.rotate_left((32 - diagonals[0]) % 32) & rising.rotate_left((32 - diagonals[1]) % 32)
}

/// The low shorts of two vectors, in turns.
#[inline(always)]
fn in_shorts<B: Backend>(backend: B, first: B::Vector, second: B::Vector) -> B::Vector {
    backend.splat(0xffff).select(first, second.shift_left(16))
}
