//! The endings of a small set, with a table in each lane. They need a [wide](Wide) back end.
//!
//! A few dozen states would leave a plane of 256 bits mostly empty. So here a plane is one word, with a bit for
//! each of 32 states, and half a vector has such a word for each of eight tables. The other half has them for 32 more
//! states, which are those of the second slot if there is one. Those 64 states are a *step*.
//!
//! ```text
//!                       first half                   second half
//!   table               0     1     ...  7           0     1     ...  7
//!   column c, upper     (2,c) (2,c)      (5,c)       (2,c) (2,c)      (5,c)      the square of each lane
//!   column d, lower     (3,d) (6,d)      (7,d)       (3,d) (6,d)      (7,d)
//! ```
//!
//! The counts then come out in the order of [merged](super::layout) counters, so each set may take either way. On a Zen 5,
//! this way is no faster for larger sets, even with Winograd's trick for inner products, nor for more than two slots.

#![allow(unsafe_code, reason = "the endings are up to half of a large board's time")]

use super::aligned::Aligned;
use super::cores::Core;
use super::counters::Counters;
use super::gathered::Gathered;
use super::geometry::MAX_LINES;
use super::lattice::Lattice;
use super::layout::{Layout, MOST_MERGED};
use crate::engine::bits::members;
use crate::simd::{Backend, MAX_LANES, Vector, Wide, prefetch_line};

/// Those of one vector.
const TABLES: usize = MOST_MERGED;

const STATES_IN_A_HALF: usize = 32;

/// With more, planes are as fast.
const MOST_STEPS: usize = 6;

/// The most steps of all the vectors of tables together, so that their squares stay in the first cache.
const CACHED_STEPS: usize = 24;

/// The words of two vectors.
const TWO_VECTORS: usize = 2 * MAX_LANES;

#[derive(Default)]
pub struct LaneEndings {
    /// So many vectors hold all the tables.
    vectors: usize,
    /// It is 0 if the core does not suit these endings.
    most_steps: usize,
    /// For each column and each direction, a vector with the diagonal of each ending row.
    diagonals: Aligned,
    /// For each vector of tables, one with the places of their upper rows and one with those of their lower.
    rows: Aligned,
    /// For each of the lattice's distances and each vector of tables, a short for each lane. It is zero where the queens
    /// attack each other, and where there is no table.
    peaceful: Aligned,
    /// For each column, each vector of tables and each step, the planes of the upper squares and then of the lower.
    squares: Aligned,
}

impl LaneEndings {
    /// It will take no set that has more than so many `planes`.
    pub fn prepare(&mut self, core: &Core, lattice: &Lattice, layout: Layout, planes: usize) {
        self.vectors = core.endings.len().div_ceil(TABLES);
        self.most_steps = 0;
        if layout.merged != TABLES || core.ending_rows > MAX_LANES {
            return;
        }
        let steps = planes * layout.shorts * layout.states_in_a_short / (2 * STATES_IN_A_HALF);
        self.most_steps = steps.min(MOST_STEPS).min(CACHED_STEPS / self.vectors);
        self.squares.grow_to(MAX_LINES * self.column_len(self.most_steps));

        self.diagonals.grow_to(MAX_LINES * TWO_VECTORS);
        let columns = core.ending_squares.chunks(core.ending_rows);
        for (squares, lanes) in columns.zip(self.diagonals.chunks_exact_mut(TWO_VECTORS)) {
            for (row, &[falling, rising]) in squares.iter().enumerate() {
                (lanes[row], lanes[MAX_LANES + row]) = (falling.into(), rising.into());
            }
        }

        self.rows.grow_to(self.vectors * TWO_VECTORS);
        for (table, ending) in core.endings.iter().enumerate() {
            let vectors = self.rows[table / TABLES * TWO_VECTORS..].chunks_exact_mut(MAX_LANES);
            for (lanes, row) in vectors.zip(ending.rows) {
                lanes[table % TABLES] = row as u32;
                lanes[TABLES + table % TABLES] = (MAX_LANES + row) as u32;
            }
        }

        let len = lattice.distances.len() * self.vectors * TABLES;
        self.peaceful.grow_to(len);
        let vectors: &mut [[[u16; TABLES]; 2]] =
            bytemuck::cast_slice_mut(&mut self.peaceful[..len]);
        for (vectors, distances) in vectors.chunks_mut(self.vectors).zip(&lattice.distances) {
            for (halves, endings) in vectors.iter_mut().zip(core.endings.chunks(TABLES)) {
                let mut half = [0; TABLES];
                for (short, ending) in half.iter_mut().zip(endings) {
                    *short = if ending.distances & distances == 0 { u16::MAX } else { 0 };
                }
                *halves = [half; 2];
            }
        }
    }

    /// The words of one column's squares.
    #[inline(always)]
    fn column_len(&self, steps: usize) -> usize {
        self.vectors * steps * TWO_VECTORS
    }

    #[inline(always)]
    fn steps(gathered: &Gathered) -> usize {
        (gathered.longest() * gathered.slots()).div_ceil(2 * STATES_IN_A_HALF)
    }

    #[inline(always)]
    pub fn suit(&self, gathered: &Gathered) -> bool {
        (1..=self.most_steps).contains(&Self::steps(gathered))
    }

    /// Adds the placements that the `gathered` states of the last set at a `place` have on two more columns. These
    /// endings must [suit](Self::suit) them.
    #[inline(always)]
    pub fn add<B: Backend>(
        &mut self,
        (backend, wide): (B, B::Double),
        gathered: &mut Gathered,
        lattice: &Lattice,
        place: usize,
        counters: &mut Counters,
    ) {
        let (open, steps) = (lattice.last_open_columns(place), Self::steps(gathered));
        for step in 0..steps {
            self.make_squares(wide, Self::transpose(wide, gathered, step), open, step, steps);
        }
        macro_rules! count {
            ($($steps:literal)+) => {
                match steps {
                    $($steps => self.count::<B, $steps>((backend, wide), lattice, place, counters),)+
                    _ => unreachable!("there are at most `MOST_STEPS`"),
                }
            };
        }
        count!(1 2 3 4 5 6);
    }

    /// For each half of a `step` and each direction, two vectors with a plane for each diagonal. A state that is not
    /// there must have no free square, so it clears the first words that it reads.
    #[inline(always)]
    fn transpose<W: Wide>(
        wide: W,
        gathered: &mut Gathered,
        step: usize,
    ) -> [[[W::Vector; 2]; 2]; 2] {
        let starts = match gathered.slots() {
            1 => [2 * step, 2 * step + 1].map(|half| half * STATES_IN_A_HALF),
            _ => [0, 1].map(|slot| gathered.start(slot) + step * STATES_IN_A_HALF),
        };
        let [first, second] = gathered.words_mut();
        let mut halves = [[[wide.zero(); 2]; 2]; 2];
        for (half, start) in halves.iter_mut().zip(starts) {
            let first = first[start..].first_chunk_mut().expect("a slot has slack");
            let second = second[start..].first_chunk().expect("a slot has slack");
            *half = [wide.transpose_words(first), wide.transpose_words(second)];
            first.fill(0);
        }
        halves
    }

    /// Writes the squares of the `open` columns for one of so many `steps`.
    #[inline(always)]
    fn make_squares<W: Wide>(
        &mut self,
        wide: W,
        [first_half, second_half]: [[[W::Vector; 2]; 2]; 2],
        open: u32,
        step: usize,
        steps: usize,
    ) {
        assert!(W::LANES == MAX_LANES && step < steps);
        let (vectors, column_len) = (self.vectors, self.column_len(steps));
        let squares = self.squares[..MAX_LINES * column_len].as_mut_ptr();
        let diagonals = self.diagonals[..MAX_LINES * TWO_VECTORS].as_ptr();
        let rows = self.rows[..vectors * TWO_VECTORS].as_ptr();
        for column in members(open).map(|column| column as usize) {
            // SAFETY: the column is under `MAX_LINES`, and the step and each vector are among those of its squares.
            unsafe {
                let falling = wide.read(diagonals.add(column * TWO_VECTORS));
                let rising = wide.read(diagonals.add(column * TWO_VECTORS + MAX_LANES));
                let by_rows = [
                    wide.pick(first_half[0], falling) & wide.pick(first_half[1], rising),
                    wide.pick(second_half[0], falling) & wide.pick(second_half[1], rising),
                ];
                for vector in 0..vectors {
                    let rows = rows.add(vector * TWO_VECTORS);
                    let to =
                        squares.add(column * column_len + (vector * steps + step) * TWO_VECTORS);
                    wide.pick(by_rows, wide.read(rows)).write(to);
                    wide.pick(by_rows, wide.read(rows.add(MAX_LANES))).write(to.add(MAX_LANES));
                }
            }
        }
    }

    #[inline(always)]
    fn count<B: Backend, const STEPS: usize>(
        &self,
        (backend, wide): (B, B::Double),
        lattice: &Lattice,
        place: usize,
        counters: &mut Counters,
    ) {
        assert!(B::LANES == TABLES && B::Double::LANES == MAX_LANES && self.vectors > 0);
        let (column_len, cell_len) = (self.column_len(STEPS), self.vectors * B::LANES);
        let squares = self.squares[..MAX_LINES * column_len].as_ptr();
        let peaceful = self.peaceful[..lattice.distances.len() * cell_len].as_ptr();
        let counters = counters.words()[..lattice.cells() * cell_len].as_mut_ptr();
        let distances = lattice.distances_of.as_flattened();
        for (completion, later) in lattice.completions_and_later(place) {
            let [a, b] = completion.columns();
            let distance = usize::from(distances[completion.both_columns()]);
            // SAFETY: the cell and the distance are the lattice's, and both columns are under `MAX_LINES`.
            unsafe {
                let mut left = squares.add(a * column_len);
                let mut right = squares.add(b * column_len);
                let peaceful = peaceful.add(distance * cell_len);
                let cell = counters.add(completion.cell() * cell_len);
                let later = counters.wrapping_add(later.cell() * cell_len);
                let mut at = 0;
                while at < cell_len {
                    let mut ones = wide.zero();
                    for _ in 0..STEPS {
                        let one_way =
                            wide.count_ones(wide.read(left) & wide.read(right.add(MAX_LANES)));
                        let other_way =
                            wide.count_ones(wide.read(left.add(MAX_LANES)) & wide.read(right));
                        ones = ones.wrapping_add(one_way.wrapping_add(other_way));
                        (left, right) = (left.add(TWO_VECTORS), right.add(TWO_VECTORS));
                    }
                    let counts =
                        backend.load(&wide.low_shorts(ones)) & backend.read(peaceful.add(at));
                    backend.read(cell.add(at)).wrapping_add(counts).write(cell.add(at));
                    prefetch_line(later.wrapping_add(at));
                    at += B::LANES;
                }
            }
        }
    }
}
