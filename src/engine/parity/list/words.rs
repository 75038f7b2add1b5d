//! Placements stored as parallel arrays of 32-bit words, so that vectors can filter them.

#![allow(unsafe_code, reason = "filtering is the inner loop of listing and of the sieve")]

use super::Aligned;
use crate::simd::{Backend, MAX_LANES, Vector};

/// Up to three words for each placement. Every array in use is at least a vector longer than
/// `len`, so that loops need no scalar tail.
#[derive(Default)]
pub struct Words {
    arrays: [Aligned; 3],
    len: usize,
}

impl Words {
    /// One placement whose words are all zero.
    pub fn one_zero() -> Self {
        let mut words = Self::default();
        words.reserve::<3>(1);
        Self { len: 1, ..words }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn arrays(&mut self) -> [&mut [u32]; 3] {
        self.arrays.each_mut().map(|array| &mut **array)
    }

    #[inline(always)]
    pub fn all(&self) -> Slice<'_> {
        self.slice(0, self.len)
    }

    /// Makes room in the first `K` arrays for `more` placements.
    #[inline(always)]
    pub fn reserve<const K: usize>(&mut self, more: usize) {
        let needed = self.len + more + MAX_LANES;
        for array in &mut self.arrays[..K] {
            array.grow_to(needed);
        }
    }

    /// Goes through `from` a vector at a time. `choose` gives the lanes to leave out, as nonzero
    /// lanes, and the words to append for the others.
    #[inline(always)]
    pub fn append_filtered<B: Backend, const IN: usize, const OUT: usize>(
        &mut self,
        backend: B,
        from: Slice,
        choose: impl Fn([B::Vector; IN]) -> (B::Vector, [B::Vector; OUT]),
    ) {
        self.reserve::<OUT>(from.len);
        let sources = from.pointers::<IN>();
        let targets = self.arrays.each_mut().map(|array| array.as_mut_ptr());
        let last = from.len.saturating_sub(1) / B::LANES * B::LANES;
        let mut read = 0;
        let mut written = self.len;
        // SAFETY: `pointers` checked that a vector fits after any `read` up to `len`. No more are
        // written than read, and `reserve` made that room and a vector.
        unsafe {
            while read < last {
                written += filter(backend, sources, read, targets, written, B::ALL_LANES, &choose);
                read += B::LANES;
            }
            let lanes = backend.first_lanes(from.len - last);
            self.len = written + filter(backend, sources, last, targets, written, lanes, &choose);
        }
    }

    #[inline(always)]
    pub fn slice(&self, from: usize, len: usize) -> Slice<'_> {
        Slice { words: self, from, len }
    }

    pub fn bytes(&self) -> usize {
        self.arrays.iter().map(|array| 4 * array.len()).sum()
    }
}

/// Filters the `lanes` of one vector of each array, and returns how many it keeps.
///
/// # Safety
/// A vector must fit at the given place in each source, and in the first `OUT` targets.
#[inline(always)]
unsafe fn filter<B: Backend, const IN: usize, const OUT: usize>(
    backend: B,
    sources: [*const u32; IN],
    read: usize,
    targets: [*mut u32; 3],
    written: usize,
    lanes: u32,
    choose: &impl Fn([B::Vector; IN]) -> (B::Vector, [B::Vector; OUT]),
) -> usize {
    let mut words = [backend.zero(); IN];
    for (word, source) in words.iter_mut().zip(sources) {
        // SAFETY: the caller vouches for the place.
        *word = unsafe { backend.read(source.add(read)) };
    }
    let (clashes, words) = choose(words);
    let kept = clashes.zero_lanes() & lanes;
    for (word, target) in words.into_iter().zip(targets) {
        // SAFETY: the caller vouches for the place.
        unsafe { word.write_lanes(kept, target.add(written)) };
    }
    kept.count_ones() as usize
}

#[derive(Clone, Copy)]
pub struct Slice<'a> {
    words: &'a Words,
    from: usize,
    len: usize,
}

impl<'a> Slice<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// One word of each placement, and a vector's worth of anything.
    #[inline(always)]
    pub fn padded(self, word: usize) -> &'a [u32] {
        &self.words.arrays[word][self.from..self.from + self.len + MAX_LANES]
    }

    #[inline(always)]
    fn pointers<const K: usize>(self) -> [*const u32; K] {
        let mut pointers = [std::ptr::null(); K];
        for (word, pointer) in pointers.iter_mut().enumerate() {
            *pointer = self.padded(word).as_ptr();
        }
        pointers
    }
}
