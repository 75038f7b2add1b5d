//! The cells of one task, and the sum of their products.

use super::class::{Class, Tables};
use super::workshop::{Tools, Workshop};
use crate::engine::bits::interleave;
use crate::engine::parity::plan::Colour;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};

/// The dark cells that are looked at to find one that is not zero.
const NONZERO_TRIES: usize = 64;

/// A half of the dark rows or columns, and its part in a cell's weight.
#[derive(Clone, Copy)]
pub struct WeightedHalf {
    pub lines: u32,
    pub weight: u32,
}

/// Each of the even halves of the dark rows with each of the odd ones, on the even columns with each odd half.
/// A cell's weight is the lesser of its rows' two weights, times that of its odd columns.
pub struct TaskCells {
    pub even_rows: Vec<WeightedHalf>,
    pub odd_rows: Vec<WeightedHalf>,
    pub even_columns: u32,
    pub odd_columns: Vec<WeightedHalf>,
    /// The lines that the colours share out: the even rows, the odd rows, the even columns and the odd columns.
    pub open: [u32; 4],
}

/// Counts one cell by plain backtracking, given its colour, its rows and its columns.
pub type PlainCell<'a> = &'a mut dyn FnMut(Colour, u32, u32) -> Result<u128>;

impl TaskCells {
    /// Gives `then` the tables of one colour. The `classes` go by the parity of the rows, and then of the columns.
    fn with_tables<R>(
        &self,
        classes: &[[Class; 2]; 2],
        colour: Colour,
        then: impl FnOnce(&Tables) -> R,
    ) -> R {
        let flip = if colour == Colour::Dark { [0; 4] } else { self.open };
        let sets = |halves: &[WeightedHalf], flip: u32| {
            Vec::from_iter(halves.iter().map(|half| half.lines ^ flip))
        };
        let rows = [sets(&self.even_rows, flip[0]), sets(&self.odd_rows, flip[1])];
        let listed = colour as usize;
        then(&Tables {
            listed: &classes[listed][0],
            listed_rows: &rows[listed],
            listed_columns: self.even_columns ^ flip[2],
            searched: &classes[1 - listed][1],
            rows: &rows[1 - listed],
            columns: &sets(&self.odd_columns, flip[3]),
        })
    }

    /// The task's count. It checks both factors of one product by `plain`.
    pub fn count(
        &self,
        classes: &[[Class; 2]; 2],
        Tools { kernel, held }: &mut Tools,
        plain: PlainCell,
        watch: &Watch,
    ) -> Result<u128> {
        let lengths @ [evens, odds, cells] =
            [&self.even_rows, &self.odd_rows, &self.odd_columns].map(Vec::len);
        // A run of dark cells lies side by side.
        let along_lists = kernel.runs_along_lists();
        let strides = if along_lists { [1, evens, odds * evens] } else { [odds * cells, cells, 1] };
        let index = |[even, odd, cell]: [usize; 3]| {
            even * strides[0] + odd * strides[1] + cell * strides[2]
        };
        let mut progress =
            Tally { watch, cells: (2 * evens * odds * cells) as f64, unreported: 0.0 };

        held.clear();
        held.reserve_exact(evens * odds * cells);
        held.resize(evens * odds * cells, 0);
        let mut excess = 0;
        let mut hold = |place @ [even, odd, cell]: [usize; 3], run: &[u32], share| {
            let (room, of_odd) = (&mut held[index(place)..], self.odd_rows[odd].weight);
            let (evens, columns) = (&self.even_rows[even..], &self.odd_columns[cell..]);
            excess |= match along_lists {
                true => add(room, run, evens, |weight| weight.min(of_odd) * columns[0].weight),
                false => add(room, run, columns, |weight| evens[0].weight.min(of_odd) * weight),
            };
            progress.advance(run.len() as f64 * share);
        };
        let dark_images = self.with_tables(classes, Colour::Dark, |tables| {
            kernel.fill(tables, watch.cancel(), &mut hold).map(|()| tables.mirror_images())
        })?;
        if excess != 0 {
            return Err(Error::cell_too_large());
        }

        let places = std::iter::repeat_with(|| lengths.map(|length| fastrand::usize(..length)));
        let spot = places.take(NONZERO_TRIES).max_by_key(|&place| held[index(place)] != 0);
        let spot = spot.expect("there are some tries");
        let dark = u128::from(held[index(spot)]) * u128::from(dark_images);
        let expected = self.weight(spot) * self.plain_cell(Colour::Dark, spot, plain)?;
        check_cell(dark, expected)?;

        let (mut sum, mut light) = (0, 0);
        let (axis, step) = if along_lists { (1, strides[1]) } else { (2, 1) };
        let mut multiply = |[odd, even, cell]: [usize; 3], run: &[u32], share| {
            let mut place = [even, odd, cell];
            let pairs = held[index(place)..].iter().step_by(step).zip(run);
            let product = |(&dark, &light)| u128::from(u64::from(dark) * u64::from(light));
            sum += pairs.map(product).sum::<u128>();
            let first = std::mem::replace(&mut place[axis], spot[axis]);
            if place == spot {
                light += run.get(spot[axis].wrapping_sub(first)).map_or(0, |&it| u128::from(it));
            }
            progress.advance(run.len() as f64 * share);
        };
        let light_images = self.with_tables(classes, Colour::Light, |tables| {
            kernel.fill(tables, watch.cancel(), &mut multiply).map(|()| tables.mirror_images())
        })?;
        check_cell(light * u128::from(light_images), self.plain_cell(Colour::Light, spot, plain)?)?;
        Ok(sum * u128::from(dark_images * light_images))
    }

    /// Projects the task's CPU time.
    pub fn sample_seconds(
        &self,
        classes: &[[Class; 2]; 2],
        workshop: &Workshop,
        watch: &Watch,
    ) -> Result<f64> {
        let sample = |tables: &Tables| workshop.sample_seconds(tables, watch);
        Colour::BOTH.into_iter().map(|colour| self.with_tables(classes, colour, sample)).sum()
    }

    /// The task's count, with every cell by `plain`.
    pub fn count_plainly(&self, plain: PlainCell, watch: &Watch) -> Result<u128> {
        let (mut sum, odds) = (0, self.odd_rows.len());
        let row_sets = self.even_rows.len() * odds;
        for rows in 0..row_sets {
            for place in (0..self.odd_columns.len()).map(|cell| [rows / odds, rows % odds, cell]) {
                let dark = self.plain_cell(Colour::Dark, place, plain)?;
                if dark > 0 {
                    sum +=
                        self.weight(place) * dark * self.plain_cell(Colour::Light, place, plain)?;
                }
            }
            watch.advance(1.0 / row_sets as f64);
        }
        Ok(sum)
    }

    fn weight(&self, [even, odd, cell]: [usize; 3]) -> u128 {
        let of_rows = self.even_rows[even].weight.min(self.odd_rows[odd].weight);
        u128::from(of_rows * self.odd_columns[cell].weight)
    }

    fn plain_cell(&self, colour: Colour, place: [usize; 3], plain: PlainCell) -> Result<u128> {
        let [even, odd, cell] = place;
        let flip = if colour == Colour::Dark { [0; 4] } else { self.open };
        let rows =
            interleave(self.even_rows[even].lines ^ flip[0], self.odd_rows[odd].lines ^ flip[1]);
        let columns =
            interleave(self.even_columns ^ flip[2], self.odd_columns[cell].lines ^ flip[3]);
        plain(colour, rows, columns)
    }
}

/// A spot check.
pub fn check_cell(found: u128, expected: u128) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(Error::Check(format!(
        "a task failed a spot check: a cell came out as {found}, where plain backtracking has {expected}"
    )))
}

/// Adds a run of cells, each times the `weight` for that of its half, which is 4 at most. It returns zero unless a sum
/// could have wrapped.
fn add(room: &mut [u32], run: &[u32], halves: &[WeightedHalf], weight: impl Fn(u32) -> u32) -> u32 {
    let mut excess = 0;
    for ((held, &cell), half) in room.iter_mut().zip(run).zip(halves) {
        excess |= cell >> 29 | *held >> 31;
        *held = held.wrapping_add(cell.wrapping_mul(weight(half.weight)));
    }
    excess
}

/// Tells a watch of each hundredth of a task's cells.
struct Tally<'a> {
    watch: &'a Watch<'a>,
    cells: f64,
    unreported: f64,
}

impl Tally<'_> {
    fn advance(&mut self, cells: f64) {
        self.unreported += cells;
        if 100.0 * self.unreported >= self.cells {
            self.watch.advance(std::mem::take(&mut self.unreported) / self.cells);
        }
    }
}
