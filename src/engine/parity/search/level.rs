//! The states with one number of rows left, and the pass that takes them a row further.

use super::super::list::MAX_ROWS;
use crate::simd::{Backend, MAX_LANES, Vector};

/// The states that a pass takes.
pub const PASS: usize = 256;

/// A level under `PASS` gains at most `PASS`, and a vector is stored whole. The odd cache line
/// keeps the words from sharing their low address bits.
const ROOM: usize = 2 * PASS + 3 * MAX_LANES;

pub const MAX_WORDS: usize = MAX_ROWS / 2 + 1;

#[derive(Clone)]
#[repr(align(64))]
pub struct Level {
    words: [[u32; ROOM]; MAX_WORDS],
    len: usize,
    /// A queen times these gives the squares that it attacks in each field: the low halves of the
    /// products with the first, and the high halves with the second.
    attacks: [[u32; 2]; MAX_WORDS],
}

impl Level {
    pub fn new() -> Self {
        Self { words: [[0; ROOM]; MAX_WORDS], len: 0, attacks: [[0; 2]; MAX_WORDS] }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Empties it, for states that have these rows left, the last first.
    pub fn reset(&mut self, rows: &[u32]) {
        (self.len, self.attacks) = (0, [[0; 2]; MAX_WORDS]);
        self.attacks[0][0] = 1;
        for (field, row) in (1..rows.len()).zip(rows) {
            let (apart, shift) = (row.abs_diff(rows[rows.len() - 1]), 16 * (field % 2));
            self.attacks[field / 2][0] |= (1 + (1 << apart)) << shift;
            self.attacks[field / 2][1] |= 1 << (16 - apart) << shift;
        }
    }

    #[inline(always)]
    pub fn append<B: Backend>(&mut self, backend: B, words: &[B::Vector], lanes: u32) {
        self.len = self.put(backend, self.len, words, lanes);
    }

    #[inline(always)]
    fn put<B: Backend>(&mut self, backend: B, at: usize, words: &[B::Vector], lanes: u32) -> usize {
        assert!(at <= ROOM - MAX_LANES);
        for (&word, array) in words.iter().zip(&mut self.words) {
            backend.store_lanes(word, lanes, &mut array[at..]);
        }
        at + lanes.count_ones() as usize
    }

    /// A pass over states with `ROWS` rows left, which is at least two.
    #[inline(always)]
    pub fn pass<B: Backend, const ROWS: usize>(&mut self, backend: B, children: &mut Level) {
        let (last, child_words) = (ROWS / 2, ROWS.div_ceil(2));
        let (end, mut born) = (self.len.min(2 * PASS), children.len);
        let mut read = end.saturating_sub(PASS);
        let (mut kept, attacks) = (read, self.attacks);
        // Past the end, lanes have no square to try, and so no effect.
        backend.store(backend.zero(), &mut self.words[last][end..]);
        while read < end {
            let mut state = [backend.zero(); MAX_WORDS];
            for (word, array) in state.iter_mut().zip(&self.words).take(last + 1) {
                *word = backend.load(&array[read..]);
            }
            // With an even number of rows, the next has a word to itself.
            let untried = if ROWS % 2 == 1 { state[last].shift_right(16) } else { state[last] };
            let rest = untried & untried.wrapping_sub(backend.splat(1));
            let queen = untried ^ rest;
            let (in_both, mut child) = (queen | queen.shift_left(16), state);
            let mut least = in_both;
            for (word, [low, high]) in child.iter_mut().zip(attacks).take(child_words) {
                let rightwards = in_both.low_product16(backend.splat(low));
                *word = word.without(rightwards | in_both.high_product16(backend.splat(high)));
            }
            for (at, &word) in child.iter().enumerate().take(child_words) {
                // A field that is not in use must not look like a row with no square.
                let unused = ROWS % 2 == 1 && at == last;
                least = least.min16(if unused { word | backend.splat(0xffff_0000) } else { word });
            }
            if ROWS % 2 == 1 {
                child[last] = child[last] & backend.splat(0xffff);
            }
            let live = least.min16(least.shift_right(16)).nonzero_lanes();
            born = children.put(backend, born, &child[..child_words], live);
            state[last] = if ROWS % 2 == 1 { state[last] ^ queen.shift_left(16) } else { rest };
            kept = self.put(backend, kept, &state[..=last], rest.nonzero_lanes());
            read += B::LANES;
        }
        (self.len, children.len) = (kept, born);
    }

    /// A pass over states with one row left. Each adds one to the cell of the columns that it leaves
    /// open. It returns how many did.
    #[inline(always)]
    pub fn last_pass<B: Backend>(&mut self, backend: B, cells: &mut Cells) -> usize {
        let end = self.len.min(2 * PASS);
        let start = end.saturating_sub(PASS);
        let (mut read, mut kept) = (start, start);
        backend.store(backend.zero(), &mut self.words[0][end..]);
        while read < end {
            let state = backend.load(&self.words[0][read..]);
            let untried = state.shift_right(16);
            let rest = untried & untried.wrapping_sub(backend.splat(1));
            let queen = untried ^ rest;
            backend.store(state ^ queen, &mut cells.finished[read - start..]);
            kept = self.put(backend, kept, &[state ^ queen.shift_left(16)], rest.nonzero_lanes());
            read += B::LANES;
        }
        for &open in &cells.finished[..end - start] {
            let cell = &mut cells.by_open_columns[open as usize % CELLS];
            *cell = cell.wrapping_add(1);
        }
        self.len = kept;
        end - start
    }
}

/// A class has at most 15 columns, and the number of open ones implies the last.
const CELLS: usize = 1 << 14;

#[repr(align(64))]
pub struct Cells {
    finished: [u32; PASS + MAX_LANES],
    by_open_columns: [u32; CELLS],
}

impl Cells {
    pub fn new() -> Box<Self> {
        Box::new(Self { finished: [0; PASS + MAX_LANES], by_open_columns: [0; CELLS] })
    }

    pub fn at(&mut self, open: u32) -> &mut u32 {
        &mut self.by_open_columns[open as usize % CELLS]
    }

    pub fn clear(&mut self, width: u32) {
        self.by_open_columns[..CELLS.min(1 << width)].fill(0);
    }
}
