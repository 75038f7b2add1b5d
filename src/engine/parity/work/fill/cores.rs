//! Which tables of a stand share a core.

use super::super::costs::{CORE_IN_ENDINGS, MOST_IN_A_CORE};
use super::shape::tightest_first;
use crate::engine::bits::members;
use crate::engine::parity::lattice::{Core, LAST_ROWS};

/// Takes a table that is left, and gives it the core that costs least for each table served.
/// `left` has each table's number and searched rows, and `free` each row's share of free squares.
/// It returns the cores, and the numbers in the order of their endings.
pub fn share_cores(
    mut left: Vec<(usize, u32)>,
    free: &[f64; 32],
    width: u32,
) -> (Vec<Core>, Vec<usize>) {
    let states = |core: u32| members(core).map(|row| free[row as usize]).product::<f64>();
    left.sort_by(|a, b| states(a.1).total_cmp(&states(b.1)));
    let (mut cores, mut numbers) = (Vec::new(), Vec::new());
    while let Some(&(_, seed)) = left.last() {
        let cost = |core: u32| {
            let served = left.iter().filter(|(_, rows)| rows & core == core).count();
            let served = served.min(MOST_IN_A_CORE) as f64;
            (states(core) * (CORE_IN_ENDINGS + served) / served, core)
        };
        let cheapest = cores_of(seed).map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, core) = cheapest.expect("there are rows enough for an ending");
        let (mut served, mut all_rows) = (Vec::new(), 0);
        for at in (0..left.len()).rev() {
            let (number, rows) = left[at];
            if rows & core == core
                && served.len() < MOST_IN_A_CORE
                && Core::can_cover(all_rows | rows, width)
            {
                all_rows |= rows;
                served.push(rows);
                numbers.push(number);
                left.remove(at);
            }
        }
        cores.push(Core::new(tightest_first(core, free), &served));
    }
    (cores, numbers)
}

/// Each way to leave out the rows of an ending.
fn cores_of(rows: u32) -> impl Iterator<Item = u32> {
    let subsets = std::iter::successors(Some(rows), move |&set| Some(set.checked_sub(1)? & rows));
    subsets.filter(move |core| core.count_ones() + LAST_ROWS == rows.count_ones())
}
