//! Which tables share a core, and the order of each core's rows.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::geometry::{Geometry, MAX_LINES, Squares};
use crate::engine::bits::{members, pairs};

/// What the levels and planes of a core cost, in the endings of one table. Half or twice this changes the time
/// by 1% at most.
const CORE_IN_ENDINGS: f64 = 45.0;

/// The last two rows of one table, by their places among the core's ending rows.
#[derive(Clone, Copy)]
pub struct Ending {
    pub rows: [usize; 2],
    pub distances: u64,
    /// The table's place in the list that the cores were made from.
    pub table: usize,
}

pub struct Core {
    /// Its rows, in the order that they get their queens.
    pub rows: Vec<u32>,
    /// How many rows its endings have, and for each column the diagonals of its square in each of those.
    pub ending_rows: usize,
    pub ending_squares: Vec<[u8; 2]>,
    /// Those with the same first row are side by side.
    pub endings: Vec<Ending>,
}

pub struct Cores {
    tables: Vec<u32>,
    /// Those that begin with the same rows are side by side.
    cores: Vec<Core>,
    squares: Box<Squares>,
}

/// Some of the cores.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub(super) cores: &'a [Core],
    /// If the tables have too few rows for an ending, each stands in for a core: their rows, and the place
    /// of the first.
    pub(super) short_tables: &'a [u32],
    pub(super) first: usize,
    pub(super) squares: &'a Squares,
}

impl Cores {
    /// `tables` has the rows of each table: sets of one size, and at least one. `free` has about what
    /// share of each row's squares a state leaves free. No core gets more than `most` tables.
    pub fn new(
        tables: &[u32],
        free: &[f64; MAX_LINES],
        most: usize,
        geometry: &dyn Geometry,
    ) -> Self {
        let mut squares = Box::new([[[0; 2]; MAX_LINES]; MAX_LINES]);
        for row in members(tables.iter().fold(0, |all, rows| all | rows)) {
            for (column, square) in (0..).zip(&mut squares[row as usize]) {
                *square = geometry.diagonals(row, column).map(|diagonal| diagonal as u8);
            }
        }
        let mut stars = cover(tables, free, most);
        let mut cores = Vec::new();
        in_shared_order(&mut stars, &mut Vec::new(), free, &mut |rows, star| {
            cores.push(Core::new(rows, star, tables, &squares, geometry));
        });
        Self { tables: tables.into(), cores, squares }
    }

    pub fn len(&self) -> usize {
        if self.cores.is_empty() { self.tables.len() } else { self.cores.len() }
    }

    pub fn piece(&self, places: Range<usize>) -> Piece<'_> {
        let (first, squares) = (places.start, &*self.squares);
        match self.cores.is_empty() {
            true => Piece { cores: &[], short_tables: &self.tables[places], first, squares },
            false => Piece { cores: &self.cores[places], short_tables: &[], first, squares },
        }
    }
}

/// How many cores [`Cores::new`] makes if each may have any number of tables.
pub fn count_cores(tables: &[u32], free: &[f64; MAX_LINES]) -> usize {
    cover(tables, free, usize::MAX).len()
}

/// For each core, how many of its first rows it shares with the one before. Then, as bits, the numbers
/// of rows that later cores share with it. The last row is left out, since the last level is never held.
pub fn sharing(cores: &[Core]) -> Vec<(usize, u32)> {
    let (mut sharing, mut later) = (vec![(0, 0); cores.len()], 0);
    for (place, core) in cores.iter().enumerate().rev() {
        let before = place.checked_sub(1).map_or(&[][..], |before| &cores[before].rows);
        let all_but_last = core.rows.iter().take(core.rows.len().saturating_sub(1));
        let shared = all_but_last.zip(before).take_while(|(a, b)| a == b).count();
        sharing[place] = (shared, later);
        later = later & ((1 << shared) - 1) | 1 << shared;
    }
    sharing
}

/// A core's rows, and the places of its tables.
struct Star {
    core: u32,
    tables: Vec<usize>,
}

/// Takes the core that gives the most for its cost, again and again. Its cost follows its number of
/// states, so it is best if the rows that it leaves to the endings are the freest. From N = 24 to 30, an integer program
/// finds covers that cost 4% less at most.
fn cover(tables: &[u32], free: &[f64; MAX_LINES], most: usize) -> Vec<Star> {
    // A core in the high half, and a table that has it in the low half.
    let mut offers: Vec<u64> = Vec::new();
    for (table, &rows) in (0..).zip(tables) {
        offers.extend(pairs(rows).map(|[a, b]| u64::from(rows ^ 1 << a ^ 1 << b) << 32 | table));
    }
    offers.sort_unstable();
    let offers: Vec<&[u64]> = offers.chunk_by(|a, b| a >> 32 == b >> 32).collect();
    let mut is_served = vec![false; tables.len()];
    // The freer a table's two ending rows, the fewer states its core has. A core is worth 1 to a table that has no better.
    let freedom = |rows: [u32; 2]| rows.map(|row| free[row as usize]).iter().product::<f64>();
    let best = |&rows: &u32| pairs(rows).map(freedom).fold(f64::MIN_POSITIVE, f64::max);
    let best_freedoms = Vec::from_iter(tables.iter().map(best));
    let worth = |offer: &[u64], is_served: &[bool]| {
        let core = (offer[0] >> 32) as u32;
        let mut gain = 0.0;
        let mut cost = CORE_IN_ENDINGS;
        for table in unserved(offer, is_served).take(most) {
            let ending = tables[table] ^ core;
            gain += freedom([ending.trailing_zeros(), ending.ilog2()]) / best_freedoms[table];
            gain += f64::EPSILON;
            cost += 1.0;
        }
        // Numbers that are not negative have the order of their bits.
        (gain / cost).to_bits()
    };
    let mut best_first: BinaryHeap<(u64, usize)> =
        offers.iter().map(|offer| worth(offer, &is_served)).zip(0..).collect();
    let mut stars = Vec::new();
    let mut left = tables.len();
    while let Some((earlier_worth, place)) = best_first.pop().filter(|_| left > 0) {
        let offer = offers[place];
        if worth(offer, &is_served) == earlier_worth {
            let served: Vec<usize> = unserved(offer, &is_served).take(most).collect();
            served.iter().for_each(|&table| is_served[table] = true);
            left -= served.len();
            stars.push(Star { core: (offer[0] >> 32) as u32, tables: served });
        }
        let worth = worth(offer, &is_served);
        best_first.extend((worth > 0).then_some((worth, place)));
    }
    stars
}

fn unserved(offer: &[u64], is_served: &[bool]) -> impl Iterator<Item = usize> {
    offer.iter().map(|&entry| entry as u32 as usize).filter(|&table| !is_served[table])
}

/// Visits stars whose cores all have the `first` rows. The next row should be one that many of them share,
/// and that has few free squares, which keeps the levels small.
fn in_shared_order(
    mut stars: &mut [Star],
    first: &mut Vec<u32>,
    free: &[f64; MAX_LINES],
    visit: &mut dyn FnMut(&[u32], &Star),
) {
    let placed: u32 = first.iter().map(|row| 1 << row).sum();
    while !stars.is_empty() {
        let mut cores_with = [0; MAX_LINES];
        let mut rows = 0;
        for star in stars.iter() {
            members(star.core ^ placed).for_each(|row| cores_with[row as usize] += 1);
            rows |= star.core ^ placed;
        }
        let merit =
            |&row: &u32| (cores_with[row as usize] as f64 / free[row as usize].powi(2)).to_bits();
        let Some(row) = members(rows).max_by_key(merit) else {
            return stars.iter().for_each(|star| visit(first, star));
        };
        stars.sort_by_key(|star| star.core >> row & 1 == 0);
        let (with_it, others) = stars.split_at_mut(cores_with[row as usize]);
        first.push(row);
        in_shared_order(with_it, first, free, visit);
        first.pop();
        stars = others;
    }
}

impl Core {
    fn new(
        rows: &[u32],
        star: &Star,
        tables: &[u32],
        squares: &Squares,
        geometry: &dyn Geometry,
    ) -> Self {
        let all = star.tables.iter().fold(0, |all, &table| all | tables[table]) ^ star.core;
        let place = |row: u32| (all & ((1 << row) - 1)).count_ones() as usize;
        let mut endings = Vec::with_capacity(star.tables.len());
        let mut left = star.tables.clone();
        while !left.is_empty() {
            let tables_with =
                |row: &u32| left.iter().filter(|&&it| tables[it] >> row & 1 == 1).count();
            let first = members(all).max_by_key(tables_with).expect("an ending has two rows");
            for table in left.extract_if(.., |table| tables[*table] >> first & 1 == 1) {
                let second = (tables[table] ^ star.core ^ 1 << first).ilog2();
                let distances = geometry.row_distances(first, second);
                endings.push(Ending { rows: [first, second].map(place), distances, table });
            }
        }
        let of_column = |column: usize| members(all).map(move |row| squares[row as usize][column]);
        let ending_squares = (0..MAX_LINES).flat_map(of_column).collect();
        Self { rows: rows.into(), ending_rows: all.count_ones() as usize, ending_squares, endings }
    }
}
