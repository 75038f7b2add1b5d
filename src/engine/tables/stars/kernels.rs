//! The loops that are compiled for each back end. All else is compiled once.

use super::aligned::Aligned;
use super::counters::Counters;
use super::endings::Endings;
use super::gathered::Gathered;
use super::geometry::{MAX_LINES, State};
use super::lattice::{Lattice, Parent};
use super::level::{Level, Portion};
use super::planes::{self, ShortSources};
use crate::engine::tables::batch::Batch;
use crate::simd::{Backend, OnBackend};

/// The most planes of one square in an ending. Twice as many vectors stay in registers, and those of
/// all squares should stay in the first cache.
const MOST_PLANES: usize = 6;

/// With fewer planes, the fixed cost of an ending weighs too much. With more, the levels are larger than
/// they need be. The time is within 1% from 2 to 4.5.
const PLANES_WANTED: f64 = 3.0;

/// A set of the last level, and what its endings need.
pub struct LastSet<'a> {
    pub place: usize,
    pub lattice: &'a Lattice,
    pub endings: &'a Endings,
    pub sources: &'a ShortSources,
    /// How many planes its states fill.
    pub planes: usize,
}

pub trait Kernels: Send + Sync {
    /// The 32-bit lanes of a vector.
    fn lanes(&self) -> usize;

    fn states_in_a_short(&self) -> usize;

    /// Finds the states of the set that has these `parents` in `level`. `queens` has the new row's
    /// queen for each column. It returns the most states in any slot.
    fn gather(
        &self,
        level: &Level,
        portion: Portion,
        parents: &[Parent],
        queens: &[State; MAX_LINES],
        to: &mut Gathered,
    ) -> usize;

    fn add_set(&self, gathered: &Gathered, level: &mut Level);

    /// Adds the endings of the gathered states to the counters.
    fn finish(
        &self,
        gathered: &mut Gathered,
        set: &LastSet,
        scratch: &mut Aligned,
        counters: &mut Counters,
    );

    /// See [`Counters::take`].
    fn take(&self, counters: &mut Counters, first: usize, slots: usize, to: &mut Batch);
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
        Box::new(On(backend))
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

    fn gather(
        &self,
        level: &Level,
        portion: Portion,
        parents: &[Parent],
        queens: &[State; MAX_LINES],
        to: &mut Gathered,
    ) -> usize {
        let backend = self.0;
        match level.has_long_buckets() {
            true => backend.enter(
                #[inline(always)]
                || to.gather::<B, true>(backend, level, portion, parents, queens),
            ),
            false => backend.enter(
                #[inline(always)]
                || to.gather::<B, false>(backend, level, portion, parents, queens),
            ),
        }
    }

    fn add_set(&self, gathered: &Gathered, level: &mut Level) {
        let backend = self.0;
        assert!(gathered.slots() == level.slots());
        let of_slot = |slot: usize| gathered.whole_vectors(slot, B::LANES);
        backend.enter(
            #[inline(always)]
            move || level.add_set(backend, gathered.longest(), of_slot),
        );
    }

    fn finish(
        &self,
        gathered: &mut Gathered,
        set: &LastSet,
        scratch: &mut Aligned,
        counters: &mut Counters,
    ) {
        let backend = self.0;
        let (open, completions) = set.lattice.last_set(set.place);
        let diagonals_len = 2 * MAX_LINES * MOST_PLANES * B::LANES;
        scratch.grow_to(diagonals_len + set.endings.free_len(MOST_PLANES));
        let (diagonals, free) = scratch.split_at_mut(diagonals_len);
        let mut first = 0;
        for passes_left in (1..=set.planes.div_ceil(MOST_PLANES)).rev() {
            let planes = if passes_left == 1 {
                set.planes - first
            } else {
                (set.planes - first).div_ceil(passes_left)
            };
            backend.enter(
                #[inline(always)]
                || {
                    for plane in 0..planes {
                        let first_state = (first + plane) * set.sources.step;
                        let to = &mut diagonals[plane * B::LANES..];
                        planes::transpose(
                            backend,
                            gathered,
                            set.sources,
                            first_state,
                            to,
                            planes * B::LANES,
                        );
                    }
                },
            );
            macro_rules! endings {
                ($($planes:literal)+) => {
                    match planes {
                        $($planes => backend.enter(
                            #[inline(always)]
                            || {
                                set.endings.make_squares::<B, $planes>(backend, diagonals, open, free);
                                set.endings.count::<B, $planes>(backend, set.lattice, completions, free, counters);
                            },
                        ),)+
                        _ => unreachable!("there are at most `MOST_PLANES`"),
                    }
                };
            }
            endings!(1 2 3 4 5 6);
            first += planes;
        }
    }

    fn take(&self, counters: &mut Counters, first: usize, slots: usize, to: &mut Batch) {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || counters.take(backend, first, slots, to),
        );
    }
}
