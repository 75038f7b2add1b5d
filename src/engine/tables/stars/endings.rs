//! The last two rows of each table of a core.
//!
//! Two columns go to two rows in two orders, and the queens attack each other in both or in neither. If
//! they do, the ending reads a row that has no free square, which costs less than a branch would. On a Zen 3, leaving
//! those tables out of the row lists takes 5% longer, and so does taking two tables at a time.
//!
//! The counters are vectors of a back end `B`, and so are the planes. The loops take them in vectors of `W`, which
//! is `B` itself or its [double](Backend::double).

#![allow(unsafe_code, reason = "the endings are up to half of a large board's time")]

use super::cores::Core;
use super::counters::Counters;
use super::geometry::MAX_LINES;
use super::lattice::Lattice;
use super::layout::MOST_MERGED;
use super::planes::DIAGONALS;
use crate::engine::bits::members;
use crate::simd::{Backend, MAX_LANES, Vector, prefetch_line};

/// Ends a row list.
const END: isize = isize::MIN;

/// A core's endings, for the columns of one lattice. Its *offsets* are in bytes, for one plane a square.
#[derive(Default)]
pub struct Endings {
    lanes: usize,
    /// The core's ending rows. Each column has planes for those, and then for the empty row.
    rows: usize,
    tables: usize,
    /// For each column and each ending row, the offsets of the square's diagonals.
    squares: Vec<[u16; 2]>,
    /// A *row list* for each of the lattice's distances. It has the offset of each table's lower row, and
    /// that of the upper row, inverted, wherever that changes. Keeping the upper row in registers saves up to 6%.
    row_lists: Vec<isize>,
    /// For each two columns of a completion, where their row list starts.
    row_list_starts: Vec<u32>,
}

impl Endings {
    pub fn prepare(&mut self, core: &Core, lattice: &Lattice, lanes: usize) {
        let offset = |vectors: usize| 4 * lanes * vectors;
        self.lanes = lanes;
        self.rows = core.ending_rows;
        self.tables = core.endings.len();
        assert!(self.tables > 0);
        assert!(core.endings.iter().flat_map(|ending| ending.rows).all(|row| row < self.rows));

        let diagonal = |direction: usize, diagonal: u8| {
            offset(direction * MAX_LINES + usize::from(diagonal) % MAX_LINES) as u16
        };
        let squares = core.ending_squares.iter();
        self.squares.clear();
        self.squares
            .extend(squares.map(|&[first, second]| [diagonal(0, first), diagonal(1, second)]));

        // Each entry comes with the distances of columns that make it the empty row.
        let mut entries = Vec::with_capacity(2 * self.tables + 1);
        for run in core.endings.chunk_by(|a, b| a.rows[0] == b.rows[0]) {
            entries.push((!(offset(run[0].rows[0]) as isize), 0));
            entries.extend(run.iter().map(|it| (offset(it.rows[1]) as isize, it.distances)));
        }
        entries.push((END, 0));
        let (empty_row, len) = (offset(self.rows) as isize, entries.len() as u32);
        self.row_lists.clear();
        for distances in &lattice.distances {
            let entry = |&(row, attacks): &(isize, u64)| {
                if attacks & distances == 0 { row } else { empty_row }
            };
            self.row_lists.extend(entries.iter().map(entry));
        }
        self.row_list_starts.clear();
        self.row_list_starts.extend(
            lattice.distances_of.as_flattened().iter().map(|&place| u32::from(place) * len),
        );
        assert!(
            self.row_list_starts.iter().fold(0, |last, &start| start.max(last))
                < self.row_lists.len() as u32
        );
    }

    /// The words of `free`, with so many planes for each square.
    fn free_len(&self, planes: usize) -> usize {
        MAX_LINES * (self.rows + 1) * planes * self.lanes
    }

    /// Those words, and the widest vector for each table's counts while they wait to be merged.
    pub fn scratch_len(&self, planes: usize) -> usize {
        self.free_len(planes) + self.tables.next_multiple_of(MOST_MERGED) * MAX_LANES
    }

    /// Writes the planes of each square that an `open` column has in an ending row, and then those of the
    /// empty row. Each square has so many `VECTORS` of them side by side, and `diagonals` has one after another.
    #[inline(always)]
    pub fn make_squares<B: Backend, W: Backend, const VECTORS: usize>(
        &self,
        wide: W,
        diagonals: &[u32],
        open: u32,
        free: &mut [u32],
    ) {
        assert!(self.lanes == B::LANES);
        let (rows, squares, in_a_vector) = (self.rows, &self.squares[..], W::LANES / B::LANES);
        let diagonals = diagonals[..VECTORS * DIAGONALS * W::LANES].as_ptr();
        let free = free[..self.free_len(VECTORS * in_a_vector)].as_mut_ptr();
        for column in members(open).map(|column| column as usize) {
            // SAFETY: the column is under `MAX_LINES`, and so is each diagonal of each direction.
            unsafe {
                let mut to = free.add(column * (rows + 1) * VECTORS * W::LANES);
                for &[first, second] in &squares[column * rows..][..rows] {
                    for vector in 0..VECTORS {
                        let diagonals = diagonals.add(vector * DIAGONALS * W::LANES);
                        let first = wide.read(diagonals.byte_add(usize::from(first) * in_a_vector));
                        let second =
                            wide.read(diagonals.byte_add(usize::from(second) * in_a_vector));
                        (first & second).write(to);
                        to = to.add(W::LANES);
                    }
                }
                for vector in 0..VECTORS {
                    wide.zero().write(to.add(vector * W::LANES));
                }
            }
        }
    }

    /// Adds the placements that the states of the last set at a `place` have on two more columns, in each table. `free` has
    /// so many `VECTORS` for each column and each row.
    #[inline(always)]
    pub fn count<B: Backend, W: Backend, const VECTORS: usize, const MERGED: bool>(
        &self,
        (backend, wide): (B, W),
        lattice: &Lattice,
        place: usize,
        free: &mut [u32],
        counters: &mut Counters,
    ) {
        assert!(self.lanes == B::LANES);
        let planes = VECTORS * W::LANES / B::LANES;
        let column_len = (self.rows + 1) * VECTORS * W::LANES;
        let merged = counters.layout().merged;
        assert!(if MERGED { matches!(merged, 2 | 4 | MOST_MERGED) } else { merged == 1 });
        let cell_len = counters.layout().vectors(self.tables) * B::LANES;
        let (free, unmerged) = free[..self.scratch_len(planes)].split_at_mut(self.free_len(planes));
        unmerged[self.tables * W::LANES..self.tables.next_multiple_of(MOST_MERGED) * W::LANES]
            .chunks_exact_mut(W::LANES)
            .for_each(|spare| wide.store(wide.zero(), spare));
        let (free, unmerged) = (free.as_ptr(), unmerged.as_mut_ptr());
        let (row_lists, starts) =
            (self.row_lists.as_ptr(), &self.row_list_starts[..MAX_LINES * MAX_LINES]);
        let counters = counters.words()[..lattice.cells() * cell_len].as_mut_ptr();
        for (completion, later) in lattice.completions_and_later(place) {
            let [a, b] = completion.columns();
            // SAFETY: the cell is one of the lattice's, both columns are under `MAX_LINES`, and `prepare` checked every row. A row list starts with
            // an upper row, has a lower one after each, and has as many of those as there are tables. `unmerged` has a vector
            // for each table of the cell's vectors.
            unsafe {
                let left = free.add(a * column_len);
                let right = free.add(b * column_len);
                let cell = counters.add(completion.cell() * cell_len);
                let later = counters.wrapping_add(later.cell() * cell_len);
                let mut to = if MERGED { unmerged } else { cell };
                let mut row_list = row_lists.add(starts[completion.both_columns()] as usize);
                let mut row = *row_list;
                loop {
                    let upper_left =
                        read::<W, VECTORS>(wide, left.byte_add(!row as usize * planes));
                    let upper_right =
                        read::<W, VECTORS>(wide, right.byte_add(!row as usize * planes));
                    row_list = row_list.add(1);
                    row = *row_list;
                    loop {
                        let lower_left =
                            read::<W, VECTORS>(wide, left.byte_add(row as usize * planes));
                        let lower_right =
                            read::<W, VECTORS>(wide, right.byte_add(row as usize * planes));
                        let mut ones = wide.zero();
                        for vector in 0..VECTORS {
                            let one_way =
                                (upper_left[vector] & lower_right[vector]).partial_counts();
                            let other_way =
                                (upper_right[vector] & lower_left[vector]).partial_counts();
                            ones = ones.wrapping_add(one_way.wrapping_add(other_way));
                        }
                        if MERGED {
                            ones.write(to);
                            to = to.add(W::LANES);
                        } else {
                            add_to_counters((backend, wide), ones.counts_of_shorts(), to);
                            to = to.add(B::LANES);
                        }
                        row_list = row_list.add(1);
                        row = *row_list;
                        if row < 0 {
                            break;
                        }
                    }
                    if row == END {
                        break;
                    }
                }
                match merged {
                    _ if !MERGED => {}
                    2 => add_merged::<B, W, 2>((backend, wide), unmerged, [cell, later], cell_len),
                    4 => add_merged::<B, W, 4>((backend, wide), unmerged, [cell, later], cell_len),
                    _ => add_merged::<B, W, 8>((backend, wide), unmerged, [cell, later], cell_len),
                }
            }
        }
    }
}

/// Merges the partial counts of so many `TABLES` at a time, and adds them to the `len` words of a `cell`. It asks for
/// those of a `later` one. Tables that are not merged go without, since that would cost a small board 3%.
///
/// # Safety
/// The cell's words must be writable, and `TABLES` vectors of `W` readable for each of its vectors.
#[inline(always)]
unsafe fn add_merged<B: Backend, W: Backend, const TABLES: usize>(
    (backend, wide): (B, W),
    from: *const u32,
    [cell, later]: [*mut u32; 2],
    len: usize,
) {
    let mut at = 0;
    while at < len {
        prefetch_line(later.wrapping_add(at));
        // SAFETY: the caller vouches for both.
        unsafe {
            let from = from.add(TABLES * at * (W::LANES / B::LANES));
            let counts = if TABLES == 2 {
                let [a, b] = read::<W, 2>(wide, from);
                a.counts_of_shorts().add_neighbours(b.counts_of_shorts())
            } else {
                let first = Vector::counts_of_four_shorts(read::<W, 4>(wide, from));
                match TABLES {
                    4 => first,
                    _ => {
                        let others = read::<W, 4>(wide, from.add(4 * W::LANES));
                        first.add_neighbours(Vector::counts_of_four_shorts(others))
                    }
                }
            };
            add_to_counters((backend, wide), counts, cell.add(at));
        }
        at += B::LANES;
    }
}

/// Adds the `counts` of each plane that a vector has.
///
/// # Safety
/// A vector of `B` must be writable.
#[inline(always)]
unsafe fn add_to_counters<B: Backend, W: Backend>(
    (backend, wide): (B, W),
    counts: W::Vector,
    to: *mut u32,
) {
    let mut lanes = [0; MAX_LANES];
    wide.store(counts, &mut lanes);
    let mut sum = backend.load(&lanes);
    if W::LANES > B::LANES {
        sum = sum.wrapping_add(backend.load(&lanes[B::LANES..]));
    }
    // SAFETY: the caller vouches for it.
    unsafe { backend.read(to).wrapping_add(sum).write(to) }
}

/// # Safety
/// So many `VECTORS` must be readable.
#[inline(always)]
unsafe fn read<B: Backend, const VECTORS: usize>(
    backend: B,
    from: *const u32,
) -> [B::Vector; VECTORS] {
    let mut vectors = [backend.zero(); VECTORS];
    for (number, vector) in vectors.iter_mut().enumerate() {
        // SAFETY: the caller vouches for them.
        *vector = unsafe { backend.read(from.add(number * B::LANES)) };
    }
    vectors
}
