//! Counts the tasks of a folded plan, each on one thread.

use std::sync::OnceLock;

use super::even_cells::EvenCells;
use super::folded_plan::{FoldedPlan, HALF_SETS, ROW_SETS, Task};
use super::half_turn::{self, odd_cells, plain_cell};
use super::quarter_audit::QuarterAudit;
use super::quarter_turn::{self, Lists};
use super::symmetric::Turn;
use crate::engine::approach::Approach;
use crate::engine::bits::choose;
use crate::engine::colours::{Class, KernelKind, Workshop};
use crate::engine::parity::plan::Colour;
use crate::engine::resources::Resources;
use crate::engine::tables::stars::Lattice;
use crate::engine::watch::Watch;
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::Result;

pub struct FoldedWorker<'a> {
    plan: &'a FoldedPlan,
    is_an_audit: bool,
    pub(super) workshop: Workshop,
    classes: OnceLock<[[Class; 2]; 2]>,
    odd_pairs: OnceLock<(Lists, QuarterAudit<'a>)>,
}

impl<'a> FoldedWorker<'a> {
    pub fn new(plan: &'a FoldedPlan, approach: Approach, resources: Resources) -> Result<Self> {
        let is_an_audit = approach == Approach::OtherKernel;
        let workshop = Workshop::new(kernel_for(plan, approach), task_bytes(plan), resources)?;
        Ok(Self {
            plan,
            is_an_audit,
            workshop,
            classes: OnceLock::new(),
            odd_pairs: OnceLock::new(),
        })
    }

    fn classes(&self) -> &[[Class; 2]; 2] {
        self.classes.get_or_init(|| half_turn::classes(self.plan))
    }
}

pub(super) fn kernel_for(plan: &FoldedPlan, approach: Approach) -> KernelKind {
    match approach {
        Approach::OtherKernel if plan.n.is_multiple_of(2) => KernelKind::Sweep,
        Approach::OtherKernel => KernelKind::Join,
        _ => KernelKind::Stars,
    }
}

/// About the most that a task holds, besides its kernel.
fn task_bytes(plan: &FoldedPlan) -> u64 {
    let middle = |width: u32| choose(width, width / 2) as usize;
    let lines = plan.lines();
    let bytes = match plan.turn {
        Turn::Half if plan.n.is_multiple_of(2) => {
            4 * ROW_SETS * middle(lines) + Lattice::bytes(middle(lines), lines / 2, 1)
        }
        Turn::Half => {
            let cells = middle(lines / 2);
            4 * cells.min(HALF_SETS).pow(2) * cells + (16 << lines.min(22))
        }
        Turn::Quarter => 1 << (lines * 9 / 10),
    };
    bytes as u64
}

impl Worker for FoldedWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let plan = self.plan;
        let count = self.workshop.work(watch, |tools| match plan.task(task) {
            Task::HalfOfEven { rows } => {
                EvenCells::new(plan, &self.classes()[0][0], rows).count(tools, watch)
            }
            Task::HalfOfOdd { even_rows, odd_rows, even_columns } => {
                let plain =
                    &mut |colour, rows, columns| plain_cell(plan.n, colour, [rows, columns], watch);
                let cells = odd_cells(plan, [&even_rows, &odd_rows], even_columns);
                cells.count(self.classes(), tools, plain, watch)
            }
            Task::Quarter { mixed } => {
                let prepare = || (Lists::of_odd_lines(plan), QuarterAudit::new(plan));
                match self.odd_pairs.get_or_init(prepare) {
                    (_, audit) if self.is_an_audit => audit.count(mixed, watch.cancel()),
                    (odd_pairs, audit) => {
                        quarter_turn::count(plan, mixed, odd_pairs, audit, watch.cancel())
                    }
                }
            }
        });
        count.map(Counted::from)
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
        let seconds = match self.plan.task(task) {
            Task::HalfOfEven { rows } => {
                let cells = EvenCells::new(self.plan, &self.classes()[0][0], rows);
                let sample = |colour| self.workshop.sample_seconds(&cells.tables(colour), watch);
                Colour::BOTH.into_iter().map(sample).sum::<Result<f64>>()?
            }
            Task::HalfOfOdd { even_rows, odd_rows, even_columns } => {
                let cells = odd_cells(self.plan, [&even_rows, &odd_rows], even_columns);
                cells.sample_seconds(self.classes(), &self.workshop, watch)?
            }
            Task::Quarter { .. } => {
                let count = self.count(task, watch)?.count as f64;
                return Ok(Sample { seconds: watch.cpu().as_secs_f64(), count });
            }
        };
        Ok(Sample { seconds, count: 0.0 })
    }
}
