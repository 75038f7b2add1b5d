//! Units, and their frozen order within a rectangle.
//!
//! Rotate the rows of an even board by one: the row that wraps round has one colour, and all the
//! rows of the other colour merely slide, so that colour's table stays. The units that rotation
//! makes of each other are a *walk*. An odd board rotates both halves by one. All the rotations of
//! one half with all those of the other are a *torus*, which is a set of whole walks.

use foldhash::{HashMap, HashSet};

use super::cut::Cut;
use super::sets::{EVEN_LINES, half_widths, reverse, rotated, split};
use super::sides::{ByParity, Colour};
use crate::engine::bits::{full, interleave};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub dark_rows: u32,
    /// How many sets of rows it stands for.
    pub weight: u32,
    /// Whether it is worked out in a left-right mirror, where the dark queens of the odd rows
    /// take the even columns. That gives the same value on an even board.
    pub mirrored: bool,
}

impl Unit {
    pub fn alone(dark_rows: u32) -> Self {
        Self { dark_rows, weight: 1, mirrored: false }
    }

    /// The rows of one colour, as whole sets, by the parity of the columns that they take.
    pub fn classes(self, n: u32, colour: Colour) -> ByParity<u32> {
        let rows = if colour == Colour::Dark { self.dark_rows } else { self.dark_rows ^ full(n) };
        let lines =
            if (colour == Colour::Dark) != self.mirrored { EVEN_LINES } else { !EVEN_LINES };
        ByParity { even: rows & lines, odd: rows & !lines }
    }

    /// The major key and the minor key of its dark rows.
    pub fn keys(self, cut: Cut) -> (u16, u16) {
        cut.keys().map_or((0, 0), |keys| keys.major_and_minor(split(self.dark_rows)))
    }

    fn rotated(self, n: u32) -> Self {
        Self { dark_rows: rotated(self.dark_rows, n, 1), mirrored: !self.mirrored, ..self }
    }
}

/// The least of the mirror images of these rows, and how many there are.
fn orbit(n: u32, rows: u32) -> (u32, u32) {
    let flipped = reverse(rows, n);
    let complement = if n.is_multiple_of(2) { full(n) } else { 0 };
    let images = [rows, flipped, rows ^ complement, flipped ^ complement];
    let unchanged = images.iter().filter(|&&image| image == rows).count() as u32;
    (images.into_iter().fold(rows, u32::min), 4 / unchanged)
}

/// One unit for each orbit that meets `even_halves` x `odd_halves`, torus after torus. Both lists
/// must be closed under rotation.
pub fn of_rectangle(n: u32, even_halves: &[u32], odd_halves: &[u32]) -> Vec<Unit> {
    let widths = half_widths(n);
    let [evens, odds] = [necklaces(even_halves, widths.even), necklaces(odd_halves, widths.odd)];
    let (mut seen, mut units): (HashSet<u32>, Vec<Unit>) = Default::default();
    let tori = odds.iter().flat_map(|odds| evens.iter().map(move |evens| (evens, odds)));
    // Where a mirror folds a torus onto itself, this order keeps whole lines of it.
    for (evens, odds) in tori {
        for (&even, &odd) in evens.iter().flat_map(|even| odds.iter().map(move |odd| (even, odd))) {
            let swapped = n.is_multiple_of(2).then(|| (interleave(odd, even), true));
            for (dark_rows, mirrored) in [(interleave(even, odd), false)].into_iter().chain(swapped)
            {
                let (least, weight) = orbit(n, dark_rows);
                if seen.insert(least) {
                    units.push(Unit { dark_rows, weight, mirrored });
                }
            }
        }
    }
    if n.is_multiple_of(2) { in_walks(n, &units) } else { units }
}

/// The halves that rotation makes of each other, in the order that it does.
fn necklaces(halves: &[u32], width: u32) -> Vec<Vec<u32>> {
    let rotations = |&first: &u32| -> Vec<u32> {
        let next = |&half: &u32| Some(rotated(half, width, 1)).filter(|&next| next != first);
        std::iter::successors(Some(first), next).collect()
    };
    let from_least = |necklace: &Vec<u32>| necklace.iter().all(|&half| half >= necklace[0]);
    halves.iter().map(rotations).filter(from_least).collect()
}

/// The same units of an even board, walk after walk.
fn in_walks(n: u32, units: &[Unit]) -> Vec<Unit> {
    let name = |unit: &Unit| (unit.dark_rows, unit.mirrored);
    let mut left: HashMap<(u32, bool), Unit> =
        units.iter().map(|unit| (name(unit), *unit)).collect();
    let mut ordered = Vec::with_capacity(units.len());
    for first in units {
        if !left.contains_key(&name(first)) {
            continue;
        }
        let next = |unit: &Unit| Some(unit.rotated(n)).filter(|next| next != first);
        let mut walk: Vec<Unit> = std::iter::successors(Some(*first), next).collect();
        // A walk starts just after a dark row has wrapped.
        let start = walk.iter().position(|unit| unit.dark_rows << 1 >> n == 1).unwrap_or(0);
        walk.rotate_left(start);
        ordered.extend(walk.iter().filter_map(|unit| left.remove(&name(unit))));
    }
    ordered
}
