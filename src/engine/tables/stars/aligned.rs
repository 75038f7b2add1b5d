//! An array of words that starts on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

const LINE_WORDS: usize = 16;

/// An array that passes the first of these reserves the second, which the allocator maps apart from its heap. Doubling
/// within the heap leaves holes, which add a tenth to the memory of a count.
const LARGE_WORDS: [usize; 2] = [1 << 18, 1 << 23];

/// It keeps an offset into a plain `Vec`, which the allocator can grow without copying.
#[derive(Default)]
pub struct Aligned {
    storage: Vec<u32>,
    offset: usize,
}

impl Aligned {
    /// Keeps the words that it has. New ones are zero, or copies of old ones.
    #[inline(always)]
    pub fn grow_to(&mut self, len: usize) {
        if self.storage.len() < self.offset + len {
            self.grow(len);
        }
    }

    /// Touches little more than is needed: untouched capacity is not held in memory.
    #[cold]
    fn grow(&mut self, len: usize) {
        let old = self.offset..self.storage.len();
        if len > LARGE_WORDS[0] {
            self.storage.reserve(LARGE_WORDS[1].saturating_sub(old.end));
        }
        self.storage.resize(len + LINE_WORDS + 2048, 0);
        self.offset = self.storage.as_ptr().align_offset(4 * LINE_WORDS) % LINE_WORDS;
        if self.offset != old.start {
            self.storage.copy_within(old, self.offset);
        }
    }
}

impl Deref for Aligned {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        &self.storage[self.offset..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.storage[self.offset..]
    }
}
