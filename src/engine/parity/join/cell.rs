//! The counters of a table. Narrow ones are faster, and work that fills one is redone wider.

use std::ops::Add;

/// A counter that sticks at `FULL` and never wraps.
pub trait Cell: Copy + Default + Ord + Send + Sync + 'static {
    const FULL: Self;

    /// Cells in a cache line.
    const CHUNK: usize = LINE / size_of::<Self>();

    /// The widest cell is its own.
    type Wider: Cell;

    /// Holds the sum of 2^16 products.
    type Sum: Copy + Default + Add<Output = Self::Sum> + Into<u128>;

    fn plus(self, count: u8) -> Self;
    fn times(self, other: Self) -> Self::Sum;
}

pub const LINE: usize = 64;

macro_rules! cell {
    ($cell:ty, $wider:ty, $sum:ty) => {
        impl Cell for $cell {
            const FULL: Self = Self::MAX;
            type Wider = $wider;
            type Sum = $sum;

            #[inline(always)]
            fn plus(self, count: u8) -> Self {
                self.saturating_add(count.into())
            }

            #[inline(always)]
            fn times(self, other: Self) -> $sum {
                <$sum>::from(self) * <$sum>::from(other)
            }
        }
    };
}

cell!(u8, u16, u32);
cell!(u16, u32, u64);
cell!(u32, u32, u128);
