//! The scheme `tori-1`, which no new count takes. This is all that finishing and auditing its checkpoints needs.
//!
//! Half sets with one key are a *family*. A block has the units that pair a family of even rows with one of odd
//! rows, less those that a mirror stands for. A task is a slice of those, on all the columns that their key admits.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use super::cut::Cut;
use super::keys::Keys;
use super::layer::Layer;
use super::sets::{half_widths, least_oriented, reverse, rotated};
use super::sides::{ByParity, Parity};
use super::task::{Block, Blocks, Rectangle};
use super::unit::Unit;
use crate::engine::bits::{full, interleave, of_size};

/// Up to here a task has twice as many units.
const SMALL_BOARD: u32 = 22;

struct Family {
    key: u16,
    members: Vec<u32>,
    /// The share of the layer's half sets whose key is at most this one.
    share_to_key: f64,
}

pub struct Tori1 {
    keys: Keys,
    blocks: Vec<(Block, ByParity<Arc<Family>>)>,
    /// The even halves of each layer's columns, by their keys.
    columns: BTreeMap<Layer, Vec<u32>>,
}

impl Tori1 {
    pub fn new(n: u32) -> Self {
        // A key is the least set that the symmetries make of a half.
        let of_halves = ByParity::from_fn(|parity| {
            let width = half_widths(n)[parity];
            let complement = if n.is_multiple_of(2) { full(width) } else { 0 };
            let key = |set| least_oriented(set, width).min(least_oriented(set ^ complement, width));
            (0..=full(width)).map(|set| key(set) as u16).collect()
        });
        let keys = Keys { n, of_halves };
        let mut blocks = Vec::new();
        let mut columns = BTreeMap::new();
        for layer in Layer::all(n) {
            let halves = columns.entry(layer).or_insert(layer.even_halves());
            halves.sort_by_key(|&half| keys.of_half(Parity::Even, half));
            let families = ByParity::from_fn(|parity| families(&keys, layer, parity));
            for even in families.even.iter().rev() {
                for odd in families.odd.iter().filter(|odd| n % 2 == 1 || odd.key <= even.key) {
                    let families = ByParity { even: Arc::clone(even), odd: Arc::clone(odd) };
                    blocks.push((block(layer, even, odd), families));
                }
            }
        }
        Self { keys, blocks, columns }
    }
}

impl Blocks for Tori1 {
    fn all(&self) -> Vec<Block> {
        self.blocks.iter().map(|(block, _)| *block).collect()
    }

    fn tasks(&self, block: usize, places: Range<u32>) -> Vec<(Vec<Rectangle>, Cut<'_>)> {
        let (Block { layer, key, tasks, .. }, families) = &self.blocks[block];
        let halves = &self.columns[layer];
        let admitted =
            halves.partition_point(|&half| self.keys.of_half(Parity::Even, half) <= *key);
        let cut = Cut { key_of_rows: Some(*key), ..Cut::new(&self.keys, &halves[..admitted]) };
        let units = units(layer.n, &families.even.members, &families.odd.members);
        let bound = |place: u32| units.len() * place as usize / *tasks as usize;
        let slice = |place: u32| units[bound(place)..bound(place + 1)].iter().copied();
        places.map(|place| (slice(place).map(Rectangle::from).collect(), cut)).collect()
    }
}

fn block(layer: Layer, even: &Family, odd: &Family) -> Block {
    let is_even_board = layer.n.is_multiple_of(2);
    let is_folded = is_even_board && even.key == odd.key;
    let mirror_images = match is_even_board {
        true => (1 + usize::from(is_folded)) * (1 + usize::from(layer.is_balanced())),
        false => 2,
    };
    let units = even.members.len() * odd.members.len() / mirror_images;
    let tasks = units.div_ceil(units_per_task(layer)).max(1) as u64;
    let work = units as f64 * if is_folded { 1.5 } else { 1.0 } / tasks as f64;
    let task_cost = unit_cost(layer, even.share_to_key) * (work + 16.0);
    Block { layer, key: even.key, tasks, task_cost, task_units: 2 * units_per_task(layer) }
}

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

/// The cost of a unit whose key leaves this share of each half's column sets. Every machine must deal the same
/// shards by it, so it uses only operations that IEEE 754 fixes exactly.
fn unit_cost(layer: Layer, share: f64) -> f64 {
    let (odd_half, fixed) = match layer.n % 2 {
        0 => (share.sqrt() * share.sqrt().sqrt().sqrt(), 0.03),
        _ => (1.0, 0.1),
    };
    let n = f64::from(layer.n);
    let queens = f64::from(layer.crowded_queens());
    let cramping = queens * (queens + 1.0) / (n * (n + 1.0) / 2.0).max(1.0);
    (share * odd_half + fixed) * ((1.33 - cramping) / 0.58).clamp(0.02, 1.0)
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
    // An odd board's cut ignores the odd rows' key, so their families may share a block.
    let in_pairs = parity == Parity::Odd && layer.n % 2 == 1 && layer.n <= SMALL_BOARD;
    let merged = |some: &[Family]| Family {
        members: some.iter().flat_map(|family| family.members.clone()).collect(),
        ..some[some.len() - 1]
    };
    families.chunks(if in_pairs { 2 } else { 1 }).map(merged).map(Arc::new).collect()
}

/// One unit for each set of mirror images among the pairs of these halves. Their order decides the slices.
fn units(n: u32, even_halves: &[u32], odd_halves: &[u32]) -> Vec<Unit> {
    let widths = half_widths(n);
    let [evens, odds] = [rotations(even_halves, widths.even), rotations(odd_halves, widths.odd)];
    let complement = if n.is_multiple_of(2) { full(n) } else { 0 };
    let mut seen = HashSet::default();
    // Each comes with whether its halves are swapped, which only an even board can do.
    let mut units: Vec<(Unit, bool)> = Vec::new();
    for (evens, odds) in odds.iter().flat_map(|odds| evens.iter().map(move |evens| (evens, odds))) {
        for (&even, &odd) in evens.iter().flat_map(|even| odds.iter().map(move |odd| (even, odd))) {
            let swapped = n.is_multiple_of(2).then(|| (interleave(odd, even), true));
            for (rows, is_swapped) in [(interleave(even, odd), false)].into_iter().chain(swapped) {
                let flipped = reverse(rows, n);
                let images = [rows, flipped, rows ^ complement, flipped ^ complement];
                let weight = 4 / images.iter().filter(|&&image| image == rows).count() as u32;
                if seen.insert(images.into_iter().min()) {
                    units.push((Unit { dark_rows: rows, weight }, is_swapped));
                }
            }
        }
    }
    if n % 2 == 1 { units.iter().map(|unit| unit.0).collect() } else { in_walks(n, &units) }
}

/// The halves that rotation makes of each other, in the order that it does.
fn rotations(halves: &[u32], width: u32) -> Vec<Vec<u32>> {
    let all_of = |&first: &u32| -> Vec<u32> {
        let next = |&half: &u32| Some(rotated(half, width, 1)).filter(|&next| next != first);
        std::iter::successors(Some(first), next).collect()
    };
    let from_least = |halves: &Vec<u32>| halves.iter().all(|&half| half >= halves[0]);
    halves.iter().map(all_of).filter(from_least).collect()
}

/// The same units of an even board, with those that rotation makes of each other together.
fn in_walks(n: u32, units: &[(Unit, bool)]) -> Vec<Unit> {
    let mut left: foldhash::HashMap<(u32, bool), Unit> =
        units.iter().map(|&(unit, is_swapped)| ((unit.dark_rows, is_swapped), unit)).collect();
    let mut ordered = Vec::with_capacity(units.len());
    for first in units.iter().map(|&(unit, is_swapped)| (unit.dark_rows, is_swapped)) {
        if left.contains_key(&first) {
            let next = |&(rows, is_swapped): &(u32, bool)| {
                Some((rotated(rows, n, 1), !is_swapped)).filter(|&next| next != first)
            };
            let mut walk: Vec<_> = std::iter::successors(Some(first), next).collect();
            // A walk starts just after a dark row has wrapped.
            let start = walk.iter().position(|(rows, _)| rows << 1 >> n == 1).unwrap_or(0);
            walk.rotate_left(start);
            ordered.extend(walk.iter().filter_map(|name| left.remove(name)));
        }
    }
    ordered
}
