//! 256-bit vectors. Every AVX2 processor also has the scalar bit instructions enabled here, but
//! a virtual machine may hide them, so each is checked. With `NEWER` they are the narrow back end of a processor with
//! the [newer AVX-512](super::avx512), and have its 32 registers and its instructions.

use std::arch::x86_64::*;

use super::avx512::{Avx512, has_newer_features, with_newer_features};
use super::gfni;
use super::shuffles::{PACK, UNPACK, packed_start};
use super::transpose::by_zips;
use super::vector::{Backend, MAX_SHORTS, Vector, bit_operators, register_methods};

#[derive(Clone, Copy, Debug)]
pub struct Avx2<const NEWER: bool>(());

impl<const NEWER: bool> Avx2<NEWER> {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && (!NEWER || has_newer_features());
        present.then_some(Self(()))
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl<const NEWER: bool> Backend for Avx2<NEWER> {
    type Vector = Ymm<NEWER>;
    type Double = Avx512<true>;
    const LANES: usize = 8;
    const COUNTED_BITS: usize = if NEWER { 8 } else { 4 };

    #[inline(always)]
    fn double(self) -> Option<Self::Double> {
        NEWER.then(|| Avx512::<true>::double_of(Avx2(())))
    }

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the features are present.
        unsafe { if NEWER { with_newer_features(kernel) } else { with_features(kernel) } }
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> Self::Vector {
        // SAFETY: `self` proves that the features are present.
        Ymm(unsafe { _mm256_set1_epi32(lane as i32) })
    }

    #[inline(always)]
    unsafe fn read(self, from: *const u32) -> Self::Vector {
        // SAFETY: `self` proves the features, and the caller the pointer.
        Ymm(unsafe { _mm256_loadu_si256(from.cast()) })
    }

    #[inline(always)]
    unsafe fn read_chunks(self, place: impl Fn(usize) -> *const u32) -> Self::Vector {
        // SAFETY: `self` proves the features, and the caller the pointers.
        Ymm(unsafe { _mm256_loadu2_m128i(place(1).cast(), place(0).cast()) })
    }

    #[inline(always)]
    unsafe fn transpose(
        self,
        words: *const u32,
        starts: &[u32; MAX_SHORTS],
        clears: bool,
        to: *mut u32,
        stride: usize,
    ) {
        // SAFETY: `self` proves the features, and the caller the pointers.
        unsafe {
            if !NEWER {
                return by_zips(self, words, starts, clears, to, stride);
            }
            gfni::transpose(words, starts, to, stride);
        }
    }
}

/// The number of ones in each number from 0 to 15.
#[inline(always)]
pub fn ones_of_nibbles() -> __m128i {
    // SAFETY: every x86-64 processor has SSE2.
    unsafe { _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4) }
}

#[repr(align(32))]
struct Permutations([[u32; 8]; 256]);

/// For each lane mask, its lanes in order.
static COMPRESS: Permutations = {
    let mut table = [[0; 8]; 256];
    let mut mask: usize = 0;
    while mask < 256 {
        let mut rest = mask;
        let mut to = 0;
        while rest != 0 {
            table[mask][to] = rest.trailing_zeros();
            rest &= rest - 1;
            to += 1;
        }
        mask += 1;
    }
    Permutations(table)
};

/// The intrinsic compiles to five instructions when one factor stays the same through a loop.
#[target_feature(enable = "avx2")]
#[inline]
fn high_product16(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: it touches only registers, and the function has the features that it needs.
    unsafe {
        std::arch::asm!(
            "vpmulhuw {}, {}, {}",
            lateout(ymm_reg) product, in(ymm_reg) a, in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ymm<const NEWER: bool>(__m256i);

bit_operators!([const NEWER: bool] for Ymm<NEWER>:
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256
);

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl<const NEWER: bool> Vector for Ymm<NEWER> {
    #[inline(always)]
    unsafe fn write(self, to: *mut u32) {
        // SAFETY: `self` proves the features, and the caller the pointer.
        unsafe { _mm256_storeu_si256(to.cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn write_lanes(self, mask: u32, to: *mut u32) {
        let order = COMPRESS.0[mask as usize & 255].as_ptr();
        // SAFETY: `self` proves the features and the caller `to`. A table row is one vector.
        unsafe {
            Self(_mm256_permutevar8x32_epi32(self.0, _mm256_loadu_si256(order.cast()))).write(to)
        }
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        self.zero_lanes() ^ 255
    }

    #[inline(always)]
    unsafe fn write_shorts(self, mask: u32, to: *mut u16) {
        // SAFETY: `self` proves the features, and the caller the pointer. No chunk is written later
        // than its place in a whole vector.
        unsafe {
            let order =
                _mm256_loadu2_m128i(PACK.of_chunk(mask, 1).cast(), PACK.of_chunk(mask, 0).cast());
            let packed = _mm256_shuffle_epi8(self.0, order);
            _mm_storeu_si128(to.cast(), _mm256_castsi256_si128(packed));
            _mm_storeu_si128(
                to.add(packed_start(mask, 1)).cast(),
                _mm256_extracti128_si256::<1>(packed),
            );
        }
    }

    #[inline(always)]
    unsafe fn read_shorts(self, mask: u32, from: *const u16) -> Self {
        // SAFETY: `self` proves the features, and the caller the pointer. No chunk is read later
        // than its place in a whole vector.
        unsafe {
            let order = _mm256_loadu2_m128i(
                UNPACK.of_chunk(mask, 1).cast(),
                UNPACK.of_chunk(mask, 0).cast(),
            );
            let packed = _mm256_loadu2_m128i(from.add(packed_start(mask, 1)).cast(), from.cast());
            Self(_mm256_blendv_epi8(_mm256_shuffle_epi8(packed, order), self.0, order))
        }
    }

    #[inline(always)]
    fn nonzero_shorts(self) -> u32 {
        self.zero_shorts() ^ 0xffff
    }

    #[inline(always)]
    fn counts_of_four_shorts([a, b, c, d]: [Self; 4]) -> Self {
        // SAFETY: a vector exists only once its instruction set is detected.
        unsafe {
            let zero = _mm256_setzero_si256();
            let first = _mm256_packus_epi32(_mm256_sad_epu8(a.0, zero), _mm256_sad_epu8(b.0, zero));
            let second =
                _mm256_packus_epi32(_mm256_sad_epu8(c.0, zero), _mm256_sad_epu8(d.0, zero));
            Self(_mm256_packus_epi32(first, second))
        }
    }

    register_methods! {
        fn zero_shorts(self) -> u32 {
            let zero = _mm256_cmpeq_epi16(self.0, _mm256_setzero_si256());
            (_mm256_movemask_epi8(_mm256_packs_epi16(zero, zero)) >> 8) as u32 & 0xffff
        }
        fn wrapping_sub16(self, other: Self) -> Self {
            Self(_mm256_sub_epi16(self.0, other.0))
        }
        fn without(self, other: Self) -> Self {
            Self(_mm256_andnot_si256(other.0, self.0))
        }
        fn wrapping_add(self, other: Self) -> Self {
            Self(_mm256_add_epi32(self.0, other.0))
        }
        fn wrapping_sub(self, other: Self) -> Self {
            Self(_mm256_sub_epi32(self.0, other.0))
        }
        fn shift_left(self, bits: u32) -> Self {
            Self(_mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self(_mm256_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32)))
        }
        fn zip16(self, other: Self) -> (Self, Self) {
            let low = _mm256_unpacklo_epi16(self.0, other.0);
            (Self(low), Self(_mm256_unpackhi_epi16(self.0, other.0)))
        }
        fn any(self) -> bool {
            _mm256_testz_si256(self.0, self.0) == 0
        }
        fn low_product16(self, other: Self) -> Self {
            Self(_mm256_mullo_epi16(self.0, other.0))
        }
        fn high_product16(self, other: Self) -> Self {
            Self(high_product16(self.0, other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(_mm256_min_epu16(self.0, other.0))
        }
        fn zip8(self, other: Self) -> (Self, Self) {
            let low = _mm256_unpacklo_epi8(self.0, other.0);
            (Self(low), Self(_mm256_unpackhi_epi8(self.0, other.0)))
        }
        fn partial_counts(self) -> Self {
            if NEWER {
                return Self(_mm256_popcnt_epi16(self.0));
            }
            Self(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(ones_of_nibbles()), self.0))
        }
        fn counts_of_shorts(self) -> Self {
            if NEWER { self } else { Self(_mm256_maddubs_epi16(self.0, _mm256_set1_epi8(1))) }
        }
        fn add_neighbours(self, other: Self) -> Self {
            let ones = _mm256_set1_epi16(1);
            Self(_mm256_packus_epi32(_mm256_madd_epi16(self.0, ones), _mm256_madd_epi16(other.0, ones)))
        }
        fn zero_lanes(self) -> u32 {
            let zero = _mm256_cmpeq_epi32(self.0, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(zero)) as u32
        }
    }
}
