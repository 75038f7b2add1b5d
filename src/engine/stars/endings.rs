//! The last two rows of each table of a core.
//!
//! Two columns go to two rows in two orders, and the queens attack each other in both or in neither. If
//! they do, the ending reads a row that has no free square, which costs less than a branch would.

#![allow(unsafe_code, reason = "the endings are half of a large board's time")]

use super::cores::{Core, Ending};
use super::counters::Counters;
use super::geometry::MAX_LINES;
use super::lattice::{Completion, Lattice};
use crate::simd::{Backend, Vector};

/// A core's endings, for the columns of one lattice.
#[derive(Default)]
pub struct Endings {
    /// The rows of planes that each column has: the core's ending rows, and then the empty row.
    rows: usize,
    /// The upper row of each run of endings, and how many have it.
    runs: Vec<(usize, usize)>,
    /// For each of the lattice's distances, the lower row of every ending.
    lower_rows: Vec<u8>,
    tables: usize,
}

impl Endings {
    pub fn prepare(&mut self, core: &Core, lattice: &Lattice) {
        let empty_row = core.ending_rows;
        self.rows = empty_row + 1;
        self.tables = core.endings.len();
        assert!(core.endings.iter().flat_map(|ending| ending.rows).all(|row| row < empty_row));
        let runs = core.endings.chunk_by(|a, b| a.rows[0] == b.rows[0]);
        self.runs.clear();
        self.runs.extend(runs.map(|run| (run[0].rows[0], run.len())));
        self.lower_rows.clear();
        for &distances in &lattice.distances {
            let lower_row = |ending: &Ending| {
                (if ending.distances & distances == 0 { ending.rows[1] } else { empty_row }) as u8
            };
            self.lower_rows.extend(core.endings.iter().map(lower_row));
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
        let row_len = PLANES * B::LANES;
        let column_len = self.rows * row_len;
        let cell_len = self.tables * B::LANES;
        let free = &free[..MAX_LINES * column_len];
        let counters = counters.words();
        for completion in completions {
            let [a, b] = completion.columns();
            let distances = usize::from(lattice.distances_of[a][b]);
            let mut lower_row = self.lower_rows[distances * self.tables..][..self.tables].as_ptr();
            let mut counter = counters[completion.cell() * cell_len..][..cell_len].as_mut_ptr();
            // SAFETY: both columns are under `MAX_LINES`, and `prepare` checked every row. Its runs add up to
            // the tables, which each have a lower row and a counter.
            unsafe {
                let left = free.as_ptr().add(a * column_len);
                let right = free.as_ptr().add(b * column_len);
                for &(upper_row, run) in &self.runs {
                    let upper_left = read::<B, PLANES>(backend, left.add(upper_row * row_len));
                    let upper_right = read::<B, PLANES>(backend, right.add(upper_row * row_len));
                    let end = lower_row.add(run);
                    loop {
                        let lower = usize::from(*lower_row) * row_len;
                        let lower_left = read::<B, PLANES>(backend, left.add(lower));
                        let lower_right = read::<B, PLANES>(backend, right.add(lower));
                        let mut ones = backend.zero();
                        for plane in 0..PLANES {
                            let one_way = (upper_left[plane] & lower_right[plane]).partial_counts();
                            let other_way =
                                (upper_right[plane] & lower_left[plane]).partial_counts();
                            ones = ones.wrapping_add(one_way.wrapping_add(other_way));
                        }
                        backend.read(counter).wrapping_add(ones.counts_of_shorts()).write(counter);
                        counter = counter.add(B::LANES);
                        lower_row = lower_row.add(1);
                        if lower_row == end {
                            break;
                        }
                    }
                }
            }
        }
    }
}

/// # Safety
/// So many vectors must be readable.
#[inline(always)]
unsafe fn read<B: Backend, const PLANES: usize>(
    backend: B,
    from: *const u32,
) -> [B::Vector; PLANES] {
    let mut planes = [backend.zero(); PLANES];
    for (number, plane) in planes.iter_mut().enumerate() {
        // SAFETY: the caller vouches for them.
        *plane = unsafe { backend.read(from.add(number * B::LANES)) };
    }
    planes
}
