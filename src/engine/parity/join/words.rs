//! Placements stored as parallel arrays of 32-bit words, so that vectors can filter them.

use crate::simd::{Backend, MAX_LANES, Vector};

/// Up to three words for each placement. Every array in use is at least a vector longer than
/// `len`, so that loops need no scalar tail.
#[derive(Default)]
pub struct Words {
    pub arrays: [Vec<u32>; 3],
    pub len: usize,
}

impl Words {
    /// Makes room in the first `K` arrays for `more` placements.
    #[inline(always)]
    pub fn reserve<const K: usize>(&mut self, more: usize) {
        let needed = self.len + more + MAX_LANES;
        for array in &mut self.arrays[..K] {
            if array.len() < needed {
                grow(array, needed);
            }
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
        let (mut read, mut written) = (0, self.len);
        while read < from.len {
            let mut words = [backend.zero(); IN];
            for word in 0..IN {
                // SAFETY: `pointers` checked that a vector fits after any `read` under `len`.
                words[word] = unsafe { backend.read(sources[word].add(read)) };
            }
            let (clashes, words) = choose(words);
            let kept = clashes.zero_lanes() & backend.first_lanes(from.len - read);
            for word in 0..OUT {
                // SAFETY: no more are written than read, and `reserve` made that room and a vector.
                unsafe { words[word].compress(kept).write(targets[word].add(written)) };
            }
            written += kept.count_ones() as usize;
            read += B::LANES;
        }
        self.len = written;
    }

    #[inline(always)]
    pub fn slice(&self, from: usize, len: usize) -> Slice<'_> {
        Slice { words: self, from, len }
    }

    pub fn bytes(&self) -> usize {
        self.arrays.iter().map(|array| 4 * array.len()).sum()
    }
}

/// Touches little more than is needed: untouched capacity is not held in memory.
#[cold]
fn grow(array: &mut Vec<u32>, needed: usize) {
    array.resize(needed + 2048, 0);
}

#[derive(Clone, Copy)]
pub struct Slice<'a> {
    words: &'a Words,
    from: usize,
    pub len: usize,
}

impl<'a> Slice<'a> {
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
