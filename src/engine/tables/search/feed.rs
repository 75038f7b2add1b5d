//! Turns listed placements into the states that a search starts from.

use super::cell_counters::Fields;
use super::children::Onward;
use super::frontier::{Children, MAX_FIELDS};
use crate::engine::tables::stars::{Geometry, State};
use crate::simd::{Backend, MAX_SHORTS, Vector};

/// The placements of every slot, with an array for each of their shorts. A vector fits after any placement,
/// and those past the end leave no square free.
pub struct ListedStates<'a> {
    /// By direction, the low and the high half of the free diagonals.
    halves: [[Vec<u16>; 2]; 2],
    slot_of_each: Vec<u16>,
    /// How many each slot has.
    pub lengths: Vec<usize>,
    pub geometry: &'a dyn Geometry,
}

impl<'a> ListedStates<'a> {
    /// In the `geometry`, both diagonals of a square must be one more than those of the square before it.
    pub fn new(lists: &[Vec<State>], geometry: &'a dyn Geometry) -> Self {
        let lengths: Vec<usize> = lists.iter().map(Vec::len).collect();
        let shorts = |short: &dyn Fn(usize, &State) -> u16| {
            let mut shorts = Vec::with_capacity(lengths.iter().sum::<usize>() + MAX_SHORTS);
            for (slot, list) in lists.iter().enumerate() {
                shorts.extend(list.iter().map(|state| short(slot, state)));
            }
            shorts.extend([0; MAX_SHORTS]);
            shorts
        };
        let half = |word: usize, shift: u32| shorts(&|_, state| (state[word] >> shift) as u16);
        let halves = [0, 1].map(|word| [half(word, 0), half(word, 16)]);
        Self { halves, slot_of_each: shorts(&|slot, _| slot as u16), lengths, geometry }
    }

    /// Sixteen diagonals of one direction, from the `first` on, modulo 32.
    fn diagonals(&self, direction: usize, first: u32) -> Diagonals<'_> {
        let before = first.wrapping_sub(1) % 32;
        let half = before as usize / 16;
        Diagonals {
            lower: &self.halves[direction][half],
            upper: &self.halves[direction][1 - half],
            factor: 0x1_0001 << (15 - before % 16),
        }
    }
}

/// The top of one half of a word, and then the bottom of the other. One factor shifts both into place.
#[derive(Clone, Copy)]
struct Diagonals<'a> {
    lower: &'a [u16],
    upper: &'a [u16],
    /// It is there twice, to fill a lane.
    factor: u32,
}

impl Diagonals<'_> {
    #[inline(always)]
    fn free<B: Backend>(self, backend: B, placement: usize) -> B::Vector {
        let factor = backend.splat(self.factor);
        backend.load_shorts(&self.lower[placement..]).high_product16(factor)
            | backend.load_shorts(&self.upper[placement..]).low_product16(factor)
    }
}

/// The placements that are still to start a search, and the rows that they leave to it.
pub struct Feed<'a> {
    slot_of_each: &'a [u16],
    next: usize,
    fields: Fields,
    /// The diagonals of each row's squares, as they lie in its field.
    rows: Vec<[Diagonals<'a>; 2]>,
}

impl<'a> Feed<'a> {
    /// The `rows` come with the last first, and their squares start at `first_column`.
    pub fn new(listed: &'a ListedStates, rows: &[u32], first_column: u32, fields: Fields) -> Self {
        let diagonals = |&row: &u32| {
            let first = listed.geometry.diagonals(row, first_column);
            [0, 1].map(|way| listed.diagonals(way, first[way].wrapping_sub(fields.slot_bits())))
        };
        let rows = rows.iter().map(diagonals).collect();
        Self { slot_of_each: &listed.slot_of_each, next: 0, fields, rows }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.next + MAX_SHORTS >= self.slot_of_each.len()
    }

    /// Takes placements until `top` is full. There must be a row.
    #[inline(always)]
    pub fn run<B: Backend>(&mut self, backend: B, top: &mut Onward<B>) {
        let all = backend.splat(self.fields.open(0) * 0x1_0001);
        let mut state = [all; MAX_FIELDS];
        while !self.is_done() && !top.are_full() {
            let next = self.next;
            state[0] = all | backend.load_shorts(&self.slot_of_each[next..]);
            for (field, [falling, rising]) in state[1..].iter_mut().zip(&self.rows) {
                *field = all & falling.free(backend, next) & rising.free(backend, next);
            }
            let state = &state[..=self.rows.len()];
            top.take(top.live(all, state), state);
            self.next += 2 * B::LANES;
        }
    }
}
