//! The numbered tasks of a parity count. A change to any of them is a new scheme.

use std::ops::Range;

use super::cut::Cut;
use super::keys::Keys;
use super::layer::Layer;
use super::rectangle::Rectangle;
use super::run::Run;
use super::sets::split;
use super::spread;
use super::stars::Stars;
use super::task::{Rows, Task};
use super::unit::Unit;
use crate::engine::shares;

/// A way to cut a whole board into tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Tori,
    Stars,
}

impl Numbering {
    pub const BOTH: [Self; 2] = [Self::Tori, Self::Stars];

    /// From this board on, a new count with a checkpoint takes `stars-1`.
    pub const STARS_FROM: u32 = 19;

    pub fn name(self) -> &'static str {
        if self == Self::Tori { "tori-1" } else { "stars-1" }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|numbering| numbering.name() == name)
    }
}

enum Tasks {
    /// One for each run.
    Tori(Vec<Rectangle>),
    Stars(Stars),
    /// One task, with no unit if the rows admit no solution.
    Lone {
        unit: Option<Unit>,
        key_cut: bool,
    },
}

pub struct ParityPlan {
    pub n: u32,
    keys: Keys,
    tasks: Tasks,
    runs: Vec<Run>,
    total_cost: f64,
}

impl ParityPlan {
    pub fn whole_board(n: u32, numbering: Numbering) -> Self {
        match numbering {
            Numbering::Tori => {
                let keys = Keys::of_necklaces(n);
                let rectangles = Rectangle::all(n, &keys);
                let runs = rectangles.iter().map(Rectangle::run).collect();
                Self::new(n, keys, Tasks::Tori(rectangles), runs)
            }
            Numbering::Stars => {
                let (stars, runs) = Stars::new(n);
                Self::new(n, Keys::of_families(n, &stars.layers), Tasks::Stars(stars), runs)
            }
        }
    }

    /// The solutions whose dark queens stand in exactly these rows. With `key_cut`, column sets
    /// are weighted as in a whole count, by keys that ignore rotation.
    pub fn dark_rows(n: u32, rows: u32, key_cut: bool) -> Self {
        let layer = Layer::of_rows(n, rows);
        let possible =
            rows.count_ones() == layer.dark_queens() && spread::has_room(n, layer.crowded_queens());
        let unit = possible.then(|| Unit::alone(rows));
        let run = Run { tasks: 0..1, layer, key: 0, cost: 1.0, frozen_cost: 1.0 };
        Self::new(n, Keys::of_mirrors(n), Tasks::Lone { unit, key_cut }, vec![run])
    }

    fn new(n: u32, keys: Keys, tasks: Tasks, runs: Vec<Run>) -> Self {
        let total_cost = runs.iter().map(|run| run.cost * run.len()).sum();
        Self { n, keys, tasks, runs, total_cost }
    }

    /// That of a whole board.
    pub fn numbering(&self) -> Option<Numbering> {
        match self.tasks {
            Tasks::Tori(_) => Some(Numbering::Tori),
            Tasks::Stars(_) => Some(Numbering::Stars),
            Tasks::Lone { .. } => None,
        }
    }

    pub fn tasks(&self) -> u64 {
        self.runs.last().map_or(0, |last| last.tasks.end)
    }

    /// About the most units in any task.
    pub fn most_units(&self) -> usize {
        if let Tasks::Stars(stars) = &self.tasks {
            stars.most_units()
        } else {
            self.n.pow(2) as usize
        }
    }

    fn place_of(&self, task: u64) -> usize {
        self.runs.partition_point(|run| run.tasks.end <= task)
    }

    /// These tasks. Neighbours come cheaply, as they share a rectangle.
    pub fn select(&self, numbers: impl IntoIterator<Item = u64>) -> impl Iterator<Item = Task<'_>> {
        let mut held: (Option<usize>, Vec<Unit>) = Default::default();
        numbers.into_iter().map(move |number| {
            let place = self.place_of(number);
            let run = &self.runs[place];
            let (units, cut) = match &self.tasks {
                Tasks::Stars(stars) => return stars.task(&self.keys, place, run, number),
                Tasks::Tori(rectangles) => {
                    if held.0 != Some(place) {
                        held = (Some(place), rectangles[place].units());
                    }
                    (
                        rectangles[place].slice(&held.1, number).to_vec(),
                        Cut::ByRows(&self.keys, run.key),
                    )
                }
                Tasks::Lone { unit, key_cut } => {
                    let rows = unit.map_or(0, |unit| unit.dark_rows);
                    let by_rows = Cut::ByRows(&self.keys, self.keys.major(split(rows)));
                    (Vec::from_iter(*unit), if *key_cut { by_rows } else { Cut::Whole })
                }
            };
            Task { number, layer: run.layer, rows: Rows::Units(units), cut }
        })
    }

    pub fn task(&self, number: u64) -> Task<'_> {
        self.select([number]).next().expect("there is a task for each number")
    }

    /// The tasks of its rectangle or its block, which all have one cost.
    pub fn tasks_like(&self, task: u64) -> Range<u64> {
        self.runs[self.place_of(task)].tasks.clone()
    }

    pub fn layer_of(&self, task: u64) -> Layer {
        self.runs[self.place_of(task)].layer
    }

    /// The layer, the highest key and the tasks of each group of a whole board, in order.
    pub fn groups(&self) -> Vec<(Layer, u16, Range<u64>)> {
        let runs = if self.numbering().is_some() { &self.runs[..] } else { &[] };
        let groups = runs.chunk_by(|a, b| (a.layer, a.key) == (b.layer, b.key));
        let tasks = |group: &[Run]| group[0].tasks.start..group[group.len() - 1].tasks.end;
        groups.map(|group| (group[0].layer, group[0].key, tasks(group))).collect()
    }

    /// The layers that have a unit.
    pub fn layers(&self) -> Vec<Layer> {
        match &self.tasks {
            Tasks::Lone { unit, .. } => Vec::from_iter(unit.map(|_| self.layer_of(0))),
            _ => Layer::all(self.n),
        }
    }

    pub fn cost(&self, task: u64) -> f64 {
        self.runs[self.place_of(task)].cost
    }

    pub fn total_cost(&self) -> f64 {
        self.total_cost
    }

    pub fn frozen_cost(&self, task: u64) -> f64 {
        self.runs[self.place_of(task)].frozen_cost
    }

    pub fn total_frozen_cost(&self) -> f64 {
        self.runs.iter().map(|run| run.frozen_cost * run.len()).sum()
    }

    /// The task that holds this share of the total cost, counting from task 0.
    pub fn task_at_share(&self, share: f64) -> u64 {
        let costs = self.runs.iter().map(|run| (run.tasks.clone(), run.cost));
        shares::task_at(share * self.total_cost, costs)
    }
}
