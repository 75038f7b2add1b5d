//! What the kernels need from an instruction set.

use std::ops::{BitAnd, BitOr, BitXor};

use super::transpose::by_zips;
use super::wide::Wide;

/// The most 32-bit lanes in any vector. Buffers keep this much slack, so that a loop may load
/// and store whole vectors at their ends.
pub const MAX_LANES: usize = 16;

/// A *short* is half a lane: 16 bits.
pub const MAX_SHORTS: usize = 2 * MAX_LANES;

/// Proof that this CPU runs an instruction set: only the feature check makes one, and only a
/// back end makes vectors.
///
/// # Safety
/// The provided methods trust that a vector is `LANES` words of 32 bits, and that no method
/// reads or writes more than that. Kernels trust that a lane mask has no bit from
/// `LANES` up.
pub unsafe trait Backend: Copy + Send + Sync + 'static {
    type Vector: Vector;
    type Double: Wide;

    /// A back end with twice the lanes, if the processor has a wide one. It counts bits as this one does, and
    /// [`enter`](Self::enter) serves both.
    #[inline(always)]
    fn double(self) -> Option<Self::Double> {
        None
    }

    /// A back end of at most 256 bits, for work that cannot fill more.
    fn narrow(self) -> impl Backend {
        self
    }

    /// 32-bit lanes in a vector: 4, 8 or 16.
    const LANES: usize;

    /// How many of each byte's bits [`Vector::partial_counts`] takes, from the lowest. Without an
    /// instruction that counts bits, a table is looked up by four.
    const COUNTED_BITS: usize;

    /// Whether it is the [double](Self::double) of its [narrow](Self::narrow) back end.
    const IS_A_DOUBLE: bool = false;

    /// Compiles `kernel` for this instruction set. The closure, and all that it calls on
    /// vectors, must be `#[inline(always)]`.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn splat(self, lane: u32) -> Self::Vector;

    /// # Safety
    /// `from` must be readable for a whole vector. It need not be aligned.
    unsafe fn read(self, from: *const u32) -> Self::Vector;

    /// Takes each 128 bits from a place of its own.
    ///
    /// # Safety
    /// Four words must be readable at each of the `LANES / 4` places.
    unsafe fn read_chunks(self, place: impl Fn(usize) -> *const u32) -> Self::Vector;

    /// Writes 32 vectors, a `stride` of words apart. Each short of vector b gets bit b of the words from its start on, one in each bit that is
    /// [counted](Self::COUNTED_BITS), and always in the same order. Its other bits are zero only if it `clears` them.
    ///
    /// # Safety
    /// So many `words` must be readable after the start of each short, and `to` writable.
    #[inline(always)]
    unsafe fn transpose(
        self,
        words: *const u32,
        starts: &[u32; MAX_SHORTS],
        clears: bool,
        to: *mut u32,
        stride: usize,
    ) {
        // SAFETY: the caller vouches for both.
        unsafe { by_zips(self, words, starts, clears, to, stride) }
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat(0)
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> Self::Vector {
        // SAFETY: the slice is cut to a whole vector, or the cut panics.
        unsafe { self.read(from[..Self::LANES].as_ptr()) }
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector, to: &mut [u32]) {
        // SAFETY: the slice is cut to a whole vector, or the cut panics.
        unsafe { vector.write(to[..Self::LANES].as_mut_ptr()) }
    }

    #[inline(always)]
    fn store_lanes(self, vector: Self::Vector, mask: u32, to: &mut [u32]) {
        // SAFETY: the slice is cut to a whole vector, or the cut panics.
        unsafe { vector.write_lanes(mask, to[..Self::LANES].as_mut_ptr()) }
    }

    #[inline(always)]
    fn load_shorts(self, from: &[u16]) -> Self::Vector {
        // SAFETY: the slice is cut to a whole vector, or the cut panics.
        unsafe { self.read(from[..2 * Self::LANES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store_shorts(self, vector: Self::Vector, to: &mut [u16]) {
        // SAFETY: the slice is cut to a whole vector, or the cut panics.
        unsafe { vector.write(to[..2 * Self::LANES].as_mut_ptr().cast()) }
    }

    #[inline(always)]
    fn pack_shorts(self, vector: Self::Vector, mask: u32, to: &mut [u16]) {
        // SAFETY: the slice is cut to a whole vector, or the cut panics.
        unsafe { vector.write_shorts(mask, to[..2 * Self::LANES].as_mut_ptr()) }
    }

    #[inline(always)]
    fn refill_shorts(self, vector: Self::Vector, mask: u32, from: &[u16]) -> Self::Vector {
        // SAFETY: the slice is cut to a whole vector, or the cut panics.
        unsafe { vector.read_shorts(mask, from[..2 * Self::LANES].as_ptr()) }
    }

    /// The mask of the lanes that hold data when `remaining` values are left.
    #[inline(always)]
    fn first_lanes(self, remaining: usize) -> u32 {
        (1 << remaining.min(Self::LANES)) - 1
    }
}

/// Lanes are 32 bits wide, unless a name says otherwise. A lane mask has bit i for lane i, and a
/// mask of shorts has bit i for short i.
///
/// # Safety
/// As for [`Backend`].
pub unsafe trait Vector:
    Copy + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// # Safety
    /// `to` must be writable for a whole vector. It need not be aligned.
    unsafe fn write(self, to: *mut u32);

    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;

    fn wrapping_sub16(self, other: Self) -> Self;
    /// Interleaves 16-bit lanes within each 128 bits: the low halves, and the high halves.
    fn zip16(self, other: Self) -> (Self, Self);
    #[inline(always)]
    fn any(self) -> bool {
        self.nonzero_lanes() != 0
    }

    /// The low 16 bits of each product of 16-bit lanes, and the high ones.
    fn low_product16(self, other: Self) -> Self;
    fn high_product16(self, other: Self) -> Self;
    fn min16(self, other: Self) -> Self;

    /// Interleaves bytes within each 128 bits: the low halves, and the high halves.
    fn zip8(self, other: Self) -> (Self, Self);

    /// Counts the ones of each short, leaving the count spread over its two bytes in any way. No byte may
    /// have a one past [`Backend::COUNTED_BITS`]. Up to 15 vectors of such counts may be added.
    fn partial_counts(self) -> Self;

    /// Turns a sum of [`partial_counts`](Self::partial_counts) into each short's whole count.
    fn counts_of_shorts(self) -> Self;

    /// Adds up each two shorts, which are under 2^15. Each 128 bits get the four sums of `self`, and then those of `other`.
    fn add_neighbours(self, other: Self) -> Self;

    /// From sums of [`partial_counts`](Self::partial_counts), the whole count of each four shorts. Each 128 bits get the two
    /// of one vector after another.
    #[inline(always)]
    fn counts_of_four_shorts([a, b, c, d]: [Self; 4]) -> Self {
        let first = a.counts_of_shorts().add_neighbours(b.counts_of_shorts());
        first.add_neighbours(c.counts_of_shorts().add_neighbours(d.counts_of_shorts()))
    }

    fn zero_lanes(self) -> u32;
    fn nonzero_lanes(self) -> u32;

    /// Writes the lanes of `mask` side by side. The rest of the vector's room may get anything.
    ///
    /// # Safety
    /// As for [`write`](Self::write).
    unsafe fn write_lanes(self, mask: u32, to: *mut u32);

    fn zero_shorts(self) -> u32;
    fn nonzero_shorts(self) -> u32;

    /// Writes the shorts of `mask` side by side. The rest of the vector's room may get anything.
    ///
    /// # Safety
    /// As for [`write`](Self::write).
    unsafe fn write_shorts(self, mask: u32, to: *mut u16);

    /// Replaces the shorts of `mask` by the first ones at `from`, in order.
    ///
    /// # Safety
    /// As for [`Backend::read`].
    unsafe fn read_shorts(self, mask: u32, from: *const u16) -> Self;

    /// The bits of `set` where `self` has a one, and of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        (self & set) | clear.without(self)
    }
}

/// Implements the three bit operators of a back end's vector by intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! bit_operators {
    ($generics:tt for $vector:ty: $($operator:ident $method:ident $intrinsic:ident),+) => {
        $(bit_operators!($generics $vector, $operator $method $intrinsic);)+
    };
    ([$($generics:tt)*] $vector:ty, $operator:ident $method:ident $intrinsic:ident) => {
        impl<$($generics)*> std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a vector exists only once its instruction set is detected.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

/// Implements methods of a back end's vector whose bodies are register-only intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register_methods {
    ($(fn $name:ident($this:ident $(, $argument:ident: $kind:ty)*) -> $output:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name($this $(, $argument: $kind)*) -> $output {
            // SAFETY: a vector exists only once its instruction set is detected.
            unsafe { $body }
        }
    )+};
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use {bit_operators, register_methods};
