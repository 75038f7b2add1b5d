//! Units, and the order that lets neighbours share a table.
//!
//! A colour's table depends on how its rows lie to each other, not on where they are. Rotate the
//! rows of an even board by one: the row that wraps round has one colour, and all the rows of
//! the other colour merely slide, so that colour's table stays. Each unit of such a *walk* needs
//! one join instead of two. An odd board rotates both halves by one, and keeps a table when its
//! first two rows have the same colour.

use std::collections::HashSet;

use super::sets::{EVEN_LINES, half_widths, interleave, reverse, rotate, split};
use crate::engine::bits::full;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub dark_rows: u32,
    /// How many sets of rows it stands for.
    pub weight: u32,
    /// Whether it is worked out in a left-right mirror, where the dark queens of the odd rows
    /// take the even columns. That gives the same value on an even board.
    pub mirrored: bool,
}

/// The rows of one colour, slid up to row 0: `[0]` take even columns, and `[1]` odd ones.
pub type Shape = [u32; 2];

impl Unit {
    pub fn alone(dark_rows: u32) -> Self {
        Self { dark_rows, weight: 1, mirrored: false }
    }

    /// The dark shape and the light one.
    pub fn shapes(self, n: u32) -> [Shape; 2] {
        let straight = if self.mirrored { !EVEN_LINES } else { EVEN_LINES };
        [(self.dark_rows, straight), (self.dark_rows ^ full(n), !straight)].map(
            |(rows, on_even)| {
                let slide = rows.trailing_zeros() % 32;
                [(rows & on_even) >> slide, (rows & !on_even) >> slide]
            },
        )
    }

    pub fn shares_a_table(self, other: Unit, n: u32) -> bool {
        let (ours, theirs) = (self.shapes(n), other.shapes(n));
        ours[0] == theirs[0] || ours[1] == theirs[1]
    }

    fn rotated(self, n: u32) -> Self {
        if n.is_multiple_of(2) {
            return Self { dark_rows: rotate(self.dark_rows, n), mirrored: !self.mirrored, ..self };
        }
        let ([even, odd], widths) = (split(self.dark_rows), half_widths(n));
        Self { dark_rows: interleave([rotate(even, widths[0]), rotate(odd, widths[1])]), ..self }
    }
}

/// The least of the mirror images of these rows, and how many there are.
fn orbit(n: u32, rows: u32) -> (u32, u32) {
    let (flipped, complement) = (reverse(rows, n), if n.is_multiple_of(2) { full(n) } else { 0 });
    let images = [rows, flipped, rows ^ complement, flipped ^ complement];
    let unchanged = images.iter().filter(|&&image| image == rows).count() as u32;
    (images.into_iter().fold(rows, u32::min), 4 / unchanged)
}

/// One unit for each orbit that meets `even_halves` x `odd_halves`, walk after walk. Both lists
/// must be closed under rotation. Checkpoints depend on this order.
pub fn of_rectangle(n: u32, even_halves: &[u32], odd_halves: &[u32]) -> Vec<Unit> {
    let mut seen: HashSet<u32> = HashSet::new();
    let mut units = Vec::new();
    for (&odd, &even) in odd_halves.iter().flat_map(|odd| even_halves.iter().map(move |e| (odd, e)))
    {
        let first = Unit::alone(interleave([even, odd]));
        if seen.contains(&orbit(n, first.dark_rows).0) {
            continue;
        }
        let next = |unit: &Unit| Some(unit.rotated(n)).filter(|next| *next != first);
        let mut walk: Vec<Unit> = std::iter::successors(Some(first), next).collect();
        // Start after a dark row has wrapped, so that the table made twice is the cheap light one.
        let start = walk.iter().position(|unit| unit.dark_rows << 1 >> n == 1).unwrap_or(0);
        walk.rotate_left(start);
        for unit in walk {
            let (least, weight) = orbit(n, unit.dark_rows);
            if seen.insert(least) {
                units.push(Unit { weight, ..unit });
            }
        }
    }
    units
}
