//! The sets of columns on the way to the wanted ones.

use foldhash::HashMap;

use super::geometry::{Geometry, MAX_LINES, signed};
use crate::engine::bits::{members, pairs};

/// A large board's counters pass the second cache, so merges ask for them so many completions early.
const COMPLETIONS_AHEAD: usize = 2;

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

    /// The place of its columns in a square table.
    #[inline(always)]
    pub fn both_columns(self) -> usize {
        self.0 as usize % (MAX_LINES * MAX_LINES)
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        (self.0 >> 10) as usize
    }
}

/// The sets of one size, in increasing order.
struct SetsOfASize {
    columns: Vec<u32>,
    /// For each set, the columns that lead on to a wanted one, with each of their signs.
    open: Vec<u32>,
    /// The parents of one set after another, in the order of the columns that they lack.
    parents: Vec<Parent>,
}

pub struct Lattice {
    pub(super) wanted: Vec<u32>,
    /// The columns of any wanted set.
    wanted_columns: u32,
    pub(super) signs: usize,
    /// For the sets of no column, of one, and so on up to those that lack two.
    levels: Vec<SetsOfASize>,
    /// For each choice of the lowest far column, the most sets that a band has in any level but the last.
    largest_bands: Vec<usize>,
    /// Some spare ones follow those of the last set.
    completions: Vec<Completion>,
    /// Where the completions of each set of the last level start, and where the last one's end.
    starts: Vec<u32>,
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
            wanted_columns: wanted.iter().fold(0, |all, set| all | set),
            signs: signed(geometry, 0).count(),
            levels: Vec::new(),
            largest_bands: Vec::new(),
            completions: Vec::new(),
            starts: Vec::new(),
            distances: Vec::new(),
            distances_of: Box::new([[0; _]; _]),
        };
        if lattice.size() < 2 {
            return lattice;
        }
        let columns = lattice.wanted_columns;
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
        let mut open = lattice.complete(&sets, geometry);
        for _ in 1..lattice.size() {
            let smaller = Subsets::of(&sets.sorted);
            let (mut parents, mut smaller_open) = (Vec::new(), vec![0; smaller.sorted.len()]);
            for &set in &sets.sorted {
                for column in members(set) {
                    let place = smaller.places[&(set ^ 1 << column)];
                    for column in signed(geometry, column) {
                        parents.push(Parent { place, column });
                        smaller_open[place as usize] |= 1 << column;
                    }
                }
            }
            lattice.levels.insert(0, SetsOfASize { columns: sets.sorted, open, parents });
            (sets, open) = (smaller, smaller_open);
        }
        let largest_band = |first_far: u32| {
            let held = lattice.levels[..lattice.size() - 2].iter();
            let bands = held.flat_map(|level| {
                level.columns.chunk_by(move |a, b| u64::from(a ^ b) >> first_far == 0)
            });
            bands.map(<[u32]>::len).max().unwrap_or(0)
        };
        lattice.largest_bands =
            (0..=lattice.wanted_columns.ilog2() + 1).map(largest_band).collect();
        lattice
    }

    /// Lists the completions of the `last` level's sets, and returns each set's open columns.
    fn complete(&mut self, last: &Subsets, geometry: &dyn Geometry) -> Vec<u32> {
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
        self.completions = vec![Completion::default(); places.len() * ways + COMPLETIONS_AHEAD];
        let mut open = vec![0; ends.len()];
        let signs = signed(geometry, 0);
        let mut places = places.into_iter();
        for (cell, &set) in (0..).zip(&self.wanted) {
            for ([a, b], place) in pairs(set).zip(&mut places) {
                let place = place as usize;
                for a in signs.clone().map(|sign| a + sign) {
                    for b in signs.clone().map(|sign| b + sign) {
                        self.completions[ends[place] as usize] =
                            Completion(cell << 10 | b << 5 | a);
                        open[place] |= 1 << a | 1 << b;
                        ends[place] += 1;
                    }
                }
            }
        }
        open
    }

    /// The fewest far columns that leave a band at most so many `sets` in any level but the last.
    pub(super) fn far_columns(&self, sets: usize) -> u32 {
        let first_far = self.largest_bands.iter().rposition(|&largest| largest <= sets);
        let columns = u32::MAX >> self.wanted_columns.leading_zeros();
        columns & (u64::MAX << first_far.unwrap_or(0)) as u32
    }

    /// The sets of a `size`, in increasing order.
    pub(super) fn sets(&self, size: usize) -> &[u32] {
        &self.levels[size].columns
    }

    /// Some columns with each of their signs.
    #[inline(always)]
    pub(super) fn with_signs(&self, columns: u32) -> u32 {
        columns | columns << (16 * (self.signs - 1))
    }

    pub(super) fn without_sign(&self, column: u32) -> u32 {
        column % (MAX_LINES / self.signs) as u32
    }

    /// The columns of any wanted set, with each of their signs.
    pub(super) fn columns(&self) -> u32 {
        self.with_signs(self.wanted_columns)
    }

    #[inline(always)]
    pub(super) fn open_columns(&self, size: usize, place: usize) -> u32 {
        self.levels[size].open[place]
    }

    /// Those that lack a lower column come first.
    #[inline(always)]
    pub(super) fn parents(&self, size: usize, place: usize) -> &[Parent] {
        let len = size * self.signs;
        &self.levels[size].parents[place * len..][..len]
    }

    pub fn cells(&self) -> usize {
        self.wanted.len()
    }

    /// The columns in a wanted set.
    pub(super) fn size(&self) -> usize {
        self.wanted[0].count_ones() as usize
    }

    pub(super) fn completions_of_a_cell(&self) -> usize {
        (self.completions.len() - COMPLETIONS_AHEAD) / self.cells()
    }

    /// The columns of any completion of a set of the last level.
    #[inline(always)]
    pub(super) fn last_open_columns(&self, place: usize) -> u32 {
        self.open_columns(self.levels.len() - 1, place)
    }

    /// Each completion of a set of the last level, with one that comes soon after it.
    #[inline(always)]
    pub(super) fn completions_and_later(
        &self,
        place: usize,
    ) -> impl Iterator<Item = (Completion, Completion)> + Clone {
        let range =
            self.starts[place] as usize..self.starts[place + 1] as usize + COMPLETIONS_AHEAD;
        self.completions[range]
            .windows(COMPLETIONS_AHEAD + 1)
            .map(|some| (some[0], some[COMPLETIONS_AHEAD]))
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
