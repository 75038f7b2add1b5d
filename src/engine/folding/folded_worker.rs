//! Counts the tasks of a folded plan, each on one thread.

use std::sync::OnceLock;

use super::folded_plan::{FoldedPlan, HALF_SETS, ROW_SETS, Task};
use super::half_turn::{COUNTER_BYTES, HalfTurn};
use super::quarter_turn::{self, Lists};
use super::symmetric::Turn;
use crate::engine::bits::choose;
use crate::engine::resources::Resources;
use crate::engine::scratch::Scratch;
use crate::engine::tables::stars::{Kernels, Lattice, StarFiller, StarKernels};
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::Result;

/// The least and the most room for the levels of one thread's stars.
const LEVEL_BYTES: [u64; 2] = [1 << 20, 256 << 20];

pub struct FoldedWorker<'a> {
    plan: &'a FoldedPlan,
    kernels: Box<dyn Kernels>,
    fillers: Scratch<StarFiller>,
    level_bytes: usize,
    likely_bytes: u64,
    odd_pairs: OnceLock<Lists>,
}

impl<'a> FoldedWorker<'a> {
    pub fn new(plan: &'a FoldedPlan, resources: Resources) -> Result<Self> {
        Self::with_kernels(plan, resources.simd.dispatch(StarKernels)?, resources)
    }

    pub fn with_kernels(
        plan: &'a FoldedPlan,
        kernels: Box<dyn Kernels>,
        resources: Resources,
    ) -> Result<Self> {
        let threads = resources.threads as u64;
        let task_bytes = task_bytes(plan, &*kernels);
        // A small board's levels are a few times as large as its tables.
        let [least, most] = LEVEL_BYTES.map(|bytes| bytes.min(4 * task_bytes));
        let spare = resources.require(threads * (task_bytes + least))?;
        let level_bytes = most.min(least + spare / threads);
        Ok(Self {
            plan,
            kernels,
            fillers: Scratch::new(resources.threads),
            level_bytes: level_bytes as usize,
            likely_bytes: threads * (task_bytes + level_bytes) / 2,
            odd_pairs: OnceLock::new(),
        })
    }

    fn count_task(&self, number: u64, watch: &Watch) -> Result<u128> {
        let Self { plan, kernels, .. } = self;
        let cancel = watch.cancel();
        let half_turn = |count: &dyn Fn(&mut HalfTurn) -> Result<u128>| {
            self.fillers.with(
                || StarFiller::new(self.level_bytes),
                |filler| count(&mut HalfTurn { plan, kernels: &**kernels, filler, cancel }),
            )
        };
        match plan.task(number) {
            Task::HalfOfEven { rows } => half_turn(&|work| work.on_an_even_board(&rows)),
            Task::HalfOfOdd { even_rows, odd_rows, even_columns } => {
                half_turn(&|work| work.on_an_odd_board(&even_rows, &odd_rows, even_columns))
            }
            Task::Quarter { mixed } => {
                let odd_pairs = self.odd_pairs.get_or_init(|| Lists::of_odd_lines(plan));
                quarter_turn::count(plan, mixed, odd_pairs, cancel)
            }
        }
    }
}

/// About the most that a task holds, besides the levels of its stars.
fn task_bytes(plan: &FoldedPlan, kernels: &dyn Kernels) -> u64 {
    let middle = |width: u32| choose(width, width / 2) as usize;
    let counters = |cells: usize| COUNTER_BYTES.min(cells * 40 * 4 * kernels.lanes());
    let lines = plan.lines();
    let bytes = match plan.turn {
        Turn::Half if plan.n.is_multiple_of(2) => {
            let cells = middle(lines);
            4 * ROW_SETS * cells + counters(cells) + Lattice::bytes(cells, lines / 2, 1)
        }
        Turn::Half => {
            let cells = middle(lines / 2);
            4 * cells.min(HALF_SETS).pow(2) * cells + counters(cells) + (64 << lines.min(22))
        }
        Turn::Quarter => 1 << (lines * 9 / 10),
    };
    bytes as u64
}

impl Worker for FoldedWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        watch.work(Stage::Search, || self.count_task(task, watch)).map(Counted::from)
    }

    fn likely_bytes(&self) -> u64 {
        self.likely_bytes
    }
}
