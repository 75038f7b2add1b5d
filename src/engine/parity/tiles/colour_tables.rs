//! One colour of a tile: its shapes, and the jobs that fill its tables.

use super::tile::Tile;
use super::tuning::Tuning;
use crate::engine::approach::Approach;
use crate::engine::bits::full;
use crate::engine::parity::plan::sets::half_widths;
use crate::engine::parity::plan::{ByParity, Colour, Unit};
use crate::engine::tables::batch::Batch;
use crate::engine::tables::{
    Classes, Filler, Fillers, Grouping, Job, Method, Request, Shape, ShapeGroup, Shapes, placements,
};
use crate::engine::watch::Watch;
use crate::error::{Error, Result};

/// A larger cell is an error. No board comes near it, and the held tables keep 24 bits.
const LARGEST_CELL: u32 = (1 << 23) - 1;

/// The numbers of a list's set of rows and its set of columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ListedSets {
    pub rows: usize,
    pub columns: usize,
}

/// A batch of finished tables, and the sets of each of its job's lists.
#[derive(Clone, Copy)]
pub struct Filled<'a> {
    pub listed: &'a [ListedSets],
    pub batch: &'a Batch,
}

pub struct ColourTables {
    pub colour: Colour,
    request: Request,
    /// It has a place for each unit.
    pub rows: Shapes,
    /// It has a place for each even half with each odd one.
    pub columns: Shapes,
    /// The largest first.
    pub jobs: Vec<Job>,
    #[cfg(test)]
    fault: Option<super::tuning::Fault>,
}

impl ColourTables {
    pub fn new(
        tile: &Tile,
        colour: Colour,
        method: Method,
        tuning: &Tuning,
        fillers: &Fillers,
    ) -> Self {
        let widths = half_widths(tile.layer.n);
        let classes = |ByParity { even, odd }| Classes { listed: even, searched: odd };
        let request = Request {
            method,
            is_forced: matches!(tuning.approach, Approach::Forced(_)),
            queens: classes(tile.layer.queens()[colour]),
            widths: classes(widths),
        };
        let (slots, filling_slots) = fillers.slots(request);
        // The slots come from the rows if those are many, and otherwise from the columns. Taking them from
        // both at once costs a small board a tenth more.
        let (of_rows, of_columns) = match tile.units.len() > tile.columns.even.len().pow(2) {
            true => (filling_slots, Grouping::Exact),
            false => (Grouping::Exact, filling_slots),
        };
        let backwards = matches!(tuning.approach, Approach::Mirrored(_));

        let row_shapes = tile.units.iter().map(|&unit| row_shape(tile.layer.n, unit, colour));
        let rows = Shapes::new(row_shapes, of_rows, backwards);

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
            request,
            jobs: jobs(&rows.groups, &columns.groups, slots, tuning.job_cells_by(request.method)),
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
        fillers.prepare(self.request, [&self.rows, &self.columns], watch)
    }

    /// Gives `take` all the tables of one job. It fails if a cell is too large.
    pub fn fill(
        &self,
        filler: &dyn Filler,
        job: &Job,
        watch: &Watch,
        take: &mut dyn FnMut(Filled),
    ) -> Result<()> {
        let rows = &self.rows.groups[job.row_group];
        let columns = &self.columns.groups[job.column_group];
        let list =
            |&[row, column]: &[usize; 2]| placements(rows.listed[row], columns.listed[column]);
        let lists: Vec<_> = job.slots.iter().map(list).collect();
        let numbers = |&[row, column]: &[usize; 2]| ListedSets {
            rows: rows.first + row,
            columns: columns.first + column,
        };
        let listed: Vec<ListedSets> = job.slots.iter().map(numbers).collect();
        let mut bound = 0;
        let mut take = |filled: Filled| {
            bound = bound.max(filled.batch.bound());
            take(filled);
        };
        filler.fill(job, &lists, watch, &mut |batch| {
            #[cfg(test)]
            if let Some(fault) = self.fault {
                let mut spoilt = batch.clone();
                spoilt.change(|at, place, cell| {
                    let listed = rows.listed[listed[at.list].rows - rows.first];
                    fault(Shape { listed, searched: rows.searched[at.table] }, place, cell)
                });
                return take(Filled { listed: &listed, batch: &spoilt });
            }
            take(Filled { listed: &listed, batch });
        })?;
        match bound {
            ..=LARGEST_CELL => Ok(()),
            _ => Err(Error::Check(format!("a table's cell passed {LARGEST_CELL}"))),
        }
    }
}

/// The rows that a unit gives one colour of a board of size `n`.
pub(super) fn row_shape(n: u32, unit: Unit, colour: Colour) -> Shape {
    let (ByParity { even, odd }, widths) = (unit.halves(), half_widths(n));
    match colour {
        Colour::Dark => Shape::new(even, odd, false),
        Colour::Light => Shape::new(odd ^ full(widths.odd), even ^ full(widths.even), true),
    }
}

/// Each listed set of rows with each of columns, in jobs of up to so many `slots`. One with more than `most_cells`
/// is cut into pieces.
fn jobs(rows: &[ShapeGroup], columns: &[ShapeGroup], slots: usize, most_cells: usize) -> Vec<Job> {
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
