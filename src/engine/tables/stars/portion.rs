//! A share of each bucket, for levels that would not fit the memory whole.

use std::ops::Range;

/// One of `1 << halvings` equal stretches.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Portion {
    number: u64,
    halvings: u32,
}

impl Portion {
    pub const WHOLE: Self = Self { number: 0, halvings: 0 };

    /// The first of twice as many.
    pub fn first_half(self) -> Self {
        Self { number: 0, halvings: self.halvings + 1 }
    }

    pub fn first(self) -> Self {
        Self { number: 0, ..self }
    }

    /// Becomes the next one. After the last, it becomes the first and returns false.
    pub fn advance(&mut self) -> bool {
        self.number = (self.number + 1) % (1 << self.halvings);
        self.number != 0
    }

    /// The most places that any such portion has, among so many.
    #[inline(always)]
    pub fn most_of(self, len: usize) -> usize {
        (len + (1 << self.halvings) - 1) >> self.halvings
    }

    /// Its places among so many.
    #[inline(always)]
    pub fn of(self, len: usize) -> Range<usize> {
        let bound = |number: u64| ((len as u64 * number) >> self.halvings) as usize;
        bound(self.number)..bound(self.number + 1)
    }
}
