//! The rectangles of the scheme `tori-1`: their order, and how many tasks each is cut into.
//!
//! Half sets with one key are a *family*. A *rectangle* pairs a family of even rows with one of odd
//! rows, so its units share their key cut. A task is a slice of a rectangle.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::keys::Keys;
use super::layer::Layer;
use super::run::Run;
use super::sets::half_widths;
use super::sides::{ByParity, Parity};
use super::unit::{self, Unit};
use crate::engine::bits::of_size;

/// Up to here a task has twice as many tori.
const SMALL_BOARD: u32 = 22;

struct Family {
    key: u16,
    members: Vec<u32>,
    /// The share of the layer's half sets whose key is at most this one.
    share_to_key: f64,
}

pub struct Rectangle {
    pub layer: Layer,
    families: ByParity<Arc<Family>>,
    pub tasks: Range<u64>,
    /// What each task counts for when shards are dealt.
    pub frozen_task_cost: f64,
}

impl Rectangle {
    pub fn all(n: u32, keys: &Keys) -> Vec<Self> {
        let mut rectangles: Vec<Self> = Vec::new();
        for layer in Layer::all(n) {
            let families = ByParity::from_fn(|parity| families(keys, layer, parity));
            // The even family has the rectangle's key. Going down from the highest puts the
            // cheap tasks last, where they fill the gaps.
            for even in families.even.iter().rev() {
                for odd in families.odd.iter().filter(|odd| n % 2 == 1 || odd.key <= even.key) {
                    let first = rectangles.last().map_or(0, |last| last.tasks.end);
                    let units = even.members.len() * odd.members.len() / repeats(layer, even, odd);
                    let tasks = units.div_ceil(units_per_task(layer)).max(1) as u64;
                    let folded = n.is_multiple_of(2) && even.key == odd.key;
                    let work = units as f64 * if folded { 1.5 } else { 1.0 } / tasks as f64;
                    rectangles.push(Self {
                        layer,
                        families: ByParity { even: Arc::clone(even), odd: Arc::clone(odd) },
                        tasks: first..first + tasks,
                        frozen_task_cost: frozen_unit_cost(layer, even.share_to_key)
                            * (work + 16.0),
                    });
                }
            }
        }
        rectangles
    }

    pub fn run(&self) -> Run {
        let Self { layer, frozen_task_cost: frozen_cost, .. } = *self;
        let cost = frozen_cost * cost_correction(layer);
        Run { tasks: self.tasks.clone(), layer, key: self.families.even.key, cost, frozen_cost }
    }

    pub fn units(&self) -> Vec<Unit> {
        unit::of_rectangle(self.layer.n, &self.families.even.members, &self.families.odd.members)
    }

    /// The part of [`units`](Self::units) that belongs to one of its tasks.
    pub fn slice<'a>(&self, units: &'a [Unit], task: u64) -> &'a [Unit] {
        let Range { start, end } = self.tasks;
        let bound = |task: u64| units.len() * (task - start) as usize / (end - start) as usize;
        &units[bound(task)..bound(task + 1)]
    }
}

/// Whole tori up to N = 28, and parts of one beyond.
fn units_per_task(layer: Layer) -> usize {
    let ByParity { even, odd } = half_widths(layer.n);
    let units = match layer.n {
        ..=SMALL_BOARD => (4 * even * odd).max(1),
        23..=28 => 2 * even * odd,
        29 if layer.crowded_queens() >= 19 => 2 * odd,
        29 => 5 * odd,
        _ if layer.crowded_queens() >= 20 => 10,
        _ => 30,
    };
    units as usize
}

/// The frozen cost of a unit whose key cut leaves this share of each half's column sets. It deals
/// the shards, so it is as frozen as the numbering, and it uses only operations that IEEE 754
/// fixes exactly: every machine and every version must deal the same shards.
fn frozen_unit_cost(layer: Layer, share: f64) -> f64 {
    let (odd_half, fixed) = match layer.n % 2 {
        0 => (share.sqrt() * share.sqrt().sqrt().sqrt(), 0.03),
        _ => (1.0, 0.1),
    };
    let n = f64::from(layer.n);
    let queens = f64::from(layer.crowded_queens());
    let cramping = queens * (queens + 1.0) / (n * (n + 1.0) / 2.0).max(1.0);
    (share * odd_half + fixed) * ((1.33 - cramping) / 0.58).clamp(0.02, 1.0)
}

/// The frozen cost overrates crowded layers, where the search is fast. This is fitted to timed samples of
/// N = 19 to 30. It steers only progress and sampling, so it is free to follow the kernels.
fn cost_correction(layer: Layer) -> f64 {
    let crowding = f64::from(layer.crowded_queens()) / f64::from(layer.n.max(1));
    let (slope, least) = if layer.n <= 22 { (4.0, 0.6) } else { (7.0, 0.3) };
    (1.0 - slope * (crowding - 0.52)).clamp(least, 1.0)
}

fn families(keys: &Keys, layer: Layer, parity: Parity) -> Vec<Arc<Family>> {
    let mut by_key: BTreeMap<u16, Vec<u32>> = BTreeMap::new();
    for half in of_size(half_widths(layer.n)[parity], layer.queens().dark[parity]) {
        by_key.entry(keys.of_half(parity, half)).or_default().push(half);
    }
    let all: usize = by_key.values().map(Vec::len).sum();
    let mut to_key: usize = 0;
    let family = |(key, members): (u16, Vec<u32>)| {
        to_key += members.len();
        Family { key, members, share_to_key: to_key as f64 / all as f64 }
    };
    let families: Vec<Family> = by_key.into_iter().map(family).collect();
    // An odd board's cut ignores the odd rows' key, so their families may share a rectangle.
    let in_pairs = parity == Parity::Odd && layer.n % 2 == 1 && layer.n <= SMALL_BOARD;
    let merged = |some: &[Family]| Family {
        members: some.iter().flat_map(|family| family.members.clone()).collect(),
        ..some[some.len() - 1]
    };
    families.chunks(if in_pairs { 2 } else { 1 }).map(merged).map(Arc::new).collect()
}

/// How many members of one orbit a rectangle typically holds.
fn repeats(layer: Layer, even: &Family, odd: &Family) -> usize {
    match layer.n % 2 {
        0 => (1 + usize::from(even.key == odd.key)) * (1 + usize::from(layer.is_balanced())),
        _ => 2,
    }
}
