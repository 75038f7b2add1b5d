//! The last two rows of each table of a core.
//!
//! Two columns go to two rows in two orders, and the queens attack each other in both or in neither. If
//! they do, the ending reads a row that has no free square, which costs less than a branch would. On a Zen 3, leaving
//! those tables out of the row lists takes 5% longer, and so does taking two tables at a time.

#![allow(unsafe_code, reason = "the endings are up to half of a large board's time")]

use super::cores::Core;
use super::counters::Counters;
use super::geometry::MAX_LINES;
use super::lattice::Lattice;
use super::layout::MOST_MERGED;
use super::planes::DIAGONALS;
use super::square::Square;
use crate::engine::bits::members;
use crate::simd::{Backend, Vector, prefetch_line};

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

    /// Those words, and a vector for each table's counts while they wait to be merged.
    pub fn scratch_len(&self, planes: usize) -> usize {
        self.free_len(planes) + self.tables.next_multiple_of(MOST_MERGED) * self.lanes
    }

    /// Writes the planes of each square that an `open` column has in an ending row, and then those of the
    /// empty row. Each square has `PLANES` of them side by side, and `diagonals` has one plane after another.
    #[inline(always)]
    pub fn make_squares<B: Backend, const PLANES: usize>(
        &self,
        backend: B,
        diagonals: &[u32],
        open: u32,
        free: &mut [u32],
    ) {
        assert!(self.lanes == B::LANES);
        let (rows, squares) = (self.rows, &self.squares[..]);
        let diagonals = diagonals[..PLANES * DIAGONALS * B::LANES].as_ptr();
        let free = free[..self.free_len(PLANES)].as_mut_ptr();
        for column in members(open).map(|column| column as usize) {
            // SAFETY: the column is under `MAX_LINES`, and so is each diagonal of each direction.
            unsafe {
                let mut to = free.add(column * (rows + 1) * PLANES * B::LANES);
                for &[first, second] in &squares[column * rows..][..rows] {
                    for plane in 0..PLANES {
                        let diagonals = diagonals.add(plane * DIAGONALS * B::LANES);
                        let first = backend.read(diagonals.byte_add(first.into()));
                        (first & backend.read(diagonals.byte_add(second.into()))).write(to);
                        to = to.add(B::LANES);
                    }
                }
                for plane in 0..PLANES {
                    backend.zero().write(to.add(plane * B::LANES));
                }
            }
        }
    }

    /// Adds the placements that the states of the last set at a `place` have on two more columns, in each table. `free` has
    /// `PLANES` planes for each column and each row.
    #[inline(always)]
    pub fn count<B: Backend, const PLANES: usize, const MERGED: bool>(
        &self,
        backend: B,
        lattice: &Lattice,
        place: usize,
        free: &mut [u32],
        counters: &mut Counters,
    ) {
        assert!(self.lanes == B::LANES);
        let column_len = (self.rows + 1) * PLANES * B::LANES;
        let merged = counters.layout().merged;
        assert!(if MERGED { matches!(merged, 2 | 4 | MOST_MERGED) } else { merged == 1 });
        let cell_len = counters.layout().vectors(self.tables) * B::LANES;
        let (free, unmerged) = free[..self.scratch_len(PLANES)].split_at_mut(self.free_len(PLANES));
        unmerged[self.tables * B::LANES..]
            .chunks_exact_mut(B::LANES)
            .for_each(|spare| backend.store(backend.zero(), spare));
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
                    let upper_left = Square::<B, PLANES>::read(backend, left, !row as usize);
                    let upper_right = Square::<B, PLANES>::read(backend, right, !row as usize);
                    row_list = row_list.add(1);
                    row = *row_list;
                    loop {
                        let lower_left = Square::read(backend, left, row as usize);
                        let lower_right = Square::read(backend, right, row as usize);
                        let orders = [[&upper_left, &lower_right], [&upper_right, &lower_left]];
                        let ones = Square::count_both_free(backend, orders);
                        if MERGED {
                            ones.write(to);
                        } else {
                            backend.read(to).wrapping_add(ones.counts_of_shorts()).write(to);
                        }
                        to = to.add(B::LANES);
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
                    2 => add_merged::<B, 2>(backend, unmerged, [cell, later], cell_len),
                    4 => add_merged::<B, 4>(backend, unmerged, [cell, later], cell_len),
                    _ => add_merged::<B, 8>(backend, unmerged, [cell, later], cell_len),
                }
            }
        }
    }
}

/// Merges the partial counts of so many `TABLES` at a time, and adds them to the `len` words of a `cell`. It asks for
/// those of a `later` one. Tables that are not merged go without, since that would cost a small board 3%.
///
/// # Safety
/// The cell's words must be writable, and `TABLES` times as many readable.
#[inline(always)]
unsafe fn add_merged<B: Backend, const TABLES: usize>(
    backend: B,
    from: *const u32,
    [cell, later]: [*mut u32; 2],
    len: usize,
) {
    let mut at = 0;
    while at < len {
        prefetch_line(later.wrapping_add(at));
        // SAFETY: the caller vouches for both.
        unsafe {
            let from = from.add(TABLES * at);
            let counts = if TABLES == 2 {
                let [a, b] = read::<B, 2>(backend, from);
                a.counts_of_shorts().add_neighbours(b.counts_of_shorts())
            } else {
                let first = Vector::counts_of_four_shorts(read::<B, 4>(backend, from));
                match TABLES {
                    4 => first,
                    _ => first.add_neighbours(Vector::counts_of_four_shorts(read::<B, 4>(
                        backend,
                        from.add(4 * B::LANES),
                    ))),
                }
            };
            backend.read(cell.add(at)).wrapping_add(counts).write(cell.add(at));
        }
        at += B::LANES;
    }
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
