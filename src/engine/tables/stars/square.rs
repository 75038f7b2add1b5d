//! The planes of one square, in registers.
//!
//! Where the back end has a [double](Backend::double), two planes share a register. On a Zen 4 that is no faster
//! while a thread has its core to itself, but up to a quarter faster while the core's other thread is busy too.

#![allow(unsafe_code, reason = "the endings are up to half of a large board's time")]

use crate::simd::{Backend, MAX_LANES, Vector};

/// The first planes are in `doubles`, if there are any, and the others in `singles`. The compiler drops the other entries.
pub struct Square<B: Backend, const PLANES: usize> {
    doubles: [Option<<B::Double as Backend>::Vector>; PLANES],
    singles: [Option<B::Vector>; PLANES],
}

impl<B: Backend, const PLANES: usize> Square<B, PLANES> {
    /// The `offset` is in bytes, for one plane a square.
    ///
    /// # Safety
    /// So many `PLANES` must be readable there.
    #[inline(always)]
    pub unsafe fn read(backend: B, column: *const u32, offset: usize) -> Self {
        let mut square = Self { doubles: [None; PLANES], singles: [None; PLANES] };
        for plane in 0..PLANES {
            // SAFETY: the caller vouches for the planes, and a double is two of them.
            unsafe {
                let from = column.byte_add(offset * PLANES).add(plane * B::LANES);
                match backend.double() {
                    Some(_) if plane % 2 == 1 => {}
                    Some(double) if plane + 1 < PLANES => {
                        square.doubles[plane] = Some(double.read(from))
                    }
                    _ => square.singles[plane] = Some(backend.read(from)),
                }
            }
        }
        square
    }

    /// The partial counts of the states that leave both squares of a pair free, for two pairs together.
    #[inline(always)]
    pub fn count_both_free(backend: B, [[a, b], [c, d]]: [[&Self; 2]; 2]) -> B::Vector {
        let mut ones = backend.zero();
        if let Some(double) = backend.double() {
            let mut halves = [0; MAX_LANES];
            let doubles = [&a.doubles, &b.doubles, &c.doubles, &d.doubles];
            double.store(add_counts(double.zero(), doubles), &mut halves);
            ones = backend.load(&halves).wrapping_add(backend.load(&halves[B::LANES..]));
        }
        add_counts(ones, [&a.singles, &b.singles, &c.singles, &d.singles])
    }
}

#[inline(always)]
fn add_counts<V: Vector, const PLANES: usize>(
    mut ones: V,
    [a, b, c, d]: [&[Option<V>; PLANES]; 4],
) -> V {
    for plane in 0..PLANES {
        if let (Some(a), Some(b), Some(c), Some(d)) = (a[plane], b[plane], c[plane], d[plane]) {
            ones =
                ones.wrapping_add((a & b).partial_counts().wrapping_add((c & d).partial_counts()));
        }
    }
    ones
}
