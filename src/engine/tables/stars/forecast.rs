//! Foresees how large a core's levels will be, by taking a few states through them. The levels of two lists of one
//! length can differ tenfold. Only the speed depends on the forecast.

use super::geometry::{Queens, State, children};
use super::lattice::Lattice;

/// A sample has a state for so many cells of a table. It then takes under 1% of the core's time.
const CELLS_FOR_A_STATE: usize = 64;

/// It is for the levels that are held, which are all but the last.
#[derive(Clone, Copy, Default)]
pub struct Forecast {
    pub bytes: usize,
    /// The mean states in a bucket of the largest.
    pub in_a_bucket: usize,
}

impl Forecast {
    /// `queens` has those of each of the core's rows.
    pub fn new(lattice: &Lattice, lists: &[&[State]], queens: &[Queens]) -> Self {
        let most = lattice.cells().div_ceil(CELLS_FOR_A_STATE);
        let mut states: usize = lists.iter().map(|list| list.len()).sum();
        let listed = lists.iter().copied().flatten().step_by(states.div_ceil(most).max(1));
        // Each comes with its set of columns.
        let mut sample = Vec::from_iter(listed.map(|&state| (state, 0)));
        let (mut forecast, mut largest) = (Self::default(), 0);
        for (size, row) in queens.iter().enumerate() {
            forecast.bytes += states * size_of::<State>();
            if states > largest {
                largest = states;
                forecast.in_a_bucket = states / (lists.len() * lattice.sets(size).len());
            }
            if sample.is_empty() || size + 1 == queens.len() {
                break;
            }
            let parents = sample.iter().step_by(sample.len().div_ceil(most));
            let (number, mut next) = (parents.len(), Vec::with_capacity(4 * most));
            for &(state, set) in parents {
                let place = lattice.sets(size).partition_point(|&other| other < set);
                let with_set = |(column, child)| (child, set | 1 << lattice.without_sign(column));
                next.extend(children(state, row, lattice.open_columns(size, place)).map(with_set));
            }
            (states, sample) = (states * next.len() / number, next);
        }
        forecast
    }
}
