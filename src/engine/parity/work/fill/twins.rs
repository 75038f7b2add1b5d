//! Which tables of a stand are searched together.
//!
//! Two tables that differ in one searched row are *twins*. If that row gets its queen last, they
//! share all the search before it. Neighbours in a walk are twins by their outermost rows, which
//! are the best to leave to the end anyway.

use super::super::costs::{LAST_ROW, TWINS};
use super::shape::tightest_first;
use crate::engine::parity::search::Rows;

/// `tables` has each table's number and searched rows, and `free` each row's share of free squares.
/// It returns the searches, and the numbers in the order of their tables.
pub fn pair_up(tables: &[(usize, u32)], free: &[f64; 32], width: u32) -> (Vec<Rows>, Vec<usize>) {
    let alone: Vec<f64> = tables
        .iter()
        .map(|&(_, rows)| {
            let (states, last) = states(rows, free, width);
            states + (LAST_ROW - 1.0) * last
        })
        .collect();
    let mut pairs = Vec::new();
    for (first, &(_, ours)) in tables.iter().enumerate() {
        for (second, &(_, theirs)) in tables[..first].iter().enumerate() {
            if (ours ^ theirs).count_ones() == 2 && ours & theirs != 0 {
                let (shared, last) = states(ours & theirs, free, width);
                let endings: f64 = [ours & !theirs, theirs & !ours]
                    .iter()
                    .map(|row| squares(row.ilog2(), ours.count_ones() - 1, free, width))
                    .sum();
                let saving =
                    alone[first] + alone[second] - TWINS * shared - LAST_ROW * last * endings;
                pairs.push((saving, [first, second]));
            }
        }
    }
    pairs.retain(|&(saving, _)| saving > 0.0);
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

    let backwards = |rows: u32| tightest_first(rows, free).into_iter().rev();
    let (mut searches, mut numbers, mut is_left) =
        (Vec::new(), Vec::new(), vec![true; tables.len()]);
    for (_, pair) in pairs {
        if pair.iter().all(|&table| is_left[table]) {
            pair.iter().for_each(|&table| is_left[table] = false);
            let [ours, theirs] = pair.map(|table| tables[table].1);
            let rows =
                [ours & !theirs, theirs & !ours, ours & theirs].into_iter().flat_map(backwards);
            searches.push(Rows { backwards: rows.collect(), twins: true });
            numbers.extend(pair.map(|table| tables[table].0));
        }
    }
    for (&(number, rows), _) in tables.iter().zip(is_left).filter(|(_, is_left)| *is_left) {
        searches.push(Rows { backwards: backwards(rows).collect(), twins: false });
        numbers.push(number);
    }
    (searches, numbers)
}

/// About how many states a listed placement has in all the levels of `rows`, and after the last.
fn states(rows: u32, free: &[f64; 32], width: u32) -> (f64, f64) {
    (0..).zip(tightest_first(rows, free)).fold((0.0, 1.0), |(all, last), (placed, row)| {
        let states = last * squares(row, placed, free, width);
        (all + states, states)
    })
}

/// About how many squares a row has after so many searched queens.
fn squares(row: u32, placed: u32, free: &[f64; 32], width: u32) -> f64 {
    let spared = 1.0 - 4.0 / (3.0 * f64::from(width.max(2)));
    free[row as usize] * f64::from(width - placed) * spared.powi(placed as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_pair_up_by_their_freest_rows_and_the_rest_stay_alone() {
        let free = std::array::from_fn(|row| 0.15 + 0.03 * row.abs_diff(6) as f64);
        let middle = 0b1_1111_0000;
        let tables = [(7, middle | 1), (8, 0b1_0110_1010_0100), (9, middle | 1 << 12)];
        let (searches, numbers) = pair_up(&tables, &free, 12);
        assert_eq!(numbers, [9, 7, 8]);
        assert_eq!(searches.iter().map(Rows::tables).collect::<Vec<_>>(), [2, 1]);
        assert_eq!(searches[0].backwards, [12, 0, 8, 4, 7, 5, 6]);
    }
}
