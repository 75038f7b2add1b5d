//! A table depends on how its rows lie to each other, not on where they are or which way up.

use std::collections::BTreeMap;

use super::super::costs::MOST_IN_A_STAND;
use crate::engine::bits::members;
use crate::engine::parity::list::{Class, SEARCHED_ROW_0, share_free};
use crate::engine::parity::plan::sets::{reverse, split};
use crate::engine::parity::plan::{ByParity, Colour, Unit};

/// The rows of one colour, measured from the first listed row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    /// Those that take the even columns, as a half set.
    pub listed: u32,
    /// Those that take the odd columns.
    pub searched: u32,
}

impl Shape {
    /// The shapes of some units' tables, and the number of each unit's. A count makes each shape
    /// once. An audit makes one for each unit, and turns it the other way up.
    pub fn of_units(n: u32, classes: &[ByParity<u32>], for_audit: bool) -> (Vec<Self>, Vec<usize>) {
        let shape =
            |&classes: &ByParity<u32>| Self::both_ways_up(n, classes)[usize::from(for_audit)];
        let of_units: Vec<Self> = classes.iter().map(shape).collect();
        if for_audit {
            return (of_units, (0..classes.len()).collect());
        }
        let mut shapes = of_units.clone();
        shapes.sort_unstable();
        shapes.dedup();
        let numbers =
            of_units.iter().map(|ours| shapes.partition_point(|shape| shape < ours)).collect();
        (shapes, numbers)
    }

    /// The most tables that a count of `units` makes of one colour, and the most with the same
    /// listed rows.
    pub fn most_tables(n: u32, units: &[Unit]) -> (usize, usize) {
        let [dark, light] = Colour::BOTH.map(|colour| {
            let classes: Vec<_> = units.iter().map(|unit| unit.classes(n, colour)).collect();
            let (shapes, _) = Self::of_units(n, &classes, false);
            let alike = shapes.chunk_by(|shape, next| shape.listed == next.listed);
            (shapes.len(), alike.map(<[Self]>::len).max().unwrap_or(0))
        });
        (dark.0.max(light.0), dark.1.max(light.1))
    }

    /// The shape of these rows either way up, the lesser first.
    fn both_ways_up(n: u32, classes: ByParity<u32>) -> [Self; 2] {
        let flipped = ByParity::from_fn(|parity| reverse(classes[parity], n));
        let mut shapes = [Self::new(classes), Self::new(flipped)];
        shapes.sort();
        shapes
    }

    fn new(ByParity { even, odd }: ByParity<u32>) -> Self {
        let first = if even == 0 { odd.trailing_zeros() % 32 + 1 } else { even.trailing_zeros() };
        let below = (u64::from(odd) << (2 * SEARCHED_ROW_0)) >> (first + 1);
        let searched = split(below as u32).even | split((below >> 32) as u32).even << 16;
        Self { listed: split(even >> first).even, searched }
    }
}

/// Each listed class, with the share of each searched row that it leaves free, and the numbers of
/// the shapes that have it.
pub fn by_listed_rows(
    shapes: &[Shape],
    widths: ByParity<u32>,
) -> impl Iterator<Item = (Class, [f64; 32], Vec<usize>)> {
    let mut numbers: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (number, shape) in shapes.iter().enumerate() {
        numbers.entry(shape.listed).or_default().push(number);
    }
    let in_stands = |(rows, numbers): (u32, Vec<usize>)| {
        let size = numbers.len().div_ceil(numbers.len().div_ceil(MOST_IN_A_STAND));
        numbers.chunks(size).map(|numbers| (rows, numbers.to_vec())).collect::<Vec<_>>()
    };
    numbers.into_iter().flat_map(in_stands).map(move |(rows, numbers)| {
        let (listed, mut free) = (Class { rows, width: widths.even }, [0.0; 32]);
        for row in members(numbers.iter().fold(0, |all, &number| all | shapes[number].searched)) {
            free[row as usize] = share_free(listed, row, widths.odd);
        }
        (listed, free, numbers)
    })
}

/// Giving queens first to the rows with the fewest free squares keeps the early levels small.
pub fn tightest_first(rows: u32, free: &[f64; 32]) -> Vec<u32> {
    let mut rows: Vec<u32> = members(rows).collect();
    rows.sort_by(|&a, &b| free[a as usize].total_cmp(&free[b as usize]));
    rows
}
