//! One colour of a tile: its shapes, and the jobs that fill its tables.

use super::super::fill::{
    Filler, Fillers, Group, Grouping, Job, Method, Order, Shape, Shapes, placements,
};
use super::super::plan::sets::half_widths;
use super::super::plan::{ByParity, Colour, Unit};
use super::tile::Tile;
use super::tuning::{Purpose, Tuning};
use crate::engine::batch::Batch;
use crate::engine::bits::{even_half, full};
use crate::engine::watch::Watch;
use crate::error::Result;

/// The numbers of a list's listed sets.
#[derive(Clone, Copy)]
pub struct Listed {
    pub rows: usize,
    pub columns: usize,
}

/// A batch, and the listed sets of each of its job's lists.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub listed: &'a [Listed],
    pub batch: &'a Batch,
}

pub struct Side {
    pub colour: Colour,
    order: Order,
    /// It has a place for each unit.
    pub rows: Shapes,
    /// It has a place for each even half with each odd one.
    pub columns: Shapes,
    /// The largest first.
    pub jobs: Vec<Job>,
    #[cfg(test)]
    fault: Option<super::tuning::Fault>,
}

impl Side {
    pub fn new(
        tile: &Tile,
        colour: Colour,
        method: Method,
        tuning: &Tuning,
        fillers: &Fillers,
    ) -> Self {
        let n = tile.layer.n;
        let widths = half_widths(n);
        let queens = tile.layer.queens()[colour];
        let order = Order { method, is_forced: tuning.method.is_some(), queens, widths };
        let slots = fillers.slots(order);
        // The slots come from the rows if those are many, and otherwise from the columns.
        let filling_slots = fillers.grouping(order);
        let (of_rows, of_columns) = match tile.units.len() > tile.columns.even.len().pow(2) {
            true => (filling_slots, Grouping::Exact),
            false => (Grouping::Exact, filling_slots),
        };
        let backwards = tuning.purpose == Purpose::Audit;

        let row_shape = |unit: &Unit| {
            let ByParity { even: listed, odd: searched } = unit.classes(n, colour);
            let shifted = (colour == Colour::Dark) == unit.mirrored;
            Shape::new(
                even_half(listed >> u32::from(shifted)),
                even_half(searched >> u32::from(!shifted)),
                shifted,
            )
        };
        let rows = Shapes::new(tile.units.iter().map(row_shape), of_rows, backwards);

        let flip = ByParity::from_fn(
            |parity| if colour == Colour::Dark { 0 } else { full(widths[parity]) },
        );
        let column_shapes = |&even: &u32| {
            tile.columns
                .odd
                .iter()
                .map(move |odd| Shape::new(even ^ flip.even, odd ^ flip.odd, false))
        };
        let columns =
            Shapes::new(tile.columns.even.iter().flat_map(column_shapes), of_columns, backwards);

        Self {
            colour,
            order,
            jobs: jobs(&rows.groups, &columns.groups, slots, tuning.job_cells_by(method)),
            rows,
            columns,
            #[cfg(test)]
            fault: tuning.fault,
        }
    }

    pub fn cells(&self) -> usize {
        self.rows.lengths().sum::<usize>() * self.columns.lengths().sum::<usize>()
    }

    pub fn prepare<'a>(&self, fillers: &'a Fillers, watch: &Watch) -> Result<Box<dyn Filler + 'a>> {
        fillers.prepare(self.order, &self.rows, &self.columns, watch)
    }

    /// Gives `take` all the cells of one job.
    pub fn fill(
        &self,
        filler: &dyn Filler,
        job: &Job,
        watch: &Watch,
        take: &mut dyn FnMut(Cells),
    ) -> Result<()> {
        let rows = &self.rows.groups[job.row_group];
        let columns = &self.columns.groups[job.column_group];
        let list =
            |&[row, column]: &[usize; 2]| placements(rows.listed[row], columns.listed[column]);
        let lists: Vec<_> = job.slots.iter().map(list).collect();
        let numbers = |&[row, column]: &[usize; 2]| Listed {
            rows: rows.first + row,
            columns: columns.first + column,
        };
        let listed: Vec<Listed> = job.slots.iter().map(numbers).collect();
        filler.fill(job, &lists, watch, &mut |batch| {
            #[cfg(test)]
            if let Some(fault) = self.fault {
                let mut spoilt = batch.clone();
                spoilt.change(|at, place, cell| {
                    let listed = rows.listed[listed[at.list].rows - rows.first];
                    fault(Shape { listed, searched: rows.searched[at.table] }, place, cell)
                });
                return take(Cells { listed: &listed, batch: &spoilt });
            }
            take(Cells { listed: &listed, batch });
        })
    }
}

/// Each listed set of rows with each of columns, in jobs of up to so many `slots`. One with more than `most_cells`
/// is cut into pieces.
fn jobs(rows: &[Group], columns: &[Group], slots: usize, most_cells: usize) -> Vec<Job> {
    let mut jobs = Vec::new();
    for (row_group, rows) in rows.iter().enumerate() {
        for (column_group, columns) in columns.iter().enumerate() {
            let with_each_row =
                |column: usize| (0..rows.listed.len()).map(move |row| [row, column]);
            let lists: Vec<[usize; 2]> =
                (0..columns.listed.len()).flat_map(with_each_row).collect();
            for slots in lists.chunks(slots) {
                let cells = slots.len() * rows.searched.len() * columns.searched.len();
                let pieces = cells.div_ceil(most_cells);
                let job = |piece: usize| Job {
                    row_group,
                    column_group,
                    slots: slots.into(),
                    piece,
                    pieces,
                    cells: cells as f64 / pieces as f64,
                };
                jobs.extend((0..pieces).map(job));
            }
        }
    }
    jobs.sort_by(|a, b| b.cells.total_cmp(&a.cells));
    jobs
}
