//! Random paths down the search tree, as Knuth proposed for estimating its size: a node stands
//! for as many as the product of the choices on the way to it.

use super::masks::Masks;
use super::recursive;
use crate::board::position::{Position, lines};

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

/// Random numbers whose means are the size of a search.
pub struct Path {
    pub nodes: f64,
    pub solutions: f64,
}

/// Goes down the search of a flat board with no jumps, by its `tightest` rows or else in their order. `draw` gives a
/// random number under its argument.
pub fn random_path(start: &Position, tightest: bool, draw: &mut dyn FnMut(u32) -> u32) -> Path {
    let Position { rules, mut open_rows, mut free } = *start;
    let mut path = Path { nodes: 0.0, solutions: 1.0 };
    let squares = |free: u64| if tightest { free.count_ones() } else { 0 };
    while let Some(row) = lines(open_rows).min_by_key(|&row| squares(free[row as usize])) {
        let choices = free[row as usize].count_ones();
        path.solutions *= f64::from(choices);
        path.nodes += path.solutions;
        let Some(column) = lines(free[row as usize]).nth(draw(choices.max(1)) as usize) else {
            break;
        };
        open_rows ^= 1 << row;
        for other in lines(open_rows) {
            let [right, left] =
                [1 << column << other.abs_diff(row), 1 << column >> other.abs_diff(row)];
            let (rising, falling) = if other < row { (right, left) } else { (left, right) };
            let falling = if rules.piece.has_falling_diagonal() { falling } else { 0 };
            free[other as usize] &= !(1 << column | rising | falling);
        }
    }
    path
}
