//! The loops that are compiled for each back end. All else is compiled once.

use std::ops::Range;

use super::bytes;
use super::digits::{SLOTS, Shorts};
use super::pairs::Pairs;
use crate::simd::{Backend, Portable};

pub trait Kernels: Sync {
    /// See [`bytes::to_bytes`].
    fn to_bytes(&self, digits: &[Shorts], shift: u32, to: &mut [u8]) -> Shorts;

    /// Sets each slot of `sums` to the sum of a table of bytes from each of the `addends`, of which there are
    /// from 1 to 257.
    fn add_up(&self, addends: &[[&[u8]; SLOTS]], sums: &mut [Shorts]);

    /// See [`Pairs::products`].
    fn products(&self, pairs: &Pairs, some: Range<usize>, tables: [&[Shorts]; 2]) -> [u64; SLOTS];
}

/// No vector may be wider than a batch, which only the widest portable one of the tests is.
pub fn kernels_on<B: Backend>(backend: B) -> Box<dyn Kernels> {
    fn on<B: Backend>(backend: B) -> Box<dyn Kernels> {
        if 2 * B::LANES <= SLOTS { Box::new(On(backend)) } else { Box::new(On(Portable::<8>)) }
    }
    on(backend.narrow())
}

struct On<B>(B);

impl<B: Backend> Kernels for On<B> {
    fn to_bytes(&self, digits: &[Shorts], shift: u32, to: &mut [u8]) -> Shorts {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || bytes::to_bytes(backend, digits, shift, to),
        )
    }

    fn add_up(&self, addends: &[[&[u8]; SLOTS]], sums: &mut [Shorts]) {
        assert!(addends.len() * usize::from(u8::MAX) <= usize::from(u16::MAX));
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || {
                bytes::add_bytes::<B, false>(backend, &addends[0], sums);
                for tables in &addends[1..] {
                    bytes::add_bytes::<B, true>(backend, tables, sums);
                }
            },
        );
    }

    fn products(&self, pairs: &Pairs, some: Range<usize>, tables: [&[Shorts]; 2]) -> [u64; SLOTS] {
        let backend = self.0;
        backend.enter(
            #[inline(always)]
            move || pairs.products(backend, some, tables),
        )
    }
}
