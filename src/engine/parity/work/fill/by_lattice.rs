//! Tables by the lattice. A stand is the tables with the same listed rows.

use super::cores::share_cores;
use super::originals::Originals;
use super::shape::{Shape, by_listed_rows};
use crate::engine::parity::lattice::{Climber, Core, Subsets};
use crate::engine::parity::list::{Class, Lister, Words};
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::Backend;

pub struct ByLattice {
    subsets: Subsets,
    stands: Vec<(Class, Vec<Core>)>,
    /// A power of two.
    pub slots: usize,
}

impl ByLattice {
    /// It also returns the numbers of each stand's shapes.
    pub fn new(originals: &Originals, shapes: &[Shape], slots: usize) -> (Self, Vec<Vec<usize>>) {
        let stand = |(listed, free, numbers): (Class, [f64; 32], Vec<usize>)| {
            let tables = numbers.into_iter().map(|number| (number, shapes[number].searched));
            let (cores, numbers) = share_cores(tables.collect(), &free, originals.widths.odd);
            ((listed, cores), numbers)
        };
        let (stands, numbers) = by_listed_rows(shapes, originals.widths).map(stand).unzip();
        (
            Self { subsets: Subsets::new(originals.widths.odd, &originals.odd), stands, slots },
            numbers,
        )
    }

    pub fn fill<B: Backend>(
        &self,
        backend: B,
        (stand, originals, evens): (usize, &Originals, &[u32]),
        (climber, listed, packed): (&mut Climber<B>, &mut Words, &mut [u32]),
        (share, watch): (f64, &Watch),
    ) -> Result<()> {
        // Cells that no set has must not look too large for their type.
        packed.fill(0);
        let ((class, cores), chunk_len) = (&self.stands[stand], self.slots * originals.odd.len());
        let (lister, table_len) =
            (Lister::new(backend, *class), evens.len().div_ceil(self.slots) * chunk_len);
        let share = share / evens.len() as f64;
        for (chunk, evens) in evens.chunks(self.slots).enumerate() {
            let slots = lister.in_slots(backend, evens, listed);
            let mut tables = packed.chunks_exact_mut(table_len);
            for core in cores {
                climber.climb((&self.subsets, core), (listed, &slots), watch)?;
                for (ending, table) in (0..core.tables()).zip(&mut tables) {
                    climber.write_table(
                        ending,
                        &mut table[chunk * chunk_len..][..chunk_len],
                        self.slots,
                    );
                }
            }
            watch.advance(share * evens.len() as f64);
        }
        Ok(())
    }
}
