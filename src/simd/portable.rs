//! Vectors as arrays of integers: the back end of `--simd none`, and the one that tests the
//! kernels at every width on any machine.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use super::vector::{Backend, Vector};

/// `LANES` is 4, 8 or 16, and `HALVES` is twice that.
#[derive(Clone, Copy, Debug)]
pub struct Portable<const LANES: usize, const HALVES: usize>;

impl<const LANES: usize, const HALVES: usize> Backend for Portable<LANES, HALVES> {
    type Vector = Lanes<LANES, HALVES>;
    const LANES: usize = LANES;

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> Self::Vector {
        Lanes([lane; LANES])
    }

    #[inline(always)]
    unsafe fn read(self, from: *const u32) -> Self::Vector {
        // SAFETY: the caller vouches for the pointer.
        Lanes(unsafe { from.cast::<[u32; LANES]>().read_unaligned() })
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Lanes<const LANES: usize, const HALVES: usize>([u32; LANES]);

impl<const LANES: usize, const HALVES: usize> Lanes<LANES, HALVES> {
    #[inline(always)]
    fn each(mut self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn halves(self) -> [u16; HALVES] {
        const { assert!(HALVES == 2 * LANES && cfg!(target_endian = "little")) };
        // SAFETY: both are plain integers of the same size. Shifts would not vectorise.
        unsafe { std::mem::transmute_copy(&self.0) }
    }

    #[inline(always)]
    fn from_halves(halves: [u16; HALVES]) -> Self {
        // SAFETY: as in `halves`.
        Self(unsafe { std::mem::transmute_copy(&halves) })
    }
}

macro_rules! lane_operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<const LANES: usize, const HALVES: usize> $operator for Lanes<LANES, HALVES> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.each(other, $operator::$method)
            }
        }
    )+};
}
lane_operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const LANES: usize, const HALVES: usize> Vector for Lanes<LANES, HALVES> {
    #[inline(always)]
    unsafe fn write(self, to: *mut u32) {
        // SAFETY: the caller vouches for the pointer.
        unsafe { to.cast::<[u32; LANES]>().write_unaligned(self.0) }
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.each(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.each(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        self.each(other, u32::wrapping_sub)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self.each(self, |lane, _| lane << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self.each(self, |lane, _| lane >> bits)
    }

    #[inline(always)]
    fn shift_right16(self, bits: u32) -> Self {
        self.each(self, |lane, _| (lane >> bits) & ((0xffff >> bits) * 0x1_0001))
    }

    #[inline(always)]
    fn saturating_add8(self, other: Self) -> Self {
        let (mut sum, other) = (self.0.map(u32::to_le_bytes), other.0.map(u32::to_le_bytes));
        for (sum, other) in sum.as_flattened_mut().iter_mut().zip(other.as_flattened()) {
            *sum = sum.saturating_add(*other);
        }
        Self(sum.map(u32::from_le_bytes))
    }

    #[inline(always)]
    fn saturating_add16(self, other: Self) -> Self {
        let (mut sum, other) = (self.halves(), other.halves());
        for half in 0..HALVES {
            sum[half] = sum[half].saturating_add(other[half]);
        }
        Self::from_halves(sum)
    }

    #[inline(always)]
    fn zip16(self, other: Self) -> (Self, Self) {
        let sources = [self.halves(), other.halves()];
        let (mut low, mut high) = ([0; HALVES], [0; HALVES]);
        for half in 0..HALVES {
            let from = half / 8 * 8 + half % 8 / 2;
            low[half] = sources[half % 2][from];
            high[half] = sources[half % 2][from + 4];
        }
        (Self::from_halves(low), Self::from_halves(high))
    }

    #[inline(always)]
    fn zip128(self, other: Self) -> (Self, Self) {
        let zipped = |lane: usize| [self.0, other.0][lane / 4 % 2][lane / 8 * 4 + lane % 4];
        (Self(from_fn(zipped)), Self(from_fn(|lane| zipped(LANES + lane))))
    }

    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        let mut mask = 0;
        for lane in 0..LANES {
            mask |= u32::from(self.0[lane] == 0) << lane;
        }
        mask
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        self.zero_lanes() ^ ((1 << LANES) - 1)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, lane| all | lane) != 0
    }

    #[inline(always)]
    unsafe fn write_lanes(self, mask: u32, mut to: *mut u32) {
        for lane in 0..LANES {
            // SAFETY: `to` moves at most a lane for each lane, and the caller vouches for all.
            unsafe {
                to.write_unaligned(self.0[lane]);
                to = to.add((mask >> lane & 1) as usize);
            }
        }
    }
}
