//! The numbered tasks of a parity count. A change to any of them is a new scheme.

use std::ops::Range;

use super::cut::Cut;
use super::keys::Keys;
use super::layer::Layer;
use super::rectangle::Rectangle;
use super::sets::split;
use super::spread;
use super::task::Task;
use super::unit::Unit;

pub const SCHEME: &str = "tori-1";

enum Tasks {
    Board(Vec<Rectangle>),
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
    total_cost: f64,
}

impl ParityPlan {
    pub fn whole_board(n: u32) -> Self {
        let keys = Keys::of_necklaces(n);
        let rectangles = Rectangle::all(n, &keys);
        let total_cost = rectangles.iter().map(Rectangle::cost).sum();
        Self { n, keys, tasks: Tasks::Board(rectangles), total_cost }
    }

    /// The solutions whose dark queens stand in exactly these rows. With `key_cut`, column sets
    /// are weighted as in a whole count, by keys that ignore rotation.
    pub fn dark_rows(n: u32, rows: u32, key_cut: bool) -> Self {
        let layer = Layer::of_rows(n, rows);
        let possible =
            rows.count_ones() == layer.dark_queens() && spread::has_room(n, layer.crowded_queens());
        let unit = possible.then(|| Unit::alone(rows));
        Self { n, keys: Keys::of_mirrors(n), tasks: Tasks::Lone { unit, key_cut }, total_cost: 1.0 }
    }

    pub fn tasks(&self) -> u64 {
        match &self.tasks {
            Tasks::Lone { .. } => 1,
            Tasks::Board(rectangles) => rectangles.last().map_or(0, |last| last.tasks.end),
        }
    }

    /// These tasks. Neighbours come cheaply, as they share a rectangle.
    pub fn select(&self, numbers: impl IntoIterator<Item = u64>) -> impl Iterator<Item = Task<'_>> {
        let mut held: (Range<u64>, Vec<Unit>) = Default::default();
        numbers.into_iter().map(move |number| match &self.tasks {
            Tasks::Lone { unit, key_cut } => {
                let rows = unit.map_or(0, |unit| unit.dark_rows);
                let at_key = Cut::AtKey(&self.keys, self.keys.major(split(rows)));
                let cut = if *key_cut { at_key } else { Cut::Whole };
                let layer = Layer::of_rows(self.n, rows);
                Task { number, layer, units: unit.iter().copied().collect(), cut }
            }
            Tasks::Board(rectangles) => {
                let rectangle = rectangle_of(rectangles, number);
                if held.0 != rectangle.tasks {
                    held = (rectangle.tasks.clone(), rectangle.units());
                }
                let units = rectangle.slice(&held.1, number).to_vec();
                let cut = Cut::AtKey(&self.keys, rectangle.key());
                Task { number, layer: rectangle.layer, units, cut }
            }
        })
    }

    pub fn task(&self, number: u64) -> Task<'_> {
        self.select([number]).next().expect("there is a task for each number")
    }

    /// The layer and the key of a task of a whole board. Tasks that agree in both are a *group*.
    pub fn group_of(&self, task: u64) -> Option<(Layer, u16)> {
        let Tasks::Board(rectangles) = &self.tasks else {
            return None;
        };
        let rectangle = rectangle_of(rectangles, task);
        Some((rectangle.layer, rectangle.key()))
    }

    /// Each group's layer, key and tasks, in order.
    pub fn groups(&self) -> Vec<(Layer, u16, Range<u64>)> {
        let Tasks::Board(rectangles) = &self.tasks else {
            return Vec::new();
        };
        let groups = rectangles.chunk_by(|a, b| (a.layer, a.key()) == (b.layer, b.key()));
        let tasks = |group: &[Rectangle]| group[0].tasks.start..group[group.len() - 1].tasks.end;
        groups.map(|group| (group[0].layer, group[0].key(), tasks(group))).collect()
    }

    /// The layers that have a unit.
    pub fn layers(&self) -> Vec<Layer> {
        match &self.tasks {
            Tasks::Board(_) => Layer::all(self.n),
            Tasks::Lone { unit, .. } => {
                unit.iter().map(|unit| Layer::of_rows(self.n, unit.dark_rows)).collect()
            }
        }
    }

    pub fn cost(&self, task: u64) -> f64 {
        match &self.tasks {
            Tasks::Lone { .. } => 1.0,
            Tasks::Board(rectangles) => rectangle_of(rectangles, task).task_cost(),
        }
    }

    pub fn total_cost(&self) -> f64 {
        self.total_cost
    }

    pub fn frozen_cost(&self, task: u64) -> f64 {
        match &self.tasks {
            Tasks::Lone { .. } => 1.0,
            Tasks::Board(rectangles) => rectangle_of(rectangles, task).frozen_task_cost,
        }
    }

    pub fn total_frozen_cost(&self) -> f64 {
        match &self.tasks {
            Tasks::Lone { .. } => 1.0,
            Tasks::Board(rectangles) => rectangles.iter().map(Rectangle::frozen_cost).sum(),
        }
    }

    /// The task that holds this share of the total cost, counting from task 0.
    pub fn task_at_share(&self, share: f64) -> u64 {
        let Tasks::Board(rectangles) = &self.tasks else {
            return 0;
        };
        let mut cost = share * self.total_cost();
        for rectangle in rectangles {
            let task = rectangle.tasks.start + (cost / rectangle.task_cost()) as u64;
            if task < rectangle.tasks.end {
                return task;
            }
            cost -= rectangle.cost();
        }
        self.tasks() - 1
    }
}

fn rectangle_of(rectangles: &[Rectangle], task: u64) -> &Rectangle {
    &rectangles[rectangles.partition_point(|rectangle| rectangle.tasks.start <= task) - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shares of the CPU time that the first layers took in whole counts with AVX-512.
    #[test]
    fn costs_follow_the_measured_times_of_layers() {
        for (n, measured) in [(22, &[0.776, 0.197, 0.027][..]), (23, &[0.469, 0.312, 0.122, 0.064])]
        {
            let plan = ParityPlan::whole_board(n);
            for (layer, measured) in plan.layers().into_iter().zip(measured) {
                let groups = plan.groups().into_iter().filter(|group| group.0 == layer);
                let cost: f64 = groups.flat_map(|group| group.2).map(|task| plan.cost(task)).sum();
                let share = cost / plan.total_cost();
                assert!((share - measured).abs() < 0.06, "N = {n}, {layer:?} has {share}");
            }
        }
    }
}
