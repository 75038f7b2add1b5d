//! Sets of rows or columns as bit masks.

pub fn full(width: u32) -> u32 {
    (1 << width) - 1
}

#[inline(always)]
pub fn members(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let line = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        line
    })
}
