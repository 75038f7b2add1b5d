//! The column sets that a search passes through on its way to the wanted ones.

use super::core::LAST_ROWS;
use super::ending::{Completion, triple_number};
use crate::engine::bits::members;

/// A set with one column fewer, by its place in the level before, and that column.
#[derive(Clone, Copy)]
pub struct Parent {
    pub place: u16,
    pub column: u16,
}

/// The sets of one size that lie within a wanted set, in increasing order.
#[derive(Default)]
pub struct Rank {
    pub sets: Vec<u32>,
    /// As many for each set as it has columns.
    pub parents: Vec<Parent>,
}

pub struct Subsets {
    pub(super) width: u32,
    cells: usize,
    /// By size, from the empty set to those that lack three columns.
    pub(super) ranks: Vec<Rank>,
    /// For each set of the last rank, the ways to make a wanted set of it.
    pub(super) completions: Vec<Vec<Completion>>,
}

impl Subsets {
    /// The `wanted` sets have one size, of at least three. Cells come in their order.
    pub fn new(width: u32, wanted: &[u32]) -> Self {
        let last = wanted[0].count_ones() - LAST_ROWS;
        let mut within = vec![false; 1 << width];
        wanted.iter().for_each(|&set| within[set as usize] = true);
        for set in (0..1_u32 << width).rev() {
            if within[set as usize] {
                members(set).for_each(|column| within[(set ^ 1 << column) as usize] = true);
            }
        }

        let mut ranks: Vec<Rank> = (0..=last).map(|_| Rank::default()).collect();
        let mut places = vec![0_u16; 1 << width];
        for set in (0..1_u32 << width).filter(|&set| within[set as usize]) {
            if let Some(rank) = ranks.get_mut(set.count_ones() as usize) {
                places[set as usize] = rank.sets.len() as u16;
                rank.sets.push(set);
                rank.parents.extend(members(set).map(|column| Parent {
                    place: places[(set ^ 1 << column) as usize],
                    column: column as u16,
                }));
            }
        }

        let mut completions = vec![Vec::new(); ranks[last as usize].sets.len()];
        for (cell, &set) in wanted.iter().enumerate() {
            for c in members(set) {
                for b in members(set & ((1 << c) - 1)) {
                    for a in members(set & ((1 << b) - 1)) {
                        let place = places[(set ^ 1 << a ^ 1 << b ^ 1 << c) as usize];
                        let triple = triple_number([a, b, c]) as u16;
                        completions[usize::from(place)]
                            .push(Completion { cell: cell as u16, triple });
                    }
                }
            }
        }
        completions.iter_mut().for_each(|ways| ways.sort_unstable_by_key(|way| way.triple));
        Self { width, cells: wanted.len(), ranks, completions }
    }

    pub fn cells(&self) -> usize {
        self.cells
    }
}
