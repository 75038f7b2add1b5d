//! Lists the placements of one class, a column set at a time.

use std::ops::Range;

use super::class::{Class, FALLING_OFFSET, MAX_ROWS, RUN_SHIFT, WINDOW};
use super::words::Words;
use crate::engine::bits::{full, members};
use crate::simd::{Backend, Vector};

/// More rows in the stock would make it large; fewer would leave more to scalar code.
const STOCK_ROWS: usize = 5;

/// Some queens: their diagonals, and their columns by nibbles.
#[derive(Clone, Copy, Default)]
struct Queens {
    falling: u32,
    rising: u32,
    columns: u64,
}

impl Queens {
    #[inline(always)]
    fn with(self, place: usize, row: u32, column: u32) -> Self {
        Self {
            falling: self.falling | 1 << (column + FALLING_OFFSET - row),
            rising: self.rising | 1 << (column + row),
            columns: self.columns | u64::from(column) << (4 * place),
        }
    }
}

/// Lists a class's placements by filtering a stock of those of its first few rows. That takes a
/// few cycles each, where backtracking takes fifty.
pub struct Lister {
    class: Class,
    rows: Vec<u32>,
    stock_rows: usize,
    stock: Words,
    stock_of_set: Vec<Range<u32>>,
}

impl Lister {
    pub fn new<B: Backend>(backend: B, class: Class) -> Self {
        assert!(class.queens() <= MAX_ROWS);
        let mut lister = Self {
            class,
            rows: members(class.rows).collect(),
            stock_rows: 0,
            stock: Words::one_zero(),
            stock_of_set: vec![0..1; 1 << class.width],
        };
        while lister.stock_rows < class.queens().saturating_sub(1).min(STOCK_ROWS) {
            lister.stock_another_row(backend);
        }
        lister
    }

    fn stock_another_row<B: Backend>(&mut self, backend: B) {
        let mut stock = Words::default();
        stock.reserve::<3>(0);
        let size = self.stock_rows as u32 + 1;
        backend.enter(
            #[inline(always)]
            || {
                for set in (0..=full(self.class.width)).filter(|set| set.count_ones() == size) {
                    let start = stock.len() as u32;
                    self.list(
                        backend,
                        set,
                        &mut stock,
                        #[inline(always)]
                        |words| words,
                    );
                    self.stock_of_set[set as usize] = start..stock.len() as u32;
                }
            },
        );
        self.stock = stock;
        self.stock_rows += 1;
    }

    /// Appends the placements on `set` as their falling and their rising diagonals.
    pub fn diagonals<B: Backend>(&self, backend: B, set: u32, to: &mut Words) {
        to.reserve::<2>(0);
        backend.enter(
            #[inline(always)]
            || {
                self.list(
                    backend,
                    set,
                    to,
                    #[inline(always)]
                    |[falling, rising, ..]| [falling, rising],
                );
            },
        );
    }

    /// Replaces `to` by the diagonals of the placements on each of `sets`, and says where each set's are.
    pub fn in_slots<B: Backend>(
        &self,
        backend: B,
        sets: &[u32],
        to: &mut Words,
    ) -> Vec<Range<usize>> {
        to.clear();
        let list = |&set: &u32| {
            let start = to.len();
            self.diagonals(backend, set, to);
            start..to.len()
        };
        sets.iter().map(list).collect()
    }

    /// Appends the placements on `set` as a tree wants them: diagonals, then `number`.
    pub fn signatures<B: Backend>(&self, backend: B, set: u32, number: usize, to: &mut Words) {
        backend.enter(
            #[inline(always)]
            || {
                let number = backend.splat(number as u32);
                self.list(
                    backend,
                    set,
                    to,
                    #[inline(always)]
                    |[falling, rising, ..]| [falling, rising, number],
                );
            },
        );
    }

    /// Appends the placements on `set` as probes: a tag, then their columns.
    pub fn probes<B: Backend>(&self, backend: B, set: u32, run: usize, to: &mut Words) {
        assert!(self.class.queens() <= 8, "a word holds the columns of eight queens");
        let window = self.class.window();
        backend.enter(
            #[inline(always)]
            || {
                let run = backend.splat((run as u32) << RUN_SHIFT);
                let inside = backend.splat(full(WINDOW));
                self.list(
                    backend,
                    set,
                    to,
                    #[inline(always)]
                    |[falling, rising, columns]| {
                        let falling = falling.shift_right(window[0]) & inside;
                        let rising = rising.shift_right(window[1]) & inside;
                        [run | falling | rising.shift_left(WINDOW), columns]
                    },
                );
            },
        );
    }

    /// Backtracks over the rows that the stock lacks, and filters the stock for the rest.
    /// `shape` gets the two diagonal words and the columns of the first eight queens.
    #[inline(always)]
    fn list<B: Backend, const K: usize>(
        &self,
        backend: B,
        set: u32,
        to: &mut Words,
        shape: impl Fn([B::Vector; 3]) -> [B::Vector; K],
    ) {
        let mut pending = [(Queens::default(), set, set); MAX_ROWS + 1];
        let mut depth = 0;
        let deepest = set.count_ones() as usize - self.stock_rows;
        if deepest == 0 {
            return self.complete(backend, Queens::default(), set, to, &shape);
        }
        loop {
            let (queens, unused, mut untried) = pending[depth];
            let place = self.stock_rows + depth;
            let row = self.rows[place];
            untried &= !(queens.falling >> (FALLING_OFFSET - row) | queens.rising >> row);
            if depth + 1 == deepest {
                for column in members(untried) {
                    let queens = queens.with(place, row, column);
                    self.complete(backend, queens, unused ^ 1 << column, to, &shape);
                }
            } else if let Some(column) = members(untried).next() {
                pending[depth].2 = untried ^ 1 << column;
                depth += 1;
                let unused = unused ^ 1 << column;
                pending[depth] = (queens.with(place, row, column), unused, unused);
                continue;
            }
            if depth == 0 {
                return;
            }
            depth -= 1;
        }
    }

    #[inline(always)]
    fn complete<B: Backend, const K: usize>(
        &self,
        backend: B,
        queens: Queens,
        set: u32,
        to: &mut Words,
        shape: &impl Fn([B::Vector; 3]) -> [B::Vector; K],
    ) {
        let range = &self.stock_of_set[set as usize];
        let falling = backend.splat(queens.falling);
        let rising = backend.splat(queens.rising);
        let first = backend.splat(queens.columns as u32);
        to.append_filtered::<B, 3, K>(
            backend,
            self.stock.slice(range.start as usize, (range.end - range.start) as usize),
            #[inline(always)]
            |stock| {
                let clashes = (stock[0] & falling) | (stock[1] & rising);
                (clashes, shape([stock[0] | falling, stock[1] | rising, stock[2] | first]))
            },
        );
    }
}
