//! The probes that reach a block, and their places in its lookups.

#![allow(unsafe_code, reason = "this is an inner loop of the join")]

use std::marker::PhantomData;
use std::ops::Range;

use super::super::list::Aligned;
use super::super::list::RUN_SHIFT;
use super::super::list::Slice;
use crate::simd::{Backend, MAX_LANES, Vector};

#[derive(Clone, Copy)]
pub struct Probes<'a, const PAIRS: usize> {
    len: usize,
    /// Both are a vector longer than `len`.
    tags: &'a [u32],
    /// A nibble for each row.
    columns: &'a [u32],
}

impl<'a, const PAIRS: usize> Probes<'a, PAIRS> {
    #[inline(always)]
    pub fn new(slice: Slice<'a>) -> Self {
        const { assert!(PAIRS <= 4) };
        Self { len: slice.len(), tags: slice.padded(0), columns: slice.padded(1) }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn tags(self) -> &'a [u32] {
        self.tags
    }

    #[inline(always)]
    pub fn run(self, at: usize) -> usize {
        (self.tags[at] >> RUN_SHIFT) as usize
    }
}

/// Probes as byte offsets into the lookups, 16 bits each. Vectors work them out for a fraction of
/// what the scalar shifts and masks would cost in the scan.
pub struct Decoder<B>(Aligned, PhantomData<B>);

impl<B: Backend> Decoder<B> {
    pub fn new() -> Self {
        Self(Aligned::default(), PhantomData)
    }

    #[inline(always)]
    pub fn decode<const PAIRS: usize>(
        &mut self,
        backend: B,
        probes: Probes<PAIRS>,
        range: Range<usize>,
    ) -> Offsets<'_, B, PAIRS> {
        let room = (range.len() + MAX_LANES).next_multiple_of(MAX_LANES);
        self.0.grow_to(2 * room);
        assert!(range.start <= range.end && range.end <= probes.len());
        let (bytes, scale) = (backend.splat(0x00ff_00ff), size_of::<B::Vector>().ilog2());
        let (first, mut read) = (self.0.as_mut_ptr(), 0);
        while read < range.len() {
            // SAFETY: the probes are padded by a vector, and so is each `room`.
            unsafe {
                let columns = backend.read(probes.columns.as_ptr().add(range.start + read));
                (columns & bytes).shift_left(scale).write(first.add(read));
                (columns.shift_right(8) & bytes).shift_left(scale).write(first.add(room + read));
            }
            read += B::LANES;
        }
        Offsets { first, room, of: PhantomData }
    }
}

/// A position among decoded probes.
#[derive(Clone, Copy)]
pub struct Offsets<'a, B, const PAIRS: usize> {
    /// Pairs 0 and 2 share a word, and pairs 1 and 3 the word that is `room` further on.
    first: *const u32,
    room: usize,
    of: PhantomData<(&'a [u32], B)>,
}

impl<B: Backend, const PAIRS: usize> Offsets<'_, B, PAIRS> {
    /// # Safety
    /// The new position must be less than `MAX_LANES` past the end of the decoded probes. There,
    /// offsets are those of earlier probes, or zero.
    #[inline(always)]
    pub unsafe fn ahead(self, probes: usize) -> Self {
        // SAFETY: the caller keeps it within the decoder's room.
        Self { first: unsafe { self.first.add(probes) }, ..self }
    }

    #[inline(always)]
    pub fn of_pair(self, pair: usize) -> usize {
        // SAFETY: `ahead` keeps the position in the room. The read is volatile, as the compiler
        // would otherwise load a vector and extract its lanes, which is slower.
        unsafe {
            let word = self.first.add(pair % 2 * self.room);
            word.cast::<u16>().add(pair % 4 / 2).read_volatile().into()
        }
    }
}
