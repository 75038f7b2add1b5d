//! What only the newer AVX-512 does fast.

use super::vector::Backend;

/// A back end of 16 lanes that can move any of them to any other.
pub trait Wide: Backend {
    /// Lane b of the result has bit b of each word, always in the same order.
    fn transpose_words(self, words: &[u32; 32]) -> [Self::Vector; 2];

    /// The numbers of the bits that a `mask` has, from the lowest on. The lanes after them have any number under 32.
    fn members(self, mask: u32) -> [Self::Vector; 2];

    /// Each lane of `numbers` says which of the 32 lanes of `both` to take, by its lowest five bits.
    fn pick(self, both: [Self::Vector; 2], numbers: Self::Vector) -> Self::Vector;

    /// The number of ones in each lane.
    fn count_ones(self, vector: Self::Vector) -> Self::Vector;

    /// The low short of each lane, two to a word.
    fn low_shorts(self, vector: Self::Vector) -> [u32; 8];
}
