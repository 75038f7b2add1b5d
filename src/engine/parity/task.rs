//! Works out a task, by the faster method that its memory allows.

use super::batch::Batch;
use super::columns::Columns;
use super::join::{Cell, Join, Sieve, Tally, Words};
use super::lists::ListMaker;
use super::memory::Memory;
use super::model::cell_bytes;
use super::plan::Task;
use super::schedule::Schedule;
use super::units::Unit;
use super::walker::Walker;
use crate::engine::spares::Spares;
use crate::engine::watch::{Stage, Watch};
use crate::error::{Error, Result};
use crate::simd::{Backend, MAX_LANES};

/// What all the tasks of one count share.
pub struct Workshop<B: Backend> {
    pub backend: B,
    pub n: u32,
    pub memory: Memory,
    pub sieves: Spares<Sieve<B>>,
}

impl<B: Backend> Workshop<B> {
    pub fn count<'a>(&self, task: impl FnOnce() -> Task<'a>, watch: &Watch) -> Result<u128> {
        match cell_bytes(self.n) {
            1 => self.count_in::<u8>(task, watch),
            _ => self.count_in::<u16>(task, watch),
        }
    }

    /// Tables have cells of type `C` until one is full.
    pub fn count_in<'a, C: Cell>(
        &self,
        task: impl FnOnce() -> Task<'a>,
        watch: &Watch,
    ) -> Result<u128> {
        let (columns, units) = watch.work(Stage::Setup, || {
            let Task { units, cut } = task();
            Columns::new(self.n, &units, cut)
        });
        let maker = self.maker(&columns, watch);
        let parts = watch.work(Stage::Setup, || Batch::divide(self, maker, &units));
        let work_out = |(part, schedule): &(&[Unit], Schedule)| {
            let share = part.len() as f64 / units.len() as f64;
            match Batch::new(self, maker, schedule)? {
                Some(batch) => batch.total::<C>(share),
                None => Walker { shop: self, maker }.total::<C>(part, share),
            }
        };
        parts.iter().map(work_out).sum()
    }

    pub fn maker<'a>(&self, columns: &'a Columns, watch: &'a Watch) -> ListMaker<'a, B> {
        ListMaker { backend: self.backend, columns, watch }
    }

    /// Adds a join of these probes to `tally`.
    pub fn meet<C: Cell>(
        &self,
        join: &Join<B>,
        probes: &Words,
        tally: &mut Tally<C>,
        watch: &Watch,
    ) -> Result<()> {
        let slices = probes.len.div_ceil(self.memory.slice);
        let bound = |slice: usize| {
            (probes.len * slice / slices).next_multiple_of(MAX_LANES).min(probes.len)
        };
        self.sieves.with(
            || Sieve::new(self.backend),
            |sieve| {
                (0..slices).try_for_each(|slice| {
                    let (from, to) = (bound(slice), bound(slice + 1));
                    sieve.join(self.backend, join, probes.slice(from, to - from), tally, watch)
                })
            },
        )
    }
}

/// A product's value. If a cell was full, `wider` works it out again in wider cells.
pub fn or_wider<C: Cell>(
    value: Option<u128>,
    wider: impl FnOnce() -> Result<u128>,
) -> Result<u128> {
    match value {
        Some(value) => Ok(value),
        None if size_of::<C>() < size_of::<C::Wider>() => wider(),
        None => Err(Error::Check("a table's cell passed 32 bits".into())),
    }
}
