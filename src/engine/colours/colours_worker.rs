//! Counts the tasks of a board's colour split, each on one thread.

use super::class::Class;
use super::colours_plan::ColoursPlan;
use super::kernels::KernelKind;
use super::workshop::Workshop;
use crate::board::piece::Piece;
use crate::board::position::Position;
use crate::engine::approach::Approach;
use crate::engine::parity::plan::Colour;
use crate::engine::parity::plan::sets::EVEN_LINES;
use crate::engine::resources::Resources;
use crate::engine::rows::Tight;
use crate::engine::tables::placements_on;
use crate::engine::tables::stars::{Geometry, Lattice, MAX_LINES};
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::Result;

/// A blocked square lies on this rising diagonal, which is never free.
const BLOCKED: u32 = 31;

/// The squares of a board that have these parities of the row and the column.
struct ClassOfBoard {
    position: Position,
    parities: [u32; 2],
}

impl Geometry for ClassOfBoard {
    fn diagonals(&self, row: u32, column: u32) -> [u32; 2] {
        let Position { rules, free, .. } = &self.position;
        let (row, column) = (2 * row + self.parities[0], 2 * column + self.parities[1]);
        match (free[row as usize] >> column & 1, rules.piece.has_falling_diagonal()) {
            (0, _) => [BLOCKED, 0],
            (_, true) => [(row + column) / 2, (rules.n - 1 + column - row) / 2],
            // No other piece wants the same row.
            (_, false) => [(row + column) / 2, row],
        }
    }

    fn row_distances(&self, first: u32, second: u32) -> u64 {
        1 << first.abs_diff(second)
    }

    fn column_distances(&self, first: u32, second: u32) -> u64 {
        self.row_distances(first, second)
    }

    /// The further a row is from the middle, the fewer diagonals cross it.
    fn free_shares(&self) -> [f64; MAX_LINES] {
        let n = self.position.rules.n;
        let from_the_middle = |row: u32| (4 * row + 2 * self.parities[0] + 1).abs_diff(n);
        std::array::from_fn(|row| {
            0.2 + 0.2 * (f64::from(from_the_middle(row as u32)) / f64::from(n + 1)).powi(2)
        })
    }

    fn growth_of_a_list(&self, [listed, searched]: [u32; 2]) -> f64 {
        let (core, width) = (searched.saturating_sub(2), self.position.rules.n.div_ceil(2).max(2));
        placements_on(core, width) * (1.0 - 1.95 / f64::from(width)).powi((listed * core) as i32)
    }
}

pub struct ColoursWorker<'a> {
    plan: &'a ColoursPlan,
    pub(super) classes: [[Class; 2]; 2],
    pub(super) workshop: Workshop,
}

impl<'a> ColoursWorker<'a> {
    pub fn new(plan: &'a ColoursPlan, approach: Approach, resources: Resources) -> Result<Self> {
        let position = plan.open.position;
        let class =
            |parities| Class::new(ClassOfBoard { position, parities }, [!(1 << BLOCKED), !0]);
        let [held, columns] = plan.largest_task();
        let task_bytes = 4 * held + Lattice::bytes(columns, position.rules.n / 4, 1);
        let kind = kernel_for(position.rules.piece, approach);
        Ok(Self {
            plan,
            classes: [0, 1].map(|rows| [0, 1].map(|columns| class([rows, columns]))),
            workshop: Workshop::new(kind, task_bytes as u64, resources)?,
        })
    }
}

pub(super) fn kernel_for(piece: Piece, approach: Approach) -> KernelKind {
    match (piece, approach) {
        (Piece::Semiqueen, Approach::OtherKernel) => KernelKind::DirectLookup,
        (Piece::Semiqueen, _) => KernelKind::Lookup,
        (_, Approach::OtherKernel) => KernelKind::Join,
        _ => KernelKind::Stars,
    }
}

/// Counts cells on the real board, by the search for tight boards.
fn plain_cells(position: &Position, watch: &Watch) -> impl FnMut(Colour, u32, u32) -> Result<u128> {
    let mut tight = Tight::new(position.rules);
    move |colour, rows, columns| {
        let mut cell = *position;
        for (row, free) in (0..).zip(&mut cell.free[..position.rules.n as usize]) {
            let of_colour = EVEN_LINES << ((row + colour as u32) % 2);
            *free &= u64::from(if rows >> row & 1 == 1 { columns & of_colour } else { 0 });
        }
        tight.count_on(&cell, [rows.into(), columns.into()], watch.cancel())
    }
}

impl Worker for ColoursWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        self.workshop.work(watch, |tools| {
            let plain = &mut plain_cells(&self.plan.open.position, watch);
            self.plan.task(task).count(&self.classes, tools, plain, watch).map(Counted::from)
        })
    }

    fn makes_spot_checks(&self) -> bool {
        true
    }

    fn tasks_at_once(&self) -> usize {
        self.workshop.tasks_at_once
    }

    fn likely_bytes(&self) -> u64 {
        self.workshop.likely_bytes
    }

    fn sample(&self, task: u64, _: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let seconds = self.plan.task(task).sample_seconds(&self.classes, &self.workshop, watch)?;
        Ok(Sample { seconds, count: 0.0 })
    }
}

/// Counts every cell by plain backtracking.
pub struct PlainColours<'a>(pub &'a ColoursPlan);

impl Worker for PlainColours<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let plain = &mut plain_cells(&self.0.open.position, watch);
        watch
            .work(Stage::Search, || self.0.task(task).count_plainly(plain, watch))
            .map(Counted::from)
    }
}
