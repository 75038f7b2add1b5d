//! Tables by search. A stand is the tables with the same listed rows.

use super::super::super::list::{Class, Lister, Words};
use super::super::super::search::Searcher;
use super::originals::Originals;
use super::shape::{Shape, by_listed_rows, tightest_first};
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::Backend;

pub struct BySearch {
    /// The listed class, and each table's searched rows in the order that they get their queens.
    stands: Vec<(Class, Vec<Vec<u32>>)>,
}

impl BySearch {
    /// A cache line of cells.
    pub const CHUNK: usize = 16;

    /// It also returns the numbers of each stand's shapes.
    pub fn new(originals: &Originals, shapes: &[Shape]) -> (Self, Vec<Vec<usize>>) {
        let stand = |(listed, free, numbers): (Class, [f64; 32], Vec<usize>)| {
            let rows = numbers.iter().map(|&number| tightest_first(shapes[number].searched, &free));
            ((listed, rows.collect()), numbers)
        };
        let (stands, numbers) = by_listed_rows(shapes, originals.widths).map(stand).unzip();
        (Self { stands }, numbers)
    }

    pub fn fill<B: Backend>(
        &self,
        backend: B,
        (stand, originals, evens): (usize, &Originals, &[u32]),
        (searcher, listed, packed): (&mut Searcher, &mut Words, &mut [u32]),
        (share, watch): (f64, &Watch),
    ) -> Result<()> {
        let (class, tables) = &self.stands[stand];
        let (lister, table_len) = (Lister::new(backend, *class), packed.len() / tables.len());
        for (at, &even) in evens.iter().enumerate() {
            listed.clear();
            lister.diagonals(backend, even, listed);
            let first = at / Self::CHUNK * Self::CHUNK * originals.odd.len() + at % Self::CHUNK;
            for (rows, table) in tables.iter().zip(packed.chunks_exact_mut(table_len)) {
                searcher.prepare(rows, originals.widths.odd);
                searcher.search(backend, listed.all(), watch)?;
                for (cell, &odd) in
                    table[first..].iter_mut().step_by(Self::CHUNK).zip(&originals.odd)
                {
                    *cell = searcher.found(odd);
                }
            }
            watch.advance(share / evens.len() as f64);
        }
        Ok(())
    }
}
