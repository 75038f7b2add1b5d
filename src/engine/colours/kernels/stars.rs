//! Cells by [stars](crate::engine::tables::stars).

use super::{Kernel, Take};
use crate::engine::cancel::Cancel;
use crate::engine::colours::class::Tables;
use crate::engine::tables::Limits;
use crate::engine::tables::batch::{Batch, SlotContent};
use crate::engine::tables::stars::{Cores, Kernels, Lattice, StarFiller, StarKernels};
use crate::error::Result;
use crate::simd::{Backend, OnBackend};

pub struct Stars {
    kernels: Box<dyn Kernels>,
    filler: StarFiller,
    counter_bytes: usize,
}

impl Stars {
    pub fn new(backend: impl Backend, limits: Limits) -> Self {
        let Limits { level_bytes, counter_bytes } = limits;
        Self {
            kernels: StarKernels.run(backend),
            filler: StarFiller::new(level_bytes),
            counter_bytes,
        }
    }
}

impl Kernel for Stars {
    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()> {
        let geometry = &*tables.searched.geometry;
        let most_tables = self.counter_bytes / (4 * self.kernels.lanes() * tables.columns.len());
        let cores = Cores::new(tables.rows, &geometry.free_shares(), most_tables.max(1), geometry);
        let lattice = Lattice::new(tables.columns, geometry);
        let lists = tables.listed_rows.len();
        let queens = [tables.listed_columns, tables.columns[0]].map(u32::count_ones);
        let states = tables.list(lists / 2).len() as f64 * geometry.growth_of_a_list(queens);
        let slots = self.kernels.slots_for(states);
        take([0; 3], &[], 1.0);
        let mut cells = Vec::new();
        for first in (0..lists).step_by(slots) {
            let list = |number: usize| cancel.check().map(|()| tables.list(number));
            let some: Vec<_> =
                (first..lists.min(first + slots)).map(list).collect::<Result<_>>()?;
            let take = &mut |batch: &Batch| {
                for SlotContent { slot, table, list } in batch.contents() {
                    cells.clear();
                    cells.extend(batch.of_slot(slot));
                    take([first + list, table, 0], &cells, 1.0);
                }
            };
            let all = cores.piece(0..cores.len());
            self.filler.fill(&*self.kernels, all, &lattice, &some, cancel, take)?;
        }
        Ok(())
    }
}
