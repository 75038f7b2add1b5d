//! States in *buckets*, which lie one after another. A bucket has the states of one slot in one set of columns.

use std::ops::Range;

use super::aligned::StateWords;
use crate::simd::MAX_LANES;

/// The words after the last bucket, which make two of the widest vectors.
const SLACK: usize = 2 * MAX_LANES;

pub struct Buckets {
    words: StateWords,
    /// Where each starts, and where the last ends. They never decrease, and both arrays have two vectors after each.
    starts: Vec<u32>,
    longest: usize,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { words: StateWords::default(), starts: vec![0], longest: 0 }
    }
}

impl Buckets {
    /// It keeps its memory.
    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.longest = 0;
    }

    /// The most that it has ever held.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        2 * size_of_val(self.words.both()[0])
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Those of all the buckets.
    #[inline(always)]
    pub fn states(&self) -> usize {
        self.starts[self.len()] as usize
    }

    /// The most states in any one.
    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// Both arrays, and where the next bucket starts in them. After that they have room for so many `states`, and two of the widest vectors.
    #[inline(always)]
    pub fn room(&mut self, states: usize) -> ([&mut [u32]; 2], usize) {
        let start = self.states();
        self.words.grow_to(start + states + SLACK);
        (self.words.both_mut(), start)
    }

    /// Ends some buckets, once their states have been written to the [room](Self::room). It takes the length of each.
    #[inline(always)]
    pub fn extend(&mut self, lengths: impl IntoIterator<Item = u32>) {
        let (mut end, mut longest) = (self.states(), self.longest);
        for length in lengths {
            (end, longest) = (end + length as usize, longest.max(length as usize));
            self.starts.push(end as u32);
        }
        self.longest = longest;
        assert!(u32::try_from(end).is_ok(), "a level fits the memory");
        assert!(self.words.both().iter().all(|words| end + SLACK <= words.len()));
    }

    #[inline(always)]
    pub fn view(&self) -> BucketsView<'_> {
        BucketsView { words: self.words.both(), starts: &self.starts }
    }
}

/// As a copy, its fields can stay in registers while states are written.
#[derive(Clone, Copy)]
pub struct BucketsView<'a> {
    words: [&'a [u32]; 2],
    starts: &'a [u32],
}

impl<'a> BucketsView<'a> {
    /// Both have two vectors after any place in a bucket, and after its end.
    #[inline(always)]
    pub fn words(self) -> [&'a [u32]; 2] {
        self.words
    }

    /// The places of the states in so many buckets, from the `first` on.
    #[inline(always)]
    pub fn places(self, first: usize, buckets: usize) -> Range<usize> {
        let end = self.starts[buckets..][first];
        self.starts[first] as usize..end as usize
    }
}

/// Buckets that are read once each, in the order that they came.
#[derive(Default)]
pub struct Queue {
    pub buckets: Buckets,
    next: usize,
}

impl Queue {
    pub fn clear(&mut self) {
        self.buckets.clear();
        self.next = 0;
    }

    /// The first bucket that is left.
    #[inline(always)]
    pub fn next(&self) -> usize {
        self.next
    }

    /// Drops so many buckets. After the last one, the queue starts over in the same memory.
    #[inline(always)]
    pub fn pop(&mut self, buckets: usize) {
        self.next += buckets;
        if self.next == self.buckets.len() {
            self.clear();
        }
    }
}
