//! Many queens of one colour need rows and columns that are far apart.
//!
//! The *spread* of some numbers is the sum of their squared distances from their mean. Queens'
//! values of r + c and of r - c have spreads that add up to twice those of their rows and their
//! columns. On one colour each kind differs in steps of two, so k queens need
//!
//! ```text
//! spread(rows) + spread(columns) >= k (k^2 - 1) / 3
//! ```
//!
//! Squared distances from any other point add up to more, so measuring from the board's centre
//! keeps the test safe, and lets the two halves of a set be measured apart.

use crate::engine::bits::members;

/// Four times the squared distances of these lines from the centre.
pub fn from_centre(n: u32, lines: u32) -> i64 {
    members(lines).map(|line| (2 * i64::from(line) + 1 - i64::from(n)).pow(2)).sum()
}

/// The most that `from_centre` gives for `queens` lines.
pub fn widest(n: u32, queens: u32) -> i64 {
    (0..queens).map(|queen| from_centre(n, 1 << (queen / 2))).sum()
}

fn least_total(queens: u32) -> i64 {
    let k = i64::from(queens);
    4 * k * (k * k - 1) / 3
}

/// The least `from_centre` of the columns of any one-coloured placement on these rows.
pub fn columns_need(rows: u32) -> i64 {
    let queens = rows.count_ones();
    let sum: i64 = members(rows).map(i64::from).sum();
    let squares: i64 = members(rows).map(|row| i64::from(row * row)).sum();
    least_total(queens) - (4 * squares - 4 * sum * sum / i64::from(queens.max(1)))
}

/// Whether the board may have room for this many queens of one colour.
pub fn has_room(n: u32, queens: u32) -> bool {
    2 * widest(n, queens) >= least_total(queens)
}
