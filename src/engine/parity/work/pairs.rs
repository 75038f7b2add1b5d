//! The cells of two tables that belong to the same columns.

#![allow(unsafe_code, reason = "this is the innermost loop of the products")]

use std::ops::Range;

pub struct Pairs {
    places: Vec<[u16; 2]>,
    /// Every place in each table is under this.
    ends: [usize; 2],
}

impl Pairs {
    pub fn new(places: impl Iterator<Item = [u32; 2]>) -> Self {
        let short = |place: u32| u16::try_from(place).expect("a table has under 2^16 cells");
        let places: Vec<[u16; 2]> = places.map(|pair| pair.map(short)).collect();
        let end =
            |table: usize| places.iter().fold(0, |end, pair| end.max(usize::from(pair[table]) + 1));
        Self { ends: [0, 1].map(end), places }
    }

    pub fn at(&self, number: usize) -> [usize; 2] {
        self.places[number].map(usize::from)
    }

    /// The sum of the products of some pairs, modulo 2^64.
    #[inline]
    pub fn products<T: Copy + Into<u64>>(
        &self,
        pairs: Range<usize>,
        first: &[u32],
        second: &[T],
    ) -> u64 {
        assert!(first.len() >= self.ends[0] && second.len() >= self.ends[1]);
        let product = |&[ours, theirs]: &[u16; 2]| {
            // SAFETY: every place is under its end, and both tables are that long.
            unsafe {
                u64::from(*first.get_unchecked(usize::from(ours)))
                    * (*second.get_unchecked(usize::from(theirs))).into()
            }
        };
        self.places[pairs].iter().map(product).fold(0, u64::wrapping_add)
    }
}
