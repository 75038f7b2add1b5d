//! The vector trait, a back end for each instruction set, and the choice among them.

#![allow(unsafe_code, reason = "the back ends wrap intrinsics")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod gfni;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod shuffles;
#[cfg(test)]
mod tests;
mod transpose;
mod vector;
mod wide;

pub use portable::Portable;
pub use vector::{Backend, MAX_LANES, MAX_SHORTS, Vector};
pub use wide::Wide;

use crate::error::{Error, Result};
use crate::named::named_enum;

named_enum! {
    /// An instruction set that the engines can run on.
    Simd, "instruction set" {
        /// 512-bit vectors on x86-64, with AVX-512 F and BW.
        Avx512 = "avx512",
        /// 256-bit vectors on x86-64.
        Avx2 = "avx2",
        /// 128-bit vectors on 64-bit Arm.
        Neon = "neon",
        /// Plain Rust, for any CPU.
        None = "none",
    }
}

/// Work that is generic over the back end.
pub trait OnBackend {
    type Output;

    fn run<B: Backend>(self, backend: B) -> Self::Output;
}

impl Simd {
    /// The instruction sets of this CPU, widest first.
    pub fn available() -> Vec<Simd> {
        struct Nothing;
        impl OnBackend for Nothing {
            type Output = ();

            fn run<B: Backend>(self, _: B) {}
        }
        let present = |simd: &Simd| simd.try_dispatch(Nothing).is_some();
        Self::ALL.iter().copied().filter(present).collect()
    }

    /// The widest instruction set of this CPU.
    pub fn best() -> Simd {
        Self::available()[0]
    }

    pub(crate) fn require(self) -> Result<Simd> {
        let present = Self::available().contains(&self);
        present.then_some(self).ok_or_else(|| self.lacking())
    }

    pub(crate) fn dispatch<W: OnBackend>(self, work: W) -> Result<W::Output> {
        self.try_dispatch(work).ok_or_else(|| self.lacking())
    }

    fn try_dispatch<W: OnBackend>(self, work: W) -> Option<W::Output> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => match avx512::Avx512::<true>::detect() {
                Some(backend) => Some(work.run(backend)),
                None => Some(work.run(avx512::Avx512::<false>::detect()?)),
            },
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => Some(work.run(avx2::Avx2::<false>::detect()?)),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => Some(work.run(neon::Neon::detect()?)),
            Simd::None => Some(work.run(Portable::<8>)),
            _ => None,
        }
    }

    fn lacking(self) -> Error {
        let names: Vec<&str> = Self::available().into_iter().map(Simd::name).collect();
        Error::Invalid(format!("this CPU lacks {self}: choose from {}", names.join(", ")))
    }
}

/// Asks for so many bytes to be brought into the cache. The place may be any at all.
#[inline(always)]
pub fn prefetch(place: *const u8, bytes: usize) {
    let offsets = (0..place.addr() % 64 + bytes).step_by(64);
    offsets.for_each(|offset| prefetch_line(place.wrapping_add(offset)));
}

/// Asks for one cache line, on the CPUs that stable Rust can ask. The place may be any at all.
#[inline(always)]
pub fn prefetch_line<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(place.cast());
    }
    let _ = place;
}

/// Runs `test` on this CPU's back ends, and on portable vectors of every width. Under an emulator,
/// `--cfg widest_only` spares all but the widest.
#[cfg(test)]
pub fn on_every_backend<W: OnBackend<Output = ()> + Copy>(test: W) {
    if cfg!(widest_only) {
        return Simd::best().dispatch(test).unwrap();
    }
    for simd in Simd::available() {
        simd.dispatch(test).unwrap();
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(older) = avx512::Avx512::<true>::detect().and(avx512::Avx512::<false>::detect()) {
        test.run(older);
    }
    test.run(Portable::<4>);
    test.run(Portable::<16>);
}

/// The same, and on a portable vector that has a [double](Backend::double).
#[cfg(test)]
pub fn also_with_a_double<W: OnBackend<Output = ()> + Copy>(test: W) {
    on_every_backend(test);
    test.run(Portable::<8, true>);
}
