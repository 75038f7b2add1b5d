//! The sets of columns on the way to the wanted ones.

use foldhash::HashMap;

use super::geometry::{Geometry, MAX_LINES, signed};
use crate::engine::bits::{members, pairs};

/// A set with one column fewer, by its place in the level before, and the column that it lacks.
#[derive(Clone, Copy)]
pub struct Parent {
    pub place: u32,
    pub column: u32,
}

/// Two more columns for a set of the last level, and the cell that it then has.
#[derive(Clone, Copy, Default)]
pub struct Completion(u32);

impl Completion {
    const MAX_CELLS: usize = 1 << 22;

    #[inline(always)]
    pub fn columns(self) -> [usize; 2] {
        [self.0 as usize % MAX_LINES, (self.0 >> 5) as usize % MAX_LINES]
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        (self.0 >> 10) as usize
    }
}

/// The sets of one size, in increasing order.
pub struct SetsOfASize {
    /// The parents of one set after another.
    parents: Vec<Parent>,
    pub parents_of_each: usize,
}

impl SetsOfASize {
    pub fn sets(&self) -> impl Iterator<Item = &[Parent]> {
        self.parents.chunks_exact(self.parents_of_each)
    }
}

pub struct Lattice {
    pub(super) wanted: Vec<u32>,
    pub(super) signs: usize,
    /// For the sets of one column, of two, and so on up to those that lack two.
    pub(super) steps: Vec<SetsOfASize>,
    completions: Vec<Completion>,
    /// Where the completions of each set of the last level start, and where the last one's end.
    starts: Vec<u32>,
    /// For each of those sets, the columns of its completions.
    open: Vec<u32>,
    /// The distances that two columns can have, and for each two columns the place of theirs.
    pub(super) distances: Vec<u64>,
    pub(super) distances_of: Box<[[u16; MAX_LINES]; MAX_LINES]>,
}

impl Lattice {
    /// The `wanted` sets have one size, and there is at least one. Cells come in their order.
    pub fn new(wanted: &[u32], geometry: &dyn Geometry) -> Self {
        assert!(wanted.len() <= Completion::MAX_CELLS);
        let mut lattice = Self {
            wanted: wanted.into(),
            signs: signed(geometry, 0).count(),
            steps: Vec::new(),
            completions: Vec::new(),
            starts: Vec::new(),
            open: Vec::new(),
            distances: Vec::new(),
            distances_of: Box::new([[0; _]; _]),
        };
        if lattice.size() < 2 {
            return lattice;
        }
        let columns = wanted.iter().fold(0, |all, set| all | set);
        let columns = || members(columns).flat_map(|column| signed(geometry, column));
        for first in columns() {
            for second in columns() {
                let distances = geometry.column_distances(first, second);
                let place =
                    lattice.distances.iter().take_while(|&&known| known != distances).count();
                if place == lattice.distances.len() {
                    lattice.distances.push(distances);
                }
                lattice.distances_of[first as usize][second as usize] = place as u16;
            }
        }

        let mut sets = Subsets::of(&Subsets::of(wanted).sorted);
        lattice.complete(&sets, geometry);
        for size in (1..=lattice.size() - 2).rev() {
            let smaller = Subsets::of(&sets.sorted);
            let mut parents = Vec::new();
            for &set in &sets.sorted {
                for column in members(set) {
                    let place = smaller.places[&(set ^ 1 << column)];
                    parents.extend(signed(geometry, column).map(|column| Parent { place, column }));
                }
            }
            lattice.steps.insert(0, SetsOfASize { parents, parents_of_each: size * lattice.signs });
            sets = smaller;
        }
        lattice
    }

    /// Lists the completions of the `last` level's sets.
    fn complete(&mut self, last: &Subsets, geometry: &dyn Geometry) {
        let ways = self.signs * self.signs;
        let places: Vec<u32> = (self.wanted.iter())
            .flat_map(|&set| pairs(set).map(move |[a, b]| last.places[&(set ^ 1 << a ^ 1 << b)]))
            .collect();
        let mut ends = vec![0; last.sorted.len()];
        places.iter().for_each(|&place| ends[place as usize] += ways as u32);
        self.starts.push(0);
        for end in &mut ends {
            let start = self.starts[self.starts.len() - 1];
            self.starts.push(start + *end);
            *end = start;
        }
        self.completions = vec![Completion::default(); places.len() * ways];
        self.open = vec![0; ends.len()];
        let signs = signed(geometry, 0);
        let mut places = places.into_iter();
        for (cell, &set) in (0..).zip(&self.wanted) {
            for ([a, b], place) in pairs(set).zip(&mut places) {
                let place = place as usize;
                for a in signs.clone().map(|sign| a + sign) {
                    for b in signs.clone().map(|sign| b + sign) {
                        self.completions[ends[place] as usize] =
                            Completion(cell << 10 | b << 5 | a);
                        self.open[place] |= 1 << a | 1 << b;
                        ends[place] += 1;
                    }
                }
            }
        }
    }

    pub fn cells(&self) -> usize {
        self.wanted.len()
    }

    /// The columns in a wanted set.
    pub(super) fn size(&self) -> usize {
        self.wanted[0].count_ones() as usize
    }

    pub(super) fn completions_of_a_cell(&self) -> usize {
        self.completions.len() / self.cells()
    }

    /// The open columns and the completions of a set of the last level.
    #[inline(always)]
    pub(super) fn last_set(&self, place: usize) -> (u32, &[Completion]) {
        let range = self.starts[place] as usize..self.starts[place + 1] as usize;
        (self.open[place], &self.completions[range])
    }

    /// About what it holds, with what it needs while it is made, for so many sets of a `size`.
    pub fn bytes(cells: usize, size: u32, signs: usize) -> usize {
        let size = size as usize;
        cells * (size * size * (2 * signs * signs + 2) + 48 * size * signs)
    }
}

/// All the sets that some others have with one column fewer.
struct Subsets {
    sorted: Vec<u32>,
    places: HashMap<u32, u32>,
}

impl Subsets {
    fn of(sets: &[u32]) -> Self {
        let mut places = HashMap::with_capacity_and_hasher(sets.len(), Default::default());
        for &set in sets {
            places.extend(members(set).map(|column| (set ^ 1 << column, 0)));
        }
        let mut sorted: Vec<u32> = places.keys().copied().collect();
        sorted.sort_unstable();
        places.extend(sorted.iter().copied().zip(0..));
        Self { sorted, places }
    }
}
