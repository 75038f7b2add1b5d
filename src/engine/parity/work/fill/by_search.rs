//! Tables by search. A stand is the tables with the same listed rows.

use super::super::buffer::Buffer;
use super::super::cell::{Cell, Cells, LINE};
use super::originals::Originals;
use super::shape::{Shape, by_listed_rows};
use super::twins::pair_up;
use crate::engine::parity::list::{Class, Lister, Words};
use crate::engine::parity::search::{ColumnSets, Rows, Searcher};
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::Backend;

pub struct BySearch {
    /// The listed class, and the searched rows of its tables.
    stands: Vec<(Class, Vec<Rows>)>,
    /// The size of the cells that are tried first.
    cell_bytes: usize,
    /// The listed sets that go together: a power of two.
    pub slots: usize,
}

impl BySearch {
    /// It also returns the numbers of each stand's shapes.
    pub fn new(
        originals: &Originals,
        shapes: &[Shape],
        cell_bytes: usize,
    ) -> (Self, Vec<Vec<usize>>) {
        let stand = |(listed, free, numbers): (Class, [f64; 32], Vec<usize>)| {
            let tables: Vec<_> =
                numbers.iter().map(|&number| (number, shapes[number].searched)).collect();
            let (searches, numbers) = pair_up(&tables, &free, originals.widths.odd);
            ((listed, searches), numbers)
        };
        let (stands, numbers) = by_listed_rows(shapes, originals.widths).map(stand).unzip();
        let slots = Searcher::most_slots(originals.widths.odd);
        (Self { stands, cell_bytes, slots }, numbers)
    }

    /// A stand's packed tables, of `len` cells in all. There are none if a number does not fit the
    /// widest cells that the batch may hold.
    pub fn fill<'a, B: Backend>(
        &self,
        backend: B,
        (work, len): ((usize, &Originals, &[u32]), usize),
        (searcher, listed, packed): (&mut Searcher, &mut Words, &'a mut Buffer),
        (mut share, watch): (f64, &Watch),
    ) -> Result<Option<Cells<'a>>> {
        if self.cell_bytes == 4 {
            self.search::<B, u32>(
                backend,
                work,
                (searcher, listed, packed.cells(len)),
                (share, watch),
            )?;
            return Ok(Some(Cells::Words(packed.cells(len))));
        }
        if self.cell_bytes == 1 {
            if self.search::<B, u8>(
                backend,
                work,
                (searcher, listed, packed.cells(len)),
                (share, watch),
            )? {
                return Ok(Some(Cells::Bytes(packed.cells(len))));
            }
            share = 0.0;
        }
        let fits = self.search::<B, u16>(
            backend,
            work,
            (searcher, listed, packed.cells(len)),
            (share, watch),
        )?;
        Ok(fits.then(|| Cells::Shorts(packed.cells(len))))
    }

    /// Returns false if a number does not fit.
    fn search<B: Backend, C: Cell>(
        &self,
        backend: B,
        (stand, originals, evens): (usize, &Originals, &[u32]),
        (searcher, listed, packed): (&mut Searcher, &mut Words, &mut [C]),
        (share, watch): (f64, &Watch),
    ) -> Result<bool> {
        // Cells that no set has must not look too large for their type.
        packed.fill(C::zeroed());
        let ((class, searches), lines) = (&self.stands[stand], originals.odd.len());
        let (lister, mut all_bits) = (Lister::new(backend, *class), 0);
        for (at, together) in (0..).step_by(self.slots).zip(evens.chunks(self.slots)) {
            let slots = lister.in_slots(backend, together, listed);
            let mut tables = packed
                .as_chunks_mut::<LINE>()
                .0
                .chunks_exact_mut(evens.len().div_ceil(LINE) * lines);
            for rows in searches {
                searcher.search(
                    backend,
                    rows,
                    ColumnSets { width: originals.widths.odd, wanted: &originals.odd },
                    listed,
                    &slots,
                    watch,
                )?;
                for (twin, table) in (0..rows.tables()).zip(&mut tables) {
                    let (from, to) =
                        ((&mut *searcher, twin), (&mut table[at / LINE * lines..], at % LINE));
                    all_bits |= match self.slots {
                        1 => write_table::<B, C, 1>(backend, from, originals, to),
                        2 => write_table::<B, C, 2>(backend, from, originals, to),
                        4 => write_table::<B, C, 4>(backend, from, originals, to),
                        8 => write_table::<B, C, 8>(backend, from, originals, to),
                        _ => write_table::<B, C, 16>(backend, from, originals, to),
                    };
                }
            }
            watch.advance(share * together.len() as f64 / evens.len() as f64);
        }
        Ok(all_bits <= C::LARGEST)
    }
}

/// Copies what a search found for one table into its `lines`, from cell `first` of each. It returns
/// the OR of the numbers.
fn write_table<B: Backend, C: Cell, const SLOTS: usize>(
    backend: B,
    (searcher, twin): (&mut Searcher, usize),
    originals: &Originals,
    (lines, first): (&mut [[C; LINE]], usize),
) -> u32 {
    backend.enter(
        #[inline(always)]
        move || {
            let (mut all_bits, width) = ([0; SLOTS], originals.widths.odd);
            for (line, &odd) in lines.iter_mut().zip(&originals.odd) {
                let found = searcher.found::<SLOTS>(twin, width, odd);
                let to = &mut line[first..][..SLOTS];
                for slot in 0..SLOTS {
                    (to[slot], all_bits[slot]) = (C::of(found[slot]), all_bits[slot] | found[slot]);
                }
            }
            all_bits.into_iter().fold(0, |all, bits| all | bits)
        },
    )
}
