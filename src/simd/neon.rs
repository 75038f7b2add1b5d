//! 128-bit vectors on 64-bit Arm.

use std::arch::aarch64::*;

use super::shuffles::{PACK, UNPACK};
use super::vector::{Backend, Vector, bit_operators, register_methods};

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

#[target_feature(enable = "neon")]
#[inline(never)]
fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl Backend for Neon {
    type Vector = Quad;
    type Double = super::Portable<16>;
    const LANES: usize = 4;
    const COUNTED_BITS: usize = 8;

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the feature is present.
        unsafe { with_features(kernel) }
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> Quad {
        // SAFETY: `self` proves that the feature is present.
        Quad(unsafe { vdupq_n_u32(lane) })
    }

    #[inline(always)]
    unsafe fn read(self, from: *const u32) -> Quad {
        // SAFETY: `self` proves the feature, and the caller the pointer.
        Quad(unsafe { vreinterpretq_u32_u8(vld1q_u8(from.cast())) })
    }

    #[inline(always)]
    unsafe fn read_chunks(self, place: impl Fn(usize) -> *const u32) -> Quad {
        // SAFETY: a vector is one chunk, which the caller vouches for.
        unsafe { self.read(place(0)) }
    }
}

/// For each lane mask, the bytes of its lanes in order.
static COMPRESS: [[u8; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut mask: usize = 0;
    while mask < 16 {
        let mut byte = 0;
        let mut to = 0;
        while byte < 16 {
            if mask >> (byte / 4) & 1 == 1 {
                table[mask][to] = byte;
                to += 1;
            }
            byte += 1;
        }
        mask += 1;
    }
    table
};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Quad(uint32x4_t);

bit_operators!([] for Quad: BitAnd bitand vandq_u32, BitOr bitor vorrq_u32, BitXor bitxor veorq_u32);

// SAFETY: a vector is `LANES` words, and each method touches one vector.
unsafe impl Vector for Quad {
    #[inline(always)]
    unsafe fn write(self, to: *mut u32) {
        // SAFETY: `self` proves the feature, and the caller the pointer.
        unsafe { vst1q_u8(to.cast(), vreinterpretq_u8_u32(self.0)) }
    }

    #[inline(always)]
    unsafe fn write_lanes(self, mask: u32, to: *mut u32) {
        let order = COMPRESS[mask as usize & 15].as_ptr();
        // SAFETY: `self` proves the feature and the caller `to`. A table row is one vector.
        unsafe { vst1q_u8(to.cast(), vqtbl1q_u8(vreinterpretq_u8_u32(self.0), vld1q_u8(order))) }
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        let bits: [u32; 4] = [1, 2, 4, 8];
        // SAFETY: `self` proves the feature, and `bits` is one vector.
        unsafe { vaddvq_u32(vandq_u32(vtstq_u32(self.0, self.0), vld1q_u32(bits.as_ptr()))) }
    }

    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        self.nonzero_lanes() ^ 15
    }

    #[inline(always)]
    unsafe fn write_shorts(self, mask: u32, to: *mut u16) {
        let order = PACK.of_chunk(mask, 0);
        // SAFETY: `self` proves the feature and the caller `to`. A table row is one vector.
        unsafe { vst1q_u8(to.cast(), vqtbl1q_u8(vreinterpretq_u8_u32(self.0), vld1q_u8(order))) }
    }

    #[inline(always)]
    unsafe fn read_shorts(self, mask: u32, from: *const u16) -> Self {
        // SAFETY: `self` proves the feature and the caller `from`. A table row is one vector.
        unsafe {
            let packed = vld1q_u8(from.cast());
            let order = vld1q_u8(UNPACK.of_chunk(mask, 0));
            Self(vreinterpretq_u32_u8(vqtbx1q_u8(vreinterpretq_u8_u32(self.0), packed, order)))
        }
    }

    #[inline(always)]
    fn nonzero_shorts(self) -> u32 {
        let bits: [u16; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        // SAFETY: `self` proves the feature, and `bits` is one vector.
        unsafe {
            let shorts = vreinterpretq_u16_u32(self.0);
            vaddvq_u16(vandq_u16(vtstq_u16(shorts, shorts), vld1q_u16(bits.as_ptr()))).into()
        }
    }

    #[inline(always)]
    fn zero_shorts(self) -> u32 {
        self.nonzero_shorts() ^ 255
    }

    register_methods! {
        fn wrapping_sub16(self, other: Self) -> Self {
            let a = vreinterpretq_u16_u32(self.0);
            let b = vreinterpretq_u16_u32(other.0);
            Self(vreinterpretq_u32_u16(vsubq_u16(a, b)))
        }
        fn without(self, other: Self) -> Self {
            Self(vbicq_u32(self.0, other.0))
        }
        fn wrapping_add(self, other: Self) -> Self {
            Self(vaddq_u32(self.0, other.0))
        }
        fn wrapping_sub(self, other: Self) -> Self {
            Self(vsubq_u32(self.0, other.0))
        }
        fn shift_left(self, bits: u32) -> Self {
            Self(vshlq_u32(self.0, vdupq_n_s32(bits as i32)))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self(vshlq_u32(self.0, vdupq_n_s32(-(bits as i32))))
        }
        fn zip16(self, other: Self) -> (Self, Self) {
            let a = vreinterpretq_u16_u32(self.0);
            let b = vreinterpretq_u16_u32(other.0);
            let low = vreinterpretq_u32_u16(vzip1q_u16(a, b));
            (Self(low), Self(vreinterpretq_u32_u16(vzip2q_u16(a, b))))
        }
        fn any(self) -> bool {
            vmaxvq_u32(self.0) != 0
        }
        fn low_product16(self, other: Self) -> Self {
            let a = vreinterpretq_u16_u32(self.0);
            let b = vreinterpretq_u16_u32(other.0);
            Self(vreinterpretq_u32_u16(vmulq_u16(a, b)))
        }
        fn min16(self, other: Self) -> Self {
            let a = vreinterpretq_u16_u32(self.0);
            let b = vreinterpretq_u16_u32(other.0);
            Self(vreinterpretq_u32_u16(vminq_u16(a, b)))
        }
        fn high_product16(self, other: Self) -> Self {
            let a = vreinterpretq_u16_u32(self.0);
            let b = vreinterpretq_u16_u32(other.0);
            let low = vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b)));
            Self(vreinterpretq_u32_u16(vuzp2q_u16(low, vreinterpretq_u16_u32(vmull_high_u16(a, b)))))
        }
        fn zip8(self, other: Self) -> (Self, Self) {
            let a = vreinterpretq_u8_u32(self.0);
            let b = vreinterpretq_u8_u32(other.0);
            let low = vreinterpretq_u32_u8(vzip1q_u8(a, b));
            (Self(low), Self(vreinterpretq_u32_u8(vzip2q_u8(a, b))))
        }
        fn partial_counts(self) -> Self {
            Self(vreinterpretq_u32_u8(vcntq_u8(vreinterpretq_u8_u32(self.0))))
        }
        fn counts_of_shorts(self) -> Self {
            Self(vreinterpretq_u32_u16(vpaddlq_u8(vreinterpretq_u8_u32(self.0))))
        }
        fn add_neighbours(self, other: Self) -> Self {
            let sums = vpaddq_u16(vreinterpretq_u16_u32(self.0), vreinterpretq_u16_u32(other.0));
            Self(vreinterpretq_u32_u16(sums))
        }
        fn select(self, set: Self, clear: Self) -> Self {
            Self(vbslq_u32(self.0, set.0, clear.0))
        }
    }
}
