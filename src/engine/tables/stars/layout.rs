//! Which shorts of a plane, and of a vector of counters, belong to which slot.
//!
//! An ending gives a count for each short of a plane. Where a slot has many shorts, counters for them all would
//! outgrow the caches. So the counts of two, four or eight tables are *merged*: each adds up as many neighbouring shorts, and
//! they then share a vector. The shorts that are added up are a *bundle*.
//!
//! ```text
//!   table a   0 1 2 3 4 5 6 7
//!   table b   0 1 2 3 4 5 6 7    -->    a0+a1  a2+a3  a4+a5  a6+a7  b0+b1  b2+b3  b4+b5  b6+b7
//! ```

use super::kernels::Kernels;
use super::lattice::Lattice;
use crate::engine::tables::batch::SLOTS;

/// A merge keeps within each 128 bits, which have so many shorts.
const CHUNK: usize = 8;

pub const MOST_MERGED: usize = CHUNK;

/// Bundle g is for slot g modulo their number. Each slot gets equally many, and any that are left stay empty.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub shorts: usize,
    pub states_in_a_short: usize,
    pub slots: usize,
    /// The tables that share a vector, which is also the size of a bundle.
    pub merged: usize,
}

impl Layout {
    /// For a core with so many `tables`.
    pub fn new(kernels: &dyn Kernels, lattice: &Lattice, slots: usize, tables: usize) -> Self {
        let (shorts, states_in_a_short) = (kernels.most_slots(), kernels.states_in_a_short());
        let most = Self::most_merged(shorts, slots);
        let pays = 2 * tables > most || most == MOST_MERGED && kernels.has_lane_endings();
        // With two signs the cells are few, and each would need four times the merges.
        let merged = if pays && lattice.signs == 1 { most } else { 1 };
        Self { shorts, states_in_a_short, slots, merged }
    }

    /// The tables of a vector fit one batch, and no short is wasted.
    pub const fn most_merged(shorts: usize, slots: usize) -> usize {
        let tables = if shorts < SLOTS { shorts } else { SLOTS } / slots;
        match tables {
            1..MOST_MERGED if slots.is_power_of_two() => tables,
            MOST_MERGED.. if slots.is_power_of_two() => MOST_MERGED,
            _ => 1,
        }
    }

    pub fn shorts_of_a_slot(self) -> usize {
        self.shorts / self.slots
    }

    /// The slot of a plane's short, and the short's place among that slot's.
    pub fn owner(self, short: usize) -> Option<(usize, usize)> {
        let bundle = short / self.merged;
        let place = bundle / self.slots * self.merged + short % self.merged;
        (place < self.shorts_of_a_slot()).then_some((bundle % self.slots, place))
    }

    /// The vectors of a cell's counters.
    #[inline(always)]
    pub fn vectors(self, tables: usize) -> usize {
        (tables + self.merged - 1) >> self.merged.trailing_zeros()
    }

    /// The shorts of a cell's counters that add up to its count in one table and slot.
    pub fn counters(self, table: usize, slot: usize) -> impl Iterator<Item = usize> {
        let first = table / self.merged * self.shorts;
        (slot..self.shorts / self.merged)
            .step_by(self.slots)
            .map(move |bundle| first + Self::counter(self.merged, table % self.merged, bundle))
    }

    /// The short that has a `bundle` of one of the tables that are `merged` in a vector.
    #[inline(always)]
    pub const fn counter(merged: usize, table: usize, bundle: usize) -> usize {
        let bundles = CHUNK / merged;
        bundle / bundles * CHUNK + table * bundles + bundle % bundles
    }
}
