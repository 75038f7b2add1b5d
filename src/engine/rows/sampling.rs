//! Random paths down the search tree, as Knuth proposed for estimating its size: a node stands
//! for as many as the product of the choices on the way to it.

use super::masks::Masks;
use super::recursive;

/// Searching the last rows in full is cheap, and spares most of the paths that find nothing.
const SEARCHED_ROWS: u32 = 12;

/// A random number whose mean is Q(N).
pub fn guess_count(n: u32, random: &mut fastrand::Rng) -> f64 {
    let mut masks = Masks::empty(n);
    let mut stands_for = 1.0;
    while masks.rows_left() > SEARCHED_ROWS {
        let choices = masks.safe().count_ones() as usize;
        let Some(child) = masks.children().nth(random.usize(..choices.max(1))) else {
            return 0.0;
        };
        masks = child;
        stands_for *= choices as f64;
    }
    stands_for * recursive::count(masks) as f64
}
