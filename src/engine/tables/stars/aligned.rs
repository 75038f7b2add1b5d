//! Arrays of words that start on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

const PAGE_WORDS: usize = 1024;

/// An array that passes the first of these reserves the second, which the allocator maps apart from its heap. Doubling
/// within the heap leaves holes, which add a tenth to the memory of a count.
const LARGE_WORDS: [usize; 2] = [1 << 18, 1 << 23];

/// It starts at this word of a page. It keeps an offset into a plain `Vec`, which the allocator can grow without copying.
#[derive(Default)]
pub struct Aligned<const START: usize = 0> {
    storage: Vec<u32>,
    offset: usize,
}

impl<const START: usize> Aligned<START> {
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
        self.storage.resize(len + 2 * PAGE_WORDS, 0);
        self.offset = START.wrapping_sub(self.storage.as_ptr().addr() / 4) % PAGE_WORDS;
        if self.offset != old.start {
            self.storage.copy_within(old, self.offset);
        }
    }
}

impl<const START: usize> Deref for Aligned<START> {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        &self.storage[self.offset..]
    }
}

impl<const START: usize> DerefMut for Aligned<START> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.storage[self.offset..]
    }
}

/// An array for each word of some states. They lie differently in their pages. Otherwise the two words of each state
/// would share a set of the first cache, and in some runs a level would take a third longer.
#[derive(Default)]
pub struct StateWords {
    first: Aligned,
    second: Aligned<400>,
}

impl StateWords {
    #[inline(always)]
    pub fn grow_to(&mut self, len: usize) {
        self.first.grow_to(len);
        self.second.grow_to(len);
    }

    #[inline(always)]
    pub fn both(&self) -> [&[u32]; 2] {
        [&self.first, &self.second]
    }

    #[inline(always)]
    pub fn both_mut(&mut self) -> [&mut [u32]; 2] {
        [&mut self.first, &mut self.second]
    }
}
