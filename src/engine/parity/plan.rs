//! The numbering of the parity engine's tasks. Checkpoints hang on it: a change to the order of
//! rectangles, to `units_per_task` or to the units' order is a new scheme.
//!
//! Half sets with one key are a *family*. A rectangle pairs a family of even rows with one of
//! odd rows, so its units share their lists and their key cut. A task is a slice of a rectangle:
//! up to N = 28, one or more of its tori.

use std::collections::BTreeMap;

use super::columns::Cut;
use super::model::Layer;
use super::sets::{Keys, half_widths, of_size, split};
use super::units::{self, Unit};
use super::{plain, spread, worker};
use crate::engine::bits::full;
use crate::engine::watch::Watch;
use crate::engine::{Plan, Resources, Worker};
use crate::error::Result;

pub const SCHEME: &str = "tori-1";

/// A task's lists cost about as much as this many units.
const LIST_UNITS: f64 = 16.0;

/// What a unit costs, against others, in a rectangle that a mirror folds: it has no groves.
const FOLDED_COST: f64 = 1.5;

/// Up to here a tree costs about as much as a join, so a task needs more units to repay its trees.
const SMALL_BOARD: u32 = 22;

/// Whole tori, which make the largest groves, for as long as they take minutes at most.
pub fn units_per_task(layer: Layer) -> usize {
    let [even, odd] = half_widths(layer.n).map(|width| width as usize);
    match layer.n {
        ..=SMALL_BOARD => (4 * even * odd).max(1),
        23..=28 => 2 * even * odd,
        29 if layer.thick_queens() >= 19 => 2 * odd,
        29 => 5 * odd,
        _ if layer.thick_queens() >= 20 => 10,
        _ => 30,
    }
}

struct Family {
    key: u16,
    members: Vec<u32>,
    /// The share of the layer's half sets whose key is at most this one.
    share_to_key: f64,
}

struct Rectangle {
    layer: usize,
    families: [usize; 2],
    first_task: u64,
    tasks: u64,
    task_cost: f64,
}

enum Tasks {
    Board {
        layers: Vec<(Layer, [Vec<Family>; 2])>,
        rectangles: Vec<Rectangle>,
    },
    /// One unit, or none if the rows admit no solution.
    Lone {
        unit: Option<Unit>,
        key_cut: bool,
    },
}

pub struct ParityPlan {
    pub n: u32,
    keys: Keys,
    tasks: Tasks,
}

/// What a task adds up.
pub struct Task<'a> {
    pub units: Vec<Unit>,
    pub cut: Cut<'a>,
}

impl ParityPlan {
    pub fn whole_board(n: u32) -> Self {
        let keys = Keys::of_necklaces(n);
        let with_families =
            |layer: Layer| (layer, [0, 1].map(|parity| families(&keys, layer, parity)));
        let layers: Vec<_> = Layer::all(n).into_iter().map(with_families).collect();
        let mut rectangles: Vec<Rectangle> = Vec::new();
        for (number, (layer, [even, odd])) in layers.iter().enumerate() {
            // The even family has the rectangle's key. Going down from the highest puts the
            // cheap tasks last, where they fill the gaps.
            for (even_number, even) in even.iter().enumerate().rev() {
                let paired = |(_, odd): &(usize, &Family)| n % 2 == 1 || odd.key <= even.key;
                for (odd_number, odd) in odd.iter().enumerate().filter(paired) {
                    let units = even.members.len() * odd.members.len() / repeats(*layer, even, odd);
                    let tasks = units.div_ceil(units_per_task(*layer)).max(1) as u64;
                    let folded = n.is_multiple_of(2) && even.key == odd.key;
                    let work = units as f64 * if folded { FOLDED_COST } else { 1.0 };
                    rectangles.push(Rectangle {
                        layer: number,
                        families: [even_number, odd_number],
                        first_task: rectangles
                            .last()
                            .map_or(0, |last| last.first_task + last.tasks),
                        tasks,
                        task_cost: layer.unit_cost(even.share_to_key)
                            * (work / tasks as f64 + LIST_UNITS),
                    });
                }
            }
        }
        Self { n, keys, tasks: Tasks::Board { layers, rectangles } }
    }

    /// The solutions whose dark queens stand in exactly these rows. With `key_cut`, column sets
    /// are weighted as in a whole count, by keys that ignore rotation.
    pub fn dark_rows(n: u32, rows: u32, key_cut: bool) -> Self {
        let [even, odd] = split(rows).map(u32::count_ones);
        let thick = rows.count_ones().max((rows ^ full(n)).count_ones());
        let possible = even == odd + n % 2 && spread::has_room(n, thick);
        let unit = possible.then(|| Unit::alone(rows));
        Self { n, keys: Keys::of_mirrors(n), tasks: Tasks::Lone { unit, key_cut } }
    }

    pub fn task(&self, task: u64) -> Task<'_> {
        match &self.tasks {
            Tasks::Lone { unit, key_cut } => {
                let at_key =
                    |unit: Unit| Cut::AtKey(&self.keys, self.keys.of_set(self.n, unit.dark_rows));
                let cut = unit.filter(|_| *key_cut).map_or(Cut::Whole, at_key);
                Task { units: unit.iter().copied().collect(), cut }
            }
            Tasks::Board { layers, rectangles } => {
                let rectangle = rectangle_of(rectangles, task);
                let [even, odd] = [0, 1]
                    .map(|parity| &layers[rectangle.layer].1[parity][rectangle.families[parity]]);
                let units = units::of_rectangle(self.n, &even.members, &odd.members);
                let bound = |part: u64| units.len() * part as usize / rectangle.tasks as usize;
                let part = task - rectangle.first_task;
                let units = units[bound(part)..bound(part + 1)].to_vec();
                Task { units, cut: Cut::AtKey(&self.keys, even.key) }
            }
        }
    }

    /// Each layer, with its share of the cost.
    pub fn layers(&self) -> Vec<(Layer, f64)> {
        match &self.tasks {
            Tasks::Lone { unit, .. } => {
                let layer = |unit: &Unit| Layer {
                    n: self.n,
                    dark_odd_rows: split(unit.dark_rows)[1].count_ones(),
                };
                unit.iter().map(|unit| (layer(unit), 1.0)).collect()
            }
            Tasks::Board { layers, rectangles } => {
                let mut shares: Vec<(Layer, f64)> =
                    layers.iter().map(|(layer, _)| (*layer, 0.0)).collect();
                let total = self.total_cost();
                for rectangle in rectangles {
                    shares[rectangle.layer].1 +=
                        rectangle.task_cost * rectangle.tasks as f64 / total;
                }
                shares
            }
        }
    }

    /// The task that holds this share of the total cost, counting from task 0.
    pub fn task_at_share(&self, share: f64) -> u64 {
        let Tasks::Board { rectangles, .. } = &self.tasks else {
            return 0;
        };
        let mut cost = share * self.total_cost();
        for rectangle in rectangles {
            let part = (cost / rectangle.task_cost) as u64;
            if part < rectangle.tasks {
                return rectangle.first_task + part;
            }
            cost -= rectangle.task_cost * rectangle.tasks as f64;
        }
        self.tasks() - 1
    }
}

impl Plan for ParityPlan {
    fn tasks(&self) -> u64 {
        match &self.tasks {
            Tasks::Lone { .. } => 1,
            Tasks::Board { rectangles, .. } => {
                rectangles.last().map_or(0, |last| last.first_task + last.tasks)
            }
        }
    }

    fn cost(&self, task: u64) -> f64 {
        match &self.tasks {
            Tasks::Lone { .. } => 1.0,
            Tasks::Board { rectangles, .. } => rectangle_of(rectangles, task).task_cost,
        }
    }

    fn total_cost(&self) -> f64 {
        match &self.tasks {
            Tasks::Lone { .. } => 1.0,
            Tasks::Board { rectangles, .. } => rectangles
                .iter()
                .map(|rectangle| rectangle.task_cost * rectangle.tasks as f64)
                .sum(),
        }
    }

    fn worker(&self, resources: Resources) -> Result<Box<dyn Worker + '_>> {
        worker::new(self, resources)
    }

    fn recount(&self, task: u64, watch: &Watch) -> Result<u128> {
        let Task { units, cut } = self.task(task);
        plain::weighted_sum(self.n, &units, cut, watch)
    }
}

fn rectangle_of(rectangles: &[Rectangle], task: u64) -> &Rectangle {
    &rectangles[rectangles.partition_point(|rectangle| rectangle.first_task <= task) - 1]
}

fn families(keys: &Keys, layer: Layer, parity: usize) -> Vec<Family> {
    let mut by_key: BTreeMap<u16, Vec<u32>> = BTreeMap::new();
    for half in of_size(half_widths(layer.n)[parity], layer.queens()[0][parity]) {
        by_key.entry(keys.of_half(parity, half)).or_default().push(half);
    }
    let (all, mut to_key): (usize, usize) = (by_key.values().map(Vec::len).sum(), 0);
    let family = |(key, members): (u16, Vec<u32>)| {
        to_key += members.len();
        Family { key, members, share_to_key: to_key as f64 / all as f64 }
    };
    let families: Vec<Family> = by_key.into_iter().map(family).collect();
    if parity == 0 || layer.n.is_multiple_of(2) || layer.n > SMALL_BOARD {
        return families;
    }
    // An odd board's cut ignores the odd rows' key, so their families may share a rectangle.
    let merged = |pair: &[Family]| Family {
        members: pair.iter().flat_map(|family| family.members.clone()).collect(),
        ..pair[pair.len() - 1]
    };
    families.chunks(2).map(merged).collect()
}

/// How many members of one orbit a rectangle typically holds.
fn repeats(layer: Layer, even: &Family, odd: &Family) -> usize {
    let [dark, light] = layer.queens();
    match layer.n % 2 {
        0 => (1 + usize::from(even.key == odd.key)) * (1 + usize::from(dark == light)),
        _ => 2,
    }
}
