//! The counters of a tally. Narrow ones are faster, and a join that fills one is done again.

/// The counters in a row of a tally.
pub const CHUNK: usize = 64;

mod sealed {
    /// The flush writes counters as raw bytes, so no other type may be one.
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for u16 {}
}

/// A counter that sticks at `FULL` and never wraps.
pub trait Counter: sealed::Sealed + bytemuck::Pod + Ord + Into<u32> {
    const FULL: Self;

    fn plus(self, count: u8) -> Self;
}

macro_rules! counter {
    ($($counter:ty),+) => {$(
        impl Counter for $counter {
            const FULL: Self = Self::MAX;

            #[inline(always)]
            fn plus(self, count: u8) -> Self {
                self.saturating_add(count.into())
            }
        }
    )+};
}

counter!(u8, u16);
