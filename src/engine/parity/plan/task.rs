//! What one task adds up, and what a scheme must say of its tasks.

use std::ops::Range;

use super::cut::Cut;
use super::layer::Layer;
use super::unit::Unit;
use crate::engine::bits::interleave;

/// Its count is the sum, over its units and the sets of columns, of the weight times the dark cell times
/// the light cell.
#[derive(Clone)]
pub struct Task<'a> {
    pub number: u64,
    pub layer: Layer,
    pub rectangles: Vec<Rectangle>,
    pub cut: Cut<'a>,
}

/// The units that pair any of these even halves of the rows with any of these odd ones.
#[derive(Clone)]
pub struct Rectangle {
    /// Each has the weight of its units.
    pub evens: Vec<(u32, u32)>,
    pub odds: Vec<u32>,
}

impl From<Unit> for Rectangle {
    fn from(unit: Unit) -> Self {
        Self { evens: vec![(unit.halves().even, unit.weight)], odds: vec![unit.halves().odd] }
    }
}

impl Task<'_> {
    /// Neighbours have the most tables in common.
    pub fn units(&self) -> Vec<Unit> {
        let mut units = Vec::new();
        for Rectangle { evens, odds } in &self.rectangles {
            for &(even, weight) in evens {
                units.extend(
                    odds.iter().map(|&odd| Unit { dark_rows: interleave(even, odd), weight }),
                );
            }
        }
        units
    }
}

/// Neighbouring tasks that are alike.
#[derive(Clone, Copy)]
pub struct Block {
    pub layer: Layer,
    /// The highest key of their cells.
    pub key: u16,
    pub tasks: u64,
    pub task_cost: f64,
    /// About how many units each has.
    pub task_units: usize,
}

/// A way to cut a count into blocks of tasks.
pub trait Blocks: Send + Sync {
    /// In the order of their tasks.
    fn all(&self) -> Vec<Block>;

    /// The rows and the columns of the tasks at these places within a block.
    fn tasks(&self, block: usize, places: Range<u32>) -> Vec<(Vec<Rectangle>, Cut<'_>)>;
}
