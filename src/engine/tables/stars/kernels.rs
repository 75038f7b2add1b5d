//! The loops that are compiled for each back end. All else is compiled once.

use super::buckets::Queue;
use super::counters::Counters;
use super::gathered::Gathered;
use super::geometry::{MAX_LINES, Queens};
use super::last_rows::LastRows;
use super::lattice::Lattice;
use super::level::Level;
use super::parents::{self, Parents};
use crate::engine::tables::batch::Batch;
use crate::error::Result;
use crate::simd::{Backend, OnBackend};

/// With fewer planes, the fixed cost of an ending weighs too much. With more, the levels are larger than
/// they need be. At N = 26, half as many take 14% longer, and twice as many 6%.
const PLANES_WANTED: f64 = 3.0;

pub trait Kernels: Send + Sync {
    /// The 32-bit lanes of a vector.
    fn lanes(&self) -> usize;

    fn states_in_a_short(&self) -> usize;

    /// Whether small sets can take the [endings in lanes](super::lane_endings).
    fn has_lane_endings(&self) -> bool;

    /// Finds the states of the set that has these parents.
    fn gather(&self, parents: &Parents, to: &mut Gathered);

    /// Appends those states to a level.
    fn add_set(&self, parents: &Parents, scratch: &mut Gathered, to: &mut Level);

    /// See [`parents::fill_queues`].
    fn fill_queues(
        &self,
        level: &Level,
        set: usize,
        columns: u32,
        queens: &Queens,
        to: &mut [Queue; MAX_LINES],
    );

    /// See [`LastRows::add`].
    fn finish(&self, last_rows: &mut LastRows, lattice: &Lattice, place: usize) -> Result<()>;

    /// See [`Counters::take`].
    fn take(&self, counters: &mut Counters, first: usize, to: &mut Batch);
}

impl dyn Kernels + '_ {
    pub fn most_slots(&self) -> usize {
        2 * self.lanes()
    }

    /// How many slots fill the planes of an ending, if a slot has so many states in each last set.
    pub fn slots_for(&self, states: f64) -> usize {
        let in_a_plane = self.most_slots() * self.states_in_a_short();
        let wanted = PLANES_WANTED * in_a_plane as f64 / states;
        (wanted as usize).clamp(1, self.most_slots()).next_power_of_two()
    }
}

/// Makes the kernels of a back end.
pub struct StarKernels;

impl OnBackend for StarKernels {
    type Output = Box<dyn Kernels>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        // The half of a double has the same wide loops, with fuller planes and counters of half the size. That takes a
        // tenth to a fifth less time at N = 26, on a Zen 4 and a Zen 5.
        if B::IS_A_DOUBLE { Box::new(On(backend.narrow())) } else { Box::new(On(backend)) }
    }
}

struct On<B>(B);

impl<B: Backend> Kernels for On<B> {
    fn lanes(&self) -> usize {
        B::LANES
    }

    fn states_in_a_short(&self) -> usize {
        2 * B::COUNTED_BITS
    }

    fn has_lane_endings(&self) -> bool {
        self.0.double().is_some()
    }

    fn gather(&self, parents: &Parents, to: &mut Gathered) {
        let backend = self.0;
        match parents.level.has_long_buckets(B::LANES) {
            true => backend.enter(
                #[inline(always)]
                || parents.gather::<B, true>(backend, to),
            ),
            false => backend.enter(
                #[inline(always)]
                || parents.gather::<B, false>(backend, to),
            ),
        }
    }

    fn add_set(&self, parents: &Parents, scratch: &mut Gathered, to: &mut Level) {
        let backend = self.0;
        if parents.level.has_long_buckets(B::LANES) {
            return backend.enter(
                #[inline(always)]
                || parents.gather_to_level(backend, to),
            );
        }
        self.gather(parents, scratch);
        backend.enter(
            #[inline(always)]
            || to.add_gathered(backend, scratch),
        );
    }

    fn fill_queues(
        &self,
        level: &Level,
        set: usize,
        columns: u32,
        queens: &Queens,
        to: &mut [Queue; MAX_LINES],
    ) {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || parents::fill_queues(backend, level, set, columns, queens, to),
        );
    }

    fn finish(&self, last_rows: &mut LastRows, lattice: &Lattice, place: usize) -> Result<()> {
        last_rows.add(self.0, lattice, place)
    }

    fn take(&self, counters: &mut Counters, first: usize, to: &mut Batch) {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || counters.take(backend, first, to),
        );
    }
}
