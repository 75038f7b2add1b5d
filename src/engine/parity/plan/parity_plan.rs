//! The numbered tasks of a parity count. A change to any of them is a new scheme.

use std::ops::Range;

use super::layer::Layer;
use super::one_unit::OneUnit;
use super::stars_1::{Sizes, Stars1};
use super::task::{Block, Blocks, Task};
use super::tori_1::Tori1;
use crate::engine::costs::Costs;

/// A way to cut a whole board into tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    #[default]
    Stars,
    /// It is the slower, and only for checkpoints that have it.
    Tori,
}

impl Numbering {
    pub const BOTH: [Self; 2] = [Self::Stars, Self::Tori];

    pub fn name(self) -> &'static str {
        if self == Self::Tori { "tori-1" } else { "stars-1" }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|numbering| numbering.name() == name)
    }
}

/// The tasks with one layer and one highest key. Their balances add up to zero.
pub struct Group {
    pub layer: Layer,
    pub key: u16,
    pub tasks: Range<u64>,
}

pub struct ParityPlan {
    pub n: u32,
    pub costs: Costs,
    /// In the order of their tasks.
    pub groups: Vec<Group>,
    /// About the most units in any task.
    pub most_units: usize,
    blocks: Box<dyn Blocks>,
}

impl ParityPlan {
    pub fn whole_board(n: u32, numbering: Numbering) -> Self {
        match numbering {
            Numbering::Stars => Self::new(n, Box::new(Stars1::new(n, &Sizes::of(n)))),
            Numbering::Tori => Self::new(n, Box::new(Tori1::new(n))),
        }
    }

    /// For a count whose tasks are neither recorded nor chosen. It is `stars-1`, except on a small board.
    pub fn unnumbered(n: u32) -> Self {
        Self::new(n, Box::new(Stars1::new(n, &Sizes::never_tiny(n))))
    }

    /// The solutions whose dark queens stand in exactly these rows.
    pub fn one_unit(n: u32, dark_rows: u32) -> Self {
        Self::new(n, Box::new(OneUnit::new(n, dark_rows)))
    }

    fn new(n: u32, blocks: Box<dyn Blocks>) -> Self {
        let mut plan =
            Self { n, costs: Costs::default(), groups: Vec::new(), most_units: 0, blocks };
        for Block { layer, key, tasks, task_cost, task_units } in plan.blocks.all() {
            let first = plan.tasks();
            plan.costs.push(tasks, task_cost);
            plan.most_units = plan.most_units.max(task_units);
            match plan.groups.last_mut() {
                Some(group) if (group.layer, group.key) == (layer, key) => group.tasks.end += tasks,
                _ => plan.groups.push(Group { layer, key, tasks: first..first + tasks }),
            }
        }
        plan
    }

    pub fn tasks(&self) -> u64 {
        self.costs.tasks()
    }

    /// `None` if there is no such task.
    pub fn group_of(&self, task: u64) -> Option<&Group> {
        self.groups.get(self.groups.partition_point(|group| group.tasks.end <= task))
    }

    pub fn layer_of(&self, task: u64) -> Layer {
        self.group_of(task).expect("there is such a task").layer
    }

    /// These tasks. Neighbours come more cheaply together than one by one.
    pub fn select(&self, mut numbers: Range<u64>) -> impl Iterator<Item = Task<'_>> {
        let of_next_block = move || {
            let first = numbers.clone().next()?;
            let (block, tasks) = self.costs.block_of(first);
            numbers.start = numbers.end.min(tasks.end);
            let places = (first - tasks.start) as u32..(numbers.start - tasks.start) as u32;
            let layer = self.layer_of(first);
            let task = move |(number, (rectangles, cut))| Task { number, layer, rectangles, cut };
            Some((first..).zip(self.blocks.tasks(block, places)).map(task))
        };
        std::iter::from_fn(of_next_block).flatten()
    }

    pub fn task(&self, number: u64) -> Task<'_> {
        self.select(number..number + 1).next().expect("there is a task for each number")
    }
}
