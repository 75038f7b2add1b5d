//! Turns states into planes. A state has a bit for each diagonal. A plane is a vector for one diagonal
//! or one square, with a bit for each state, and each of its shorts has states of one slot.
//!
//! ```text
//!            diagonal 0 1 2 3                     short 0    short 1
//!   slot 0, state 0   1 0 0 1       plane 0       1 0 ...    0 1 ...
//!           state 1   0 0 1 1  -->  plane 1       0 0 ...    1 1 ...
//!   slot 1, state 0   0 1 0 0       plane 2       0 1 ...    0 0 ...
//!           state 1   1 1 0 0       plane 3       1 1 ...    0 0 ...
//! ```

#![allow(unsafe_code, reason = "a check of each short's place would cost more than its load")]

use std::ops::Range;

use super::gathered::Gathered;
use super::geometry::MAX_LINES;
use super::layout::Layout;
use crate::simd::{Backend, MAX_SHORTS};

/// Those of both directions.
pub const DIAGONALS: usize = 2 * MAX_LINES;

/// Which states each short of a plane takes.
#[derive(Default)]
pub struct ShortSources {
    /// Where those of the first plane start in the gathered words.
    starts: [u32; MAX_SHORTS],
    last_start: usize,
    /// They hold while the gathered slots are so far apart.
    pub stride: usize,
    /// The states of one slot that a plane has.
    pub step: usize,
}

impl ShortSources {
    pub fn new(gathered: &Gathered, layout: Layout) -> Self {
        let Layout { states_in_a_short, .. } = layout;
        let start = |short: usize| {
            let (slot, place) = layout.owner(short % layout.shorts).unwrap_or((layout.slots, 0));
            (gathered.start(slot) + place * states_in_a_short) as u32
        };
        let starts: [u32; MAX_SHORTS] = std::array::from_fn(start);
        let last_start = starts.into_iter().fold(0, u32::max) as usize;
        Self {
            starts,
            last_start,
            stride: gathered.stride(),
            step: layout.shorts_of_a_slot() * states_in_a_short,
        }
    }
}

/// Makes some `planes` of the gathered states. For each vector of `W` that they fill, `to` gets one for each diagonal of one
/// direction, and then of the other. `W` is the back end itself, or its double.
///
/// A state that is not there must have no free square. So the first words are kept zero past the
/// states, and this clears those that it reads.
#[inline(always)]
pub fn transpose<B: Backend, W: Backend>(
    backend: B,
    gathered: &mut Gathered,
    sources: &ShortSources,
    planes: Range<usize>,
    to: &mut [u32],
) {
    let (in_a_short, in_a_vector) = (2 * B::COUNTED_BITS, W::LANES / B::LANES);
    for number in 0..planes.len().next_multiple_of(in_a_vector) {
        let to = &mut to[number / in_a_vector * DIAGONALS * W::LANES..][..DIAGONALS * W::LANES];
        let to = &mut to[number % in_a_vector * B::LANES..];
        if number >= planes.len() {
            (0..MAX_LINES).for_each(|at| backend.store(backend.zero(), &mut to[at * W::LANES..]));
            return;
        }
        let (start, len) =
            ((planes.start + number) * sources.step, sources.last_start + in_a_short);
        let [first, second] = gathered.words_mut();
        let [first, second] =
            [first[start..][..len].as_mut_ptr(), second[start..][..len].as_mut_ptr()];
        let (starts, to) = (&sources.starts, to.as_mut_ptr());
        // SAFETY: both have the states of a whole short after each start, and `to` a plane for each diagonal.
        unsafe {
            // A square is the AND of both directions, so one of them may keep bits that are not counted.
            backend.transpose(first, starts, true, to, W::LANES);
            for &start in &starts[..2 * B::LANES] {
                first.add(start as usize).write_bytes(0, in_a_short);
            }
            backend.transpose(second, starts, false, to.add(MAX_LINES * W::LANES), W::LANES);
        }
    }
}
