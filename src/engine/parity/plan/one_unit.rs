//! The count of one unit, as a single task.

use std::ops::Range;

use super::cut::Cut;
use super::keys::Keys;
use super::layer::Layer;
use super::sets::half_widths;
use super::sides::ByParity;
use super::spread;
use super::task::{Block, Blocks, Rectangle};
use super::unit::Unit;

pub struct OneUnit {
    /// `None` if the rows admit no solution.
    unit: Option<Unit>,
    layer: Layer,
    /// They are all equal, so that nothing stands for its transpose.
    keys: Keys,
    even_halves: Vec<u32>,
}

impl OneUnit {
    pub fn new(n: u32, dark_rows: u32) -> Self {
        let layer = Layer::of_rows(n, dark_rows);
        let is_possible = dark_rows.count_ones() == layer.dark_queens()
            && spread::has_room(n, layer.crowded_queens());
        let of_halves = ByParity::from_fn(|parity| vec![0; 1 << half_widths(n)[parity]]);
        let unit = is_possible.then_some(Unit { dark_rows, weight: 1 });
        Self { unit, layer, keys: Keys { n, of_halves }, even_halves: layer.even_halves() }
    }
}

impl Blocks for OneUnit {
    fn all(&self) -> Vec<Block> {
        vec![Block { layer: self.layer, key: 0, tasks: 1, task_cost: 1.0, task_units: 1 }]
    }

    fn tasks(&self, _: usize, _: Range<u32>) -> Vec<(Vec<Rectangle>, Cut<'_>)> {
        let rectangles = Vec::from_iter(self.unit.map(Rectangle::from));
        vec![(rectangles, Cut::new(&self.keys, &self.even_halves))]
    }
}
