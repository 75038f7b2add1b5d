//! Vectors as arrays of integers: the back end of `--simd none`, and the one that tests the
//! kernels at every width on any machine.
//!
//! The longer operations are only `#[inline]`. Forcing them into every kernel slows the build more
//! than it speeds the count.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::Pod;

use super::vector::{Backend, Vector};
use super::wide::Wide;

/// `LANES` is 4, 8 or 16. With `DOUBLED` it is 8, and the kernels take the paths of the newer AVX-512.
#[derive(Clone, Copy, Debug)]
pub struct Portable<const LANES: usize, const DOUBLED: bool = false>;

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl<const LANES: usize, const DOUBLED: bool> Backend for Portable<LANES, DOUBLED> {
    type Vector = Lanes<LANES>;
    type Double = Portable<16>;
    const LANES: usize = LANES;
    // The tests' narrowest vector stands in for the instruction sets that count no bits.
    const COUNTED_BITS: usize = if LANES == 4 { 4 } else { 8 };

    #[inline(always)]
    fn double(self) -> Option<Self::Double> {
        DOUBLED.then_some(Portable)
    }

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

    #[inline]
    unsafe fn read_chunks(self, place: impl Fn(usize) -> *const u32) -> Self::Vector {
        let mut lanes = [0; LANES];
        for (number, chunk) in lanes.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            // SAFETY: the caller vouches for the pointers.
            *chunk = unsafe { place(number).cast::<[u32; 4]>().read_unaligned() };
        }
        Lanes(lanes)
    }
}

impl Wide for Portable<16> {
    #[inline]
    fn transpose_words(self, words: &[u32; 32]) -> [Lanes<16>; 2] {
        let of_bit = |bit: usize| words.iter().fold(0, |bits, word| bits << 1 | word >> bit & 1);
        [0, 16].map(|first| Lanes(std::array::from_fn(|lane| of_bit(first + lane))))
    }

    #[inline]
    fn members(self, mask: u32) -> [Lanes<16>; 2] {
        let mut numbers = (0..32).filter(|bit| mask >> bit & 1 == 1);
        [(); 2].map(|()| Lanes(std::array::from_fn(|_| numbers.next().unwrap_or(0))))
    }

    #[inline]
    fn pick(self, both: [Lanes<16>; 2], numbers: Lanes<16>) -> Lanes<16> {
        Lanes(numbers.0.map(|number| both[number as usize / 16 % 2].0[number as usize % 16]))
    }

    #[inline]
    fn count_ones(self, vector: Lanes<16>) -> Lanes<16> {
        Lanes(vector.0.map(u32::count_ones))
    }

    #[inline]
    fn low_shorts(self, vector: Lanes<16>) -> [u32; 8] {
        bytemuck::cast(vector.0.map(|lane| lane as u16))
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Lanes<const LANES: usize>([u32; LANES]);

impl<const LANES: usize> Lanes<LANES> {
    #[inline(always)]
    fn each(mut self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline]
    fn each16(mut self, other: Self, operation: impl Fn(u16, u16) -> u16) -> Self {
        let ours: &mut [u16] = bytemuck::cast_slice_mut(&mut self.0);
        for (ours, &theirs) in ours.iter_mut().zip(bytemuck::cast_slice(&other.0)) {
            *ours = operation(*ours, theirs);
        }
        self
    }

    /// Interleaves the `PARTS` of each 128 bits. The compiler can vectorise a `join` of two parts into a
    /// number of twice the size, and not a move of each.
    #[inline(always)]
    fn zip<Part: Pod, Pair: Pod, const PARTS: usize>(
        self,
        other: Self,
        join: impl Fn(Part, Part) -> Pair,
    ) -> (Self, Self)
    where
        [Part; PARTS]: Pod,
        [Pair; PARTS]: Pod,
    {
        let (mut low, mut high) = (self, other);
        for (low, high) in low.0.as_chunks_mut::<4>().0.iter_mut().zip(high.0.as_chunks_mut().0) {
            let [ours, theirs]: [[Part; PARTS]; 2] = bytemuck::cast([*low, *high]);
            let pairs: [Pair; PARTS] = std::array::from_fn(|part| join(ours[part], theirs[part]));
            [*low, *high] = bytemuck::cast(pairs);
        }
        (low, high)
    }
}

macro_rules! lane_operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<const LANES: usize> $operator for Lanes<LANES> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.each(other, $operator::$method)
            }
        }
    )+};
}
lane_operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl<const LANES: usize> Vector for Lanes<LANES> {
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
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, lane| all | lane) != 0
    }

    #[inline(always)]
    fn low_product16(self, other: Self) -> Self {
        self.each16(other, u16::wrapping_mul)
    }

    #[inline(always)]
    fn high_product16(self, other: Self) -> Self {
        self.each16(other, |a, b| ((u32::from(a) * u32::from(b)) >> 16) as u16)
    }

    #[inline(always)]
    fn min16(self, other: Self) -> Self {
        self.each16(other, u16::min)
    }

    #[inline]
    fn zip16(self, other: Self) -> (Self, Self) {
        self.zip::<u16, u32, 8>(other, |ours, theirs| u32::from(ours) | u32::from(theirs) << 16)
    }

    #[inline]
    fn zip8(self, other: Self) -> (Self, Self) {
        self.zip::<u8, u16, 16>(other, |ours, theirs| u16::from(ours) | u16::from(theirs) << 8)
    }

    #[inline]
    fn partial_counts(self) -> Self {
        self.each(self, |lane, _| {
            let pairs = lane - (lane >> 1 & 0x5555_5555);
            let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
            (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
        })
    }

    #[inline]
    fn counts_of_shorts(self) -> Self {
        self.each(self, |lane, _| (lane & 0x00ff_00ff) + (lane >> 8 & 0x00ff_00ff))
    }

    #[inline]
    fn add_neighbours(mut self, other: Self) -> Self {
        for (ours, &theirs) in
            self.0.as_chunks_mut::<4>().0.iter_mut().zip(other.0.as_chunks::<4>().0)
        {
            let lanes: [u32; 8] = bytemuck::cast([*ours, theirs]);
            *ours = bytemuck::cast(lanes.map(|lane| (lane + (lane >> 16)) as u16));
        }
        self
    }

    #[inline(always)]
    fn wrapping_sub16(self, other: Self) -> Self {
        self.each16(other, u16::wrapping_sub)
    }

    #[inline]
    fn zero_shorts(self) -> u32 {
        let shorts: &[u16] = bytemuck::cast_slice(&self.0);
        (0..).zip(shorts).fold(0, |mask, (at, &short)| mask | u32::from(short == 0) << at)
    }

    #[inline(always)]
    fn nonzero_shorts(self) -> u32 {
        self.zero_shorts() ^ u32::MAX >> (32 - 2 * LANES)
    }

    #[inline]
    unsafe fn write_shorts(self, mask: u32, mut to: *mut u16) {
        for (at, &short) in bytemuck::cast_slice::<u32, u16>(&self.0).iter().enumerate() {
            // SAFETY: `to` moves at most a short for each short, and the caller vouches for all.
            unsafe {
                to.write_unaligned(short);
                to = to.add((mask >> at & 1) as usize);
            }
        }
    }

    #[inline]
    unsafe fn read_shorts(self, mask: u32, mut from: *const u16) -> Self {
        let mut read = self;
        let mut replaced = self;
        let shorts = bytemuck::cast_slice_mut::<u32, u16>(&mut read.0).iter_mut();
        for (at, (short, replaced)) in
            shorts.zip(bytemuck::cast_slice_mut::<u32, u16>(&mut replaced.0)).enumerate()
        {
            *replaced = if mask & 1 << at == 0 { 0 } else { u16::MAX };
            // SAFETY: `from` moves at most a short for each short, and the caller vouches for all.
            unsafe {
                *short = from.read_unaligned();
                from = from.add((mask >> at & 1) as usize);
            }
        }
        replaced.select(read, self)
    }

    #[inline]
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

    #[inline]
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
