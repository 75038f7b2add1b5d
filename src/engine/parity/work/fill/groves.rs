//! The joins that make one colour's tables.
//!
//! A tree of k times the placements costs a probe far less than k trees do. So the classes that
//! meet the same probes share one tree, a *grove*, and one join makes a table for each of them.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::parity::plan::ByParity;
use crate::engine::parity::plan::sets::split;

/// One join. Its tally has a table for each class of the grove, one under the other.
pub struct Pairing {
    /// The rows of the probes, and of each class of the grove, as half sets.
    pub probes: u32,
    pub grove: Vec<u32>,
    /// How many board rows the grove lies under the probes.
    pub rows_below: i32,
}

/// The rows of a class of probes, and how far under its first row a tree's half set has its line 0.
type Stance = (u32, i32);

/// The joins that make each table once, with at most `most` in a grove, and each unit's table.
pub fn arrange(classes: &[ByParity<u32>], most: usize) -> (Vec<Pairing>, Vec<usize>) {
    let top = |classes: &ByParity<u32>| (classes.even | classes.odd).trailing_zeros() % 32;
    let slid =
        |classes: &ByParity<u32>| [classes.even, classes.odd].map(|rows| rows >> top(classes));
    // Making each table where its rows lie highest leaves a torus with only two kinds of tree
    // class: those that have the top line, and those that lack it.
    let mut highest_last = classes.to_vec();
    highest_last.sort_by_key(|classes| !top(classes));
    let positions: BTreeMap<[u32; 2], (Stance, u32)> =
        highest_last.iter().map(|classes| (slid(classes), position(*classes))).collect();

    let mut stances: BTreeMap<u32, BTreeSet<Stance>> = BTreeMap::new();
    for &(stance, half) in positions.values() {
        stances.entry(half).or_default().insert(stance);
    }
    let mut groves: BTreeMap<&BTreeSet<Stance>, Vec<u32>> = BTreeMap::new();
    for (&half, stances) in &stances {
        groves.entry(stances).or_default().push(half);
    }

    let (mut pairings, mut tables) = (Vec::new(), BTreeMap::new());
    for (stances, halves) in groves {
        for halves in halves.chunks(halves.len().div_ceil(halves.len().div_ceil(most))) {
            let slide = halves.iter().fold(0, |rows, half| rows | half).trailing_zeros() % 32;
            for &(probes, below) in stances {
                for &half in halves {
                    tables.insert(((probes, below), half), tables.len());
                }
                let grove = halves.iter().map(|half| half >> slide).collect();
                pairings.push(Pairing { probes, grove, rows_below: below + 2 * slide as i32 });
            }
        }
    }
    (pairings, classes.iter().map(|classes| tables[&positions[&slid(classes)]]).collect())
}

/// The stance of the probes, which take the even columns, and the half set of the tree's rows.
fn position(ByParity { even, odd }: ByParity<u32>) -> (Stance, u32) {
    let tree_parity = (if odd == 0 { even.trailing_zeros() + 1 } else { odd.trailing_zeros() }) % 2;
    let first = if even == 0 { 1 - tree_parity } else { even.trailing_zeros() };
    ((split(even >> first).even, tree_parity as i32 - first as i32), split(odd >> tree_parity).even)
}
