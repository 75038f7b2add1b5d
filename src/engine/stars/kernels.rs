//! The loops that are compiled for each back end. All else is compiled once.

use super::aligned::Aligned;
use super::cores::Core;
use super::counters::Counters;
use super::gathered::Gathered;
use super::geometry::{MAX_LINES, Squares, State};
use super::lattice::{Lattice, Parent};
use super::level::{Level, Part};
use super::planes::{self, Sources};
use crate::engine::bits::members;
use crate::simd::{Backend, OnBackend};

/// The most planes of one square in an ending. Twice as many vectors stay in registers, and those of
/// all squares should stay in the first cache.
const MOST_PLANES: usize = 4;

/// With fewer planes, the fixed cost of an ending weighs too much. With more, the levels are larger than
/// they need be.
const PLANES_WANTED: f64 = 2.0;

/// A set of the last level, and what its endings need.
pub struct LastSet<'a> {
    pub place: usize,
    pub lattice: &'a Lattice,
    pub core: &'a Core,
    pub squares: &'a Squares,
    pub sources: &'a Sources,
    /// How many planes its states fill.
    pub planes: usize,
}

pub trait Kernels: Sync {
    /// The 32-bit lanes of a vector.
    fn lanes(&self) -> usize;

    fn states_in_a_short(&self) -> usize;

    /// Finds the states of the set that has these `parents` in `level`. `queens` has the new row's
    /// queen for each column. It returns the most states in any slot.
    fn gather(
        &self,
        level: &Level,
        part: Part,
        parents: &[Parent],
        queens: &[State; MAX_LINES],
        to: &mut Gathered,
    ) -> usize;

    fn add_set(&self, gathered: &Gathered, level: &mut Level);

    /// Adds the endings of the gathered states to the counters. `free` is scratch space.
    fn finish(
        &self,
        gathered: &mut Gathered,
        set: &LastSet,
        free: &mut Aligned,
        counters: &mut Counters,
    );

    /// See [`Counters::take`].
    fn take(&self, counters: &mut Counters, table: usize, slots: usize, to: &mut [u32]);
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
        part: Part,
        parents: &[Parent],
        queens: &[State; MAX_LINES],
        to: &mut Gathered,
    ) -> usize {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || {
                to.clear();
                for parent in parents {
                    let queen = queens[parent.column as usize % MAX_LINES];
                    to.add(backend, level, parent.place as usize, part, queen);
                }
                to.clear_leftovers(backend);
                to.longest()
            },
        )
    }

    fn add_set(&self, gathered: &Gathered, level: &mut Level) {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || level.add_set(backend, gathered),
        );
    }

    fn finish(
        &self,
        gathered: &mut Gathered,
        set: &LastSet,
        free: &mut Aligned,
        counters: &mut Counters,
    ) {
        let backend = self.0;
        let (open, completions) = set.lattice.last_set(set.place);
        free.grow_to(MAX_LINES * set.core.ending_rows.len() * MOST_PLANES * B::LANES);
        let mut first = 0;
        for passes_left in (1..=set.planes.div_ceil(MOST_PLANES)).rev() {
            let planes = (set.planes - first).div_ceil(passes_left);
            backend.enter(
                #[inline(always)]
                || make_planes(backend, gathered, set, first..first + planes, open, free),
            );
            let free = &**free;
            let distances = &*set.lattice.distances;
            macro_rules! endings {
                ($($planes:literal)+) => {
                    match planes {
                        $($planes => backend.enter(
                            #[inline(always)]
                            || counters.add::<B, $planes>(backend, set.core, free, completions, distances),
                        ),)+
                        _ => unreachable!("there are at most `MOST_PLANES`"),
                    }
                };
            }
            endings!(1 2 3 4);
            first += planes;
        }
    }

    fn take(&self, counters: &mut Counters, table: usize, slots: usize, to: &mut [u32]) {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || counters.take(backend, table, slots, to),
        );
    }
}

/// Writes these planes of each square that an `open` column has in an ending row.
#[inline(always)]
fn make_planes<B: Backend>(
    backend: B,
    gathered: &mut Gathered,
    set: &LastSet,
    planes: std::ops::Range<usize>,
    open: u32,
    free: &mut [u32],
) {
    let rows = &set.core.ending_rows;
    let row_len = planes.len() * B::LANES;
    let mut diagonals = [[backend.zero(); MAX_LINES]; 2];
    for (number, plane) in planes.enumerate() {
        planes::transpose(backend, gathered, set.sources, plane * set.sources.step, &mut diagonals);
        for column in members(open).map(|column| column as usize % MAX_LINES) {
            let mut at = column * rows.len() * row_len + number * B::LANES;
            for &row in rows {
                let [first, second] = set.squares[row as usize % MAX_LINES][column];
                let square = diagonals[0][usize::from(first) % MAX_LINES]
                    & diagonals[1][usize::from(second) % MAX_LINES];
                backend.store(square, &mut free[at..]);
                at += row_len;
            }
        }
    }
}
