//! Random paths down the search tree, as Knuth proposed for estimating its size: a node stands
//! for as many as the product of the choices on the way to it.

use super::recursive;
use super::state::State;

/// Searching the last rows in full is cheap, and spares most of the paths that find nothing.
const SEARCHED_ROWS: u32 = 12;

/// A random state with `rows` left, and how many it stands for: none, after a dead end.
pub fn descend(mut state: State, rows: u32, random: &mut fastrand::Rng) -> (State, f64) {
    let mut weight = 1.0;
    while state.rows_left() > rows {
        let choices = state.safe().count_ones() as usize;
        let Some(child) = state.children().nth(random.usize(..choices.max(1))) else {
            return (state, 0.0);
        };
        state = child;
        weight *= choices as f64;
    }
    (state, weight)
}

/// A random number whose mean is Q(N).
pub fn guess_count(n: u32, random: &mut fastrand::Rng) -> f64 {
    match descend(State::empty(n), SEARCHED_ROWS, random) {
        (_, 0.0) => 0.0,
        (state, weight) => weight * recursive::count(state) as f64,
    }
}
