//! The columns of one search.

/// A run of columns that is as wide as a board's, and the wanted sets that lie within it.
pub struct Window {
    pub first: u32,
    pub width: u32,
    /// Each from the first column on, with the place of its cell.
    pub wanted: Vec<(u32, usize)>,
}

impl Window {
    /// Each of the `sets` has a place in one window.
    pub fn cover(sets: &[u32], width: u32) -> Vec<Self> {
        let mut left: Vec<(u32, usize)> = sets.iter().copied().zip(0..).collect();
        let mut windows = Vec::new();
        while let Some(first) = left.iter().map(|(set, _)| set.trailing_zeros() % 32).min() {
            let (within, others): (Vec<_>, _) =
                left.iter().partition(|(set, _)| set >> first >> width == 0);
            let wanted = within.into_iter().map(|(set, place)| (set >> first, place)).collect();
            windows.push(Self { first, width, wanted });
            left = others;
        }
        windows
    }
}
