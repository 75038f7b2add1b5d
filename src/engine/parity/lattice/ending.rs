//! Places the last three queens of many states at once.
//!
//! Three columns can go to three rows in six orders. For each order in which the three queens do
//! not attack each other, the AND of the three squares' planes has a bit for each state that they
//! finish. All six count towards the same cell.

use std::sync::OnceLock;

use super::super::list::Diagonals;
use super::core::Core;
use super::planes::Planes;
use crate::engine::bits::members;
use crate::simd::{Backend, Vector};

/// The vectors of states that are finished together. Their partial counts must fit a byte.
pub const MOST_VECTORS: usize = 5;

/// Which of the three columns each row takes.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A power of two past the 455 triples of 15 columns, so that an index needs no check.
const TRIPLES: usize = 512;

/// For each set of orders, all ones for those that it has.
static ORDER_MASKS: [[u32; 8]; 64] = {
    let (mut masks, mut at) = ([[0; 8]; 64], 0);
    while at < 64 * 8 {
        masks[at / 8][at % 8] = ((at / 8) as u32 >> (at % 8) & 1).wrapping_neg();
        at += 1;
    }
    masks
};

/// Three columns that turn a set into a wanted one, and the cell of that.
#[derive(Clone, Copy)]
pub struct Completion {
    pub cell: u16,
    pub triple: u16,
}

/// The columns are in increasing order.
pub fn triple_number([a, b, c]: [u32; 3]) -> usize {
    (c * (c - 1) * (c - 2) / 6 + b * (b - 1) / 2 + a) as usize
}

#[derive(Clone, Copy, Default)]
struct Triple {
    columns: [u8; 3],
    /// A bit for each of `ORDERS` that has no attack.
    peaceful: u8,
}

/// The last three rows of one table.
pub struct Ending {
    diagonals: [Diagonals<u32>; 3],
    triples: &'static [Triple; TRIPLES],
}

/// For each column and row of an ending, the states that leave that square free, in up to
/// `MOST_VECTORS` vectors. The spare one keeps the columns in different cache sets.
pub struct FreeSquares<B: Backend>([[[B::Vector; 3]; MOST_VECTORS + 1]; 16]);

impl<B: Backend> FreeSquares<B> {
    pub fn new(backend: B) -> Self {
        Self([[[backend.zero(); 3]; MOST_VECTORS + 1]; 16])
    }
}

impl Ending {
    pub fn new(core: &Core, rows: u32) -> Self {
        let mut rows = members(rows);
        let rows = [(); 3].map(|()| rows.next().expect("an ending has three rows"));
        Self { diagonals: rows.map(|row| core.diagonals(row)), triples: triples(rows) }
    }

    /// Adds the ways to finish the states of `planes`, whose set lacks the `open` columns. The
    /// completions are in the order of their triples.
    #[inline(always)]
    pub fn count<B: Backend, const VECTORS: usize>(
        &self,
        backend: B,
        (planes, free): (&[Planes<B>], &mut FreeSquares<B>),
        (open, completions): (u32, &[Completion]),
        cells: &mut [B::Vector],
    ) {
        let (diagonals, planes) = (self.diagonals, &planes[..VECTORS]);
        for column in members(open) {
            for (planes, free) in planes.iter().zip(&mut free.0[column as usize % 16]) {
                for (free, [falling, rising]) in free.iter_mut().zip(diagonals) {
                    let falling = planes.taken[0][(falling + column) as usize % 32];
                    let rising = planes.taken[1][(rising + column) as usize % 32];
                    *free = planes.present.without(falling | rising);
                }
            }
        }
        let (triples, free, mut completions) = (self.triples, &free.0, completions);
        let triple = |completion: &Completion| &triples[usize::from(completion.triple) % TRIPLES];
        while let Some(first) = completions.first() {
            // Loads limit this loop, so the last column's planes stay in registers.
            let c = triple(first).columns[2];
            let mut last = [[backend.zero(); 3]; VECTORS];
            last.copy_from_slice(&free[usize::from(c) % 16][..VECTORS]);
            while let [completion, rest @ ..] = completions
                && let Triple { columns: [a, b, ours], peaceful } = *triple(completion)
                && ours == c
            {
                let masks = &ORDER_MASKS[usize::from(peaceful) % 64];
                let (a, b) = (&free[usize::from(a) % 16], &free[usize::from(b) % 16]);
                let mut ones = backend.zero();
                for vector in 0..VECTORS {
                    ones = ones.wrapping_add(finished(
                        backend,
                        [a[vector], b[vector], last[vector]],
                        masks,
                    ));
                }
                let cell = &mut cells[usize::from(completion.cell)];
                *cell = cell.wrapping_add(ones.total_ones());
                completions = rest;
            }
        }
    }
}

/// The partial counts of the ways to put three columns in three rows, in the orders of `masks`.
#[inline(always)]
fn finished<B: Backend>(backend: B, columns: [[B::Vector; 3]; 3], masks: &[u32; 8]) -> B::Vector {
    let mut finished = [backend.zero(); 6];
    for ((finished, [first, second, third]), &mask) in finished.iter_mut().zip(ORDERS).zip(masks) {
        *finished =
            backend.keep_if(columns[first][0] & columns[second][1] & columns[third][2], mask);
    }
    partial_ones::<B>(finished)
}

/// The partial counts of the bits of six vectors: at most 48 in a byte.
#[inline(always)]
fn partial_ones<B: Backend>([a, b, c, d, e, f]: [B::Vector; 6]) -> B::Vector {
    if B::COUNTS_ONES {
        let first = a.partial_ones().wrapping_add(b.partial_ones()).wrapping_add(c.partial_ones());
        let second = d.partial_ones().wrapping_add(e.partial_ones()).wrapping_add(f.partial_ones());
        return first.wrapping_add(second);
    }
    // Adders leave three vectors to count instead of six.
    let ((first_ones, first_twos), (second_ones, second_twos)) =
        (a.full_add(b, c), d.full_add(e, f));
    let (twos, fours) = (first_ones & second_ones).full_add(first_twos, second_twos);
    let fours = fours.partial_ones();
    let twos = twos.partial_ones().wrapping_add(fours.wrapping_add(fours));
    (first_ones ^ second_ones).partial_ones().wrapping_add(twos.wrapping_add(twos))
}

/// They depend only on how far apart the rows are.
fn triples(rows: [u32; 3]) -> &'static [Triple; TRIPLES] {
    static BY_GAPS: [[OnceLock<Box<[Triple; TRIPLES]>>; 16]; 16] =
        [const { [const { OnceLock::new() }; 16] }; 16];
    BY_GAPS[(rows[1] - rows[0]) as usize][(rows[2] - rows[1]) as usize].get_or_init(|| {
        let mut triples = Box::new([Triple::default(); TRIPLES]);
        let pairs = (0..15).flat_map(|c| (0..c).map(move |b| (b, c)));
        for columns in pairs.flat_map(|(b, c)| (0..b).map(move |a| [a, b, c])) {
            let is_peaceful = |order: [usize; 3]| {
                [(0, 1), (0, 2), (1, 2)].into_iter().all(|(upper, lower): (usize, usize)| {
                    u32::abs_diff(columns[order[upper]], columns[order[lower]])
                        != rows[lower] - rows[upper]
                })
            };
            let peaceful = (0..6).map(|order| u8::from(is_peaceful(ORDERS[order])) << order).sum();
            triples[triple_number(columns)] =
                Triple { columns: columns.map(|column| column as u8), peaceful };
        }
        triples
    })
}
