//! The last two rows of each table of a core.
//!
//! Two columns go to two rows in two orders, and the queens attack each other in both or in neither. If
//! they do, the ending reads a row that has no free square, which costs less than a branch would. On a Zen 3, leaving
//! those tables out of the row lists takes 5% longer, and so does taking two tables at a time.

#![allow(unsafe_code, reason = "the endings are half of a large board's time")]

use super::cores::Core;
use super::counters::Counters;
use super::geometry::MAX_LINES;
use super::lattice::{Completion, Lattice};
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
    row_list_len: usize,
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

        self.row_lists.clear();
        for &distances in &lattice.distances {
            for run in core.endings.chunk_by(|a, b| a.rows[0] == b.rows[0]) {
                self.row_lists.push(!(offset(run[0].rows[0]) as isize));
                for ending in run {
                    let attack = ending.distances & distances != 0;
                    self.row_lists
                        .push(offset(if attack { self.rows } else { ending.rows[1] }) as isize);
                }
            }
            self.row_lists.push(END);
        }
        self.row_list_len = self.row_lists.len() / lattice.distances.len();
    }

    /// The words of `free`, with so many planes for each square.
    pub fn free_len(&self, planes: usize) -> usize {
        MAX_LINES * (self.rows + 1) * planes * self.lanes
    }

    /// Writes the planes of each square that an `open` column has in an ending row, and then those of the
    /// empty row. Each diagonal and each square has `PLANES` of them.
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
        let diagonals = diagonals[..2 * MAX_LINES * PLANES * B::LANES].as_ptr();
        let free = free[..self.free_len(PLANES)].as_mut_ptr();
        for column in members(open).map(|column| column as usize) {
            // SAFETY: the column is under `MAX_LINES`, and so is each diagonal of each direction.
            unsafe {
                let mut to = free.add(column * (rows + 1) * PLANES * B::LANES);
                for &[first, second] in &squares[column * rows..][..rows] {
                    let first = read::<B, PLANES>(backend, diagonals, first.into());
                    let second = read::<B, PLANES>(backend, diagonals, second.into());
                    for plane in 0..PLANES {
                        (first[plane] & second[plane]).write(to);
                        to = to.add(B::LANES);
                    }
                }
                for plane in 0..PLANES {
                    backend.zero().write(to.add(plane * B::LANES));
                }
            }
        }
    }

    /// Adds the placements that one set's states have on two more columns, in each table. `free` has
    /// `PLANES` planes for each column and each row.
    #[inline(always)]
    pub fn count<B: Backend, const PLANES: usize>(
        &self,
        backend: B,
        lattice: &Lattice,
        completions: &[Completion],
        free: &[u32],
        counters: &mut Counters,
    ) {
        assert!(self.lanes == B::LANES);
        let column_len = (self.rows + 1) * PLANES * B::LANES;
        let cell_len = self.tables * B::LANES;
        let free = free[..self.free_len(PLANES)].as_ptr();
        let (row_lists, row_list_len) = (&self.row_lists[..], self.row_list_len);
        let distances_of = &*lattice.distances_of;
        let counters = counters.words();
        let last_cell_start = counters.len().checked_sub(cell_len).expect("there is a cell");
        let counters = counters.as_mut_ptr();
        for (number, completion) in completions.iter().enumerate() {
            let [a, b] = completion.columns();
            assert!(completion.cell() * cell_len <= last_cell_start);
            let row_list = &row_lists[usize::from(distances_of[a][b]) * row_list_len..];
            assert!(!row_list.is_empty());
            let next = completions.get(number + 1).unwrap_or(completion);
            let ahead = next.cell().wrapping_sub(completion.cell()).wrapping_mul(cell_len);
            // SAFETY: both columns are under `MAX_LINES`, and `prepare` checked every row. A row list starts with
            // an upper row, has a lower one after each, and has as many of those as a cell has counters.
            unsafe {
                let left = free.add(a * column_len);
                let right = free.add(b * column_len);
                let mut counter = counters.add(completion.cell() * cell_len);
                let mut row_list = row_list.as_ptr();
                let mut row = *row_list;
                loop {
                    let upper_left = read::<B, PLANES>(backend, left, !row as usize);
                    let upper_right = read::<B, PLANES>(backend, right, !row as usize);
                    row_list = row_list.add(1);
                    row = *row_list;
                    loop {
                        let lower_left = read::<B, PLANES>(backend, left, row as usize);
                        let lower_right = read::<B, PLANES>(backend, right, row as usize);
                        let mut ones = backend.zero();
                        for plane in 0..PLANES {
                            let one_way = (upper_left[plane] & lower_right[plane]).partial_counts();
                            let other_way =
                                (upper_right[plane] & lower_left[plane]).partial_counts();
                            ones = ones.wrapping_add(one_way.wrapping_add(other_way));
                        }
                        // A large board's counters pass the second cache. With one plane, this costs what it saves.
                        if PLANES > 1 {
                            prefetch_line(counter.wrapping_add(ahead));
                        }
                        backend.read(counter).wrapping_add(ones.counts_of_shorts()).write(counter);
                        counter = counter.add(B::LANES);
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
            }
        }
    }
}

/// Reads the planes at an `offset`.
///
/// # Safety
/// So many vectors must be readable there.
#[inline(always)]
unsafe fn read<B: Backend, const PLANES: usize>(
    backend: B,
    from: *const u32,
    offset: usize,
) -> [B::Vector; PLANES] {
    let mut planes = [backend.zero(); PLANES];
    for (number, plane) in planes.iter_mut().enumerate() {
        // SAFETY: the caller vouches for them.
        *plane = unsafe { backend.read(from.byte_add(offset * PLANES).add(number * B::LANES)) };
    }
    planes
}
