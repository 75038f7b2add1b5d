//! Takes a set of the last level through the planes and the endings, and sees that no counter wraps.

use std::ops::Range;

use super::aligned::Aligned;
use super::cores::Core;
use super::counters::{CARRY, Counters};
use super::endings::Endings;
use super::gathered::Gathered;
use super::kernels::Kernels;
use super::lane_endings::LaneEndings;
use super::lattice::Lattice;
use super::layout::{Layout, MOST_MERGED};
use super::planes::{self, DIAGONALS, ShortSources};
use crate::error::Result;
use crate::simd::Backend;

/// The most planes of one square in a *pass* of the endings. Twice as many vectors stay in registers, and those of
/// all squares should stay in the first cache.
const MOST_PLANES: usize = 6;

/// The most that a pass adds to a counter: two for each state of a bundle's shorts, in up to four completions of the cell.
const MOST_IN_A_PASS: usize = 2 * 16 * MOST_MERGED * MOST_PLANES * 4;

/// What the sets that no carry follows may add to a counter, all together. A carry leaves it under [`CARRY`], so
/// that it never passes 16 bits.
const UNCARRIED: usize = CARRY as usize - MOST_IN_A_PASS;

#[derive(Default)]
pub struct LastRows {
    /// It is used for nothing else, since planes need it clean.
    pub gathered: Gathered,
    pub counters: Counters,
    sources: ShortSources,
    endings: Endings,
    lane_endings: LaneEndings,
    /// A set with at most so many planes needs no carry.
    safe_planes: usize,
    scratch: Aligned,
}

impl LastRows {
    /// Each of the core's last sets may then be added once.
    pub fn prepare(
        &mut self,
        kernels: &dyn Kernels,
        core: &Core,
        lattice: &Lattice,
        layout: Layout,
    ) {
        self.gathered.prepare(layout.slots, layout.shorts * layout.states_in_a_short);
        self.counters.prepare(layout, lattice.cells(), core.endings.len());
        self.sources = ShortSources::new(&self.gathered, layout);
        let lanes = layout.shorts / 2;
        self.endings.prepare(core, lattice, lanes);
        self.scratch
            .grow_to(MOST_PLANES * DIAGONALS * lanes + self.endings.scratch_len(MOST_PLANES));
        let most_for_a_plane =
            2 * layout.states_in_a_short * layout.merged * lattice.completions_of_a_cell();
        self.safe_planes = UNCARRIED / most_for_a_plane;
        if kernels.has_lane_endings() {
            self.lane_endings.prepare(core, lattice, layout, self.safe_planes);
        }
    }

    /// Adds the endings of the gathered states to the counters. They are those of the last set at this `place`.
    #[inline(always)]
    pub fn add<B: Backend>(&mut self, backend: B, lattice: &Lattice, place: usize) -> Result<()> {
        let Self { gathered, counters, lane_endings, .. } = self;
        if let Some(wide) = backend.double().filter(|_| lane_endings.suit(gathered)) {
            backend.enter(
                #[inline(always)]
                || lane_endings.add((backend, wide), gathered, lattice, place, counters),
            );
            return Ok(());
        }
        if self.sources.stride != gathered.stride() {
            self.sources = ShortSources::new(gathered, counters.layout());
        }
        let all_planes = gathered.longest().div_ceil(self.sources.step);
        // An error waits for the last pass, which leaves the gathered states clean.
        let (mut first, mut carried) = (0, Ok(()));
        for passes_left in (1..=all_planes.div_ceil(MOST_PLANES)).rev() {
            let left = all_planes - first;
            let mut planes = if passes_left == 1 { left } else { left.div_ceil(passes_left) };
            macro_rules! pass {
                ($wide:expr, $vectors:expr, $($each:literal)+) => {{
                    let (both, planes) = ((backend, $wide), first..first + planes);
                    self.transpose(both, planes);
                    match $vectors {
                        $($each => self.count::<B, _, $each>(both, lattice, place),)+
                        _ => unreachable!("there are at most `MOST_PLANES`"),
                    }
                }};
            }
            match backend.double() {
                Some(wide) if planes > 1 => {
                    planes = planes.next_multiple_of(2).min(left);
                    pass!(wide, planes.div_ceil(2), 1 2 3)
                }
                _ => pass!(backend, planes, 1 2 3 4 5 6),
            }
            if all_planes > self.safe_planes {
                let cells = lattice.completions_and_later(place).map(|(it, _)| it.cell());
                carried = carried.and(backend.enter(
                    #[inline(always)]
                    || self.counters.carry(backend, cells),
                ));
            }
            first += planes;
        }
        carried
    }

    #[inline(always)]
    fn transpose<B: Backend, W: Backend>(&mut self, (backend, _): (B, W), planes: Range<usize>) {
        let Self { gathered, sources, scratch, .. } = self;
        backend.enter(
            #[inline(always)]
            move || planes::transpose::<B, W>(backend, gathered, sources, planes, scratch),
        );
    }

    /// Takes the planes that fill so many `VECTORS` through the endings.
    #[inline(always)]
    fn count<B: Backend, W: Backend, const VECTORS: usize>(
        &mut self,
        both @ (backend, wide): (B, W),
        lattice: &Lattice,
        place: usize,
    ) {
        let Self { counters, endings, scratch, .. } = self;
        let (diagonals, free) = scratch.split_at_mut(MOST_PLANES * DIAGONALS * B::LANES);
        let open = lattice.last_open_columns(place);
        backend.enter(
            #[inline(always)]
            || {
                endings.make_squares::<B, W, VECTORS>(wide, diagonals, open, free);
                match counters.layout().merged {
                    1 => {
                        endings.count::<B, W, VECTORS, false>(both, lattice, place, free, counters)
                    }
                    _ => endings.count::<B, W, VECTORS, true>(both, lattice, place, free, counters),
                }
            },
        );
    }
}
