//! 512-bit vectors, from AVX-512 F and BW. With `NEWER` they also use BITALG and VPOPCNTDQ, which count bits, GFNI, VBMI,
//! VBMI2 and VL. AMD has those since Zen 4 and Intel's servers since Ice Lake.

use std::arch::x86_64::*;

use super::avx2::{Avx2, ones_of_nibbles};
use super::gfni;
use super::shuffles::{PACK, UNPACK, packed_start};
use super::vector::{Backend, Vector, bit_operators, register_methods};
use super::wide::Wide;

#[derive(Clone, Copy, Debug)]
pub struct Avx512<const NEWER: bool> {
    narrow: Avx2<NEWER>,
}

impl<const NEWER: bool> Avx512<NEWER> {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        Avx2::detect().filter(|_| present).map(|narrow| Self { narrow })
    }

    /// A newer narrow back end proves that there is a wide one.
    #[inline(always)]
    pub fn double_of(narrow: Avx2<true>) -> Avx512<true> {
        Avx512 { narrow }
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Those of [`with_newer_features`] that AVX2 lacks.
pub fn has_newer_features() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bitalg")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("gfni")
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512bitalg,avx512vbmi,avx512vbmi2,gfni")]
#[target_feature(enable = "avx512vpopcntdq,avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
pub fn with_newer_features<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl<const NEWER: bool> Backend for Avx512<NEWER> {
    type Vector = Zmm<NEWER>;
    type Double = Avx512<true>;
    const LANES: usize = 16;
    const COUNTED_BITS: usize = if NEWER { 8 } else { 4 };
    const IS_A_DOUBLE: bool = NEWER;

    fn narrow(self) -> impl Backend {
        self.narrow
    }

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the features are present.
        unsafe { if NEWER { with_newer_features(kernel) } else { with_features(kernel) } }
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> Self::Vector {
        // SAFETY: `self` proves that the features are present.
        Zmm(unsafe { _mm512_set1_epi32(lane as i32) })
    }

    #[inline(always)]
    unsafe fn read(self, from: *const u32) -> Self::Vector {
        // SAFETY: `self` proves the features, and the caller the pointer.
        Zmm(unsafe { _mm512_loadu_si512(from.cast()) })
    }

    #[inline(always)]
    unsafe fn read_chunks(self, place: impl Fn(usize) -> *const u32) -> Self::Vector {
        // SAFETY: `self` proves the features, and the caller the pointers.
        Zmm(unsafe { chunks(|chunk| place(chunk).cast()) })
    }
}

impl Wide for Avx512<true> {
    #[inline(always)]
    fn transpose_words(self, words: &[u32; 32]) -> [Zmm<true>; 2] {
        // SAFETY: `self` proves that the features are present.
        let [low, high] = unsafe { gfni::transpose_words(words) };
        [Zmm(low), Zmm(high)]
    }

    #[inline(always)]
    fn members(self, mask: u32) -> [Zmm<true>; 2] {
        let numbers = bytemuck::cast(LANE_NUMBERS);
        // SAFETY: `self` proves that the features are present.
        unsafe {
            let chosen = _mm256_mask_compress_epi8(numbers, mask, numbers);
            let low = _mm512_cvtepu8_epi32(_mm256_castsi256_si128(chosen));
            [Zmm(low), Zmm(_mm512_cvtepu8_epi32(_mm256_extracti128_si256::<1>(chosen)))]
        }
    }

    #[inline(always)]
    fn pick(self, [first, second]: [Zmm<true>; 2], numbers: Zmm<true>) -> Zmm<true> {
        // SAFETY: `self` proves that the features are present.
        Zmm(unsafe { _mm512_permutex2var_epi32(first.0, numbers.0, second.0) })
    }

    #[inline(always)]
    fn count_ones(self, vector: Zmm<true>) -> Zmm<true> {
        // SAFETY: `self` proves that the features are present.
        Zmm(unsafe { _mm512_popcnt_epi32(vector.0) })
    }

    #[inline(always)]
    fn low_shorts(self, vector: Zmm<true>) -> [u32; 8] {
        // SAFETY: `self` proves that the features are present.
        bytemuck::cast(unsafe { _mm512_cvtepi32_epi16(vector.0) })
    }
}

/// The intrinsic compiles to five instructions when one factor stays the same through a loop.
#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn high_product16(a: __m512i, b: __m512i) -> __m512i {
    let product;
    // SAFETY: it touches only registers, and the function has the features that it needs.
    unsafe {
        std::arch::asm!(
            "vpmulhuw {}, {}, {}",
            lateout(zmm_reg) product, in(zmm_reg) a, in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

/// A vector from four places.
///
/// # Safety
/// The features must be present, and 16 bytes readable at each place.
#[inline(always)]
unsafe fn chunks(place: impl Fn(usize) -> *const u8) -> __m512i {
    // SAFETY: the caller vouches for both.
    unsafe {
        let mut all = _mm512_castsi128_si512(_mm_loadu_si128(place(0).cast()));
        all = _mm512_inserti32x4::<1>(all, _mm_loadu_si128(place(1).cast()));
        all = _mm512_inserti32x4::<2>(all, _mm_loadu_si128(place(2).cast()));
        _mm512_inserti32x4::<3>(all, _mm_loadu_si128(place(3).cast()))
    }
}

/// Those of two vectors, and so also the numbers of one vector's shorts.
const LANE_NUMBERS: [u8; 32] = {
    let mut numbers = [0; 32];
    let mut lane = 0;
    while lane < 32 {
        numbers[lane] = lane as u8;
        lane += 1;
    }
    numbers
};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Zmm<const NEWER: bool>(__m512i);

bit_operators!([const NEWER: bool] for Zmm<NEWER>:
    BitAnd bitand _mm512_and_si512,
    BitOr bitor _mm512_or_si512,
    BitXor bitxor _mm512_xor_si512
);

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl<const NEWER: bool> Vector for Zmm<NEWER> {
    #[inline(always)]
    unsafe fn write(self, to: *mut u32) {
        // SAFETY: `self` proves the features, and the caller the pointer.
        unsafe { _mm512_storeu_si512(to.cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn write_lanes(self, mask: u32, to: *mut u32) {
        // SAFETY: `self` proves the features, and the caller the pointer. Compressing in a
        // register is fast on every processor; straight to memory it is not.
        unsafe { Self(_mm512_mask_compress_epi32(self.0, mask as u16, self.0)).write(to) }
    }

    #[inline(always)]
    unsafe fn write_shorts(self, mask: u32, to: *mut u16) {
        // SAFETY: `self` proves the features, and the caller the pointer. No chunk is written later
        // than its place in a whole vector.
        unsafe {
            if NEWER {
                // A permutation takes half the work of a compression, and vectors with one mask share their places.
                let numbers = _mm512_cvtepu8_epi16(bytemuck::cast(LANE_NUMBERS));
                let places = _mm512_mask_compress_epi16(numbers, mask, numbers);
                return Self(_mm512_permutexvar_epi16(places, self.0)).write(to.cast());
            }
            let packed = _mm512_shuffle_epi8(self.0, chunks(|chunk| PACK.of_chunk(mask, chunk)));
            let place = |chunk: usize| to.add(packed_start(mask, chunk)).cast();
            _mm_storeu_si128(place(0), _mm512_castsi512_si128(packed));
            _mm_storeu_si128(place(1), _mm512_extracti32x4_epi32::<1>(packed));
            _mm_storeu_si128(place(2), _mm512_extracti32x4_epi32::<2>(packed));
            _mm_storeu_si128(place(3), _mm512_extracti32x4_epi32::<3>(packed));
        }
    }

    #[inline(always)]
    unsafe fn read_shorts(self, mask: u32, from: *const u16) -> Self {
        // SAFETY: `self` proves the features, and the caller the pointer. No chunk is read later
        // than its place in a whole vector.
        unsafe {
            if NEWER {
                return Self(_mm512_mask_expand_epi16(
                    self.0,
                    mask,
                    _mm512_loadu_si512(from.cast()),
                ));
            }
            let packed = chunks(|chunk| from.add(packed_start(mask, chunk)).cast());
            let spread = _mm512_shuffle_epi8(packed, chunks(|chunk| UNPACK.of_chunk(mask, chunk)));
            Self(_mm512_mask_mov_epi16(self.0, mask, spread))
        }
    }

    #[inline(always)]
    fn counts_of_four_shorts([a, b, c, d]: [Self; 4]) -> Self {
        // SAFETY: a vector exists only once its instruction set is detected.
        unsafe {
            let zero = _mm512_setzero_si512();
            let first = _mm512_packus_epi32(_mm512_sad_epu8(a.0, zero), _mm512_sad_epu8(b.0, zero));
            let second =
                _mm512_packus_epi32(_mm512_sad_epu8(c.0, zero), _mm512_sad_epu8(d.0, zero));
            Self(_mm512_packus_epi32(first, second))
        }
    }

    register_methods! {
        fn zero_shorts(self) -> u32 {
            _mm512_testn_epi16_mask(self.0, self.0)
        }
        fn nonzero_shorts(self) -> u32 {
            _mm512_test_epi16_mask(self.0, self.0)
        }
        fn wrapping_sub16(self, other: Self) -> Self {
            Self(_mm512_sub_epi16(self.0, other.0))
        }
        fn without(self, other: Self) -> Self {
            Self(_mm512_andnot_si512(other.0, self.0))
        }
        fn wrapping_add(self, other: Self) -> Self {
            Self(_mm512_add_epi32(self.0, other.0))
        }
        fn wrapping_sub(self, other: Self) -> Self {
            Self(_mm512_sub_epi32(self.0, other.0))
        }
        fn shift_left(self, bits: u32) -> Self {
            Self(_mm512_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self(_mm512_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32)))
        }
        fn zip16(self, other: Self) -> (Self, Self) {
            let low = _mm512_unpacklo_epi16(self.0, other.0);
            (Self(low), Self(_mm512_unpackhi_epi16(self.0, other.0)))
        }
        fn low_product16(self, other: Self) -> Self {
            Self(_mm512_mullo_epi16(self.0, other.0))
        }
        fn high_product16(self, other: Self) -> Self {
            Self(high_product16(self.0, other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(_mm512_min_epu16(self.0, other.0))
        }
        fn zip8(self, other: Self) -> (Self, Self) {
            let low = _mm512_unpacklo_epi8(self.0, other.0);
            (Self(low), Self(_mm512_unpackhi_epi8(self.0, other.0)))
        }
        fn partial_counts(self) -> Self {
            if NEWER {
                return Self(_mm512_popcnt_epi16(self.0));
            }
            let table = _mm512_broadcast_i32x4(ones_of_nibbles());
            Self(_mm512_shuffle_epi8(table, self.0))
        }
        fn counts_of_shorts(self) -> Self {
            if NEWER { self } else { Self(_mm512_maddubs_epi16(self.0, _mm512_set1_epi8(1))) }
        }
        fn add_neighbours(self, other: Self) -> Self {
            let ones = _mm512_set1_epi16(1);
            Self(_mm512_packus_epi32(_mm512_madd_epi16(self.0, ones), _mm512_madd_epi16(other.0, ones)))
        }
        fn zero_lanes(self) -> u32 {
            _mm512_testn_epi32_mask(self.0, self.0).into()
        }
        fn nonzero_lanes(self) -> u32 {
            _mm512_test_epi32_mask(self.0, self.0).into()
        }
        fn select(self, set: Self, clear: Self) -> Self {
            Self(_mm512_ternarylogic_epi32::<0xca>(self.0, set.0, clear.0))
        }
    }
}
