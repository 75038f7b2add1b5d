//! The scheme `stars-1`, which deals the units so that many tables share a core.

mod columns;
mod cover;
mod families;
mod sizes;
mod star_block;
mod walks;

use std::ops::Range;
use std::sync::Arc;

use super::cut::Cut;
use super::keys::Keys;
use super::layer::Layer;
use super::sets::{half_widths, oriented};
use super::sides::ByParity;
use super::task::{Block, Blocks, Rectangle};
use families::Families;
pub use sizes::Sizes;
use star_block::StarBlock;

pub struct Stars1 {
    layers: Vec<Families>,
    keys: Keys,
    /// Each has the place of its layer, and the even halves of its columns.
    blocks: Vec<(StarBlock, usize, Arc<[u32]>)>,
}

impl Stars1 {
    pub fn new(n: u32, sizes: &Sizes) -> Self {
        let layers: Vec<Families> = Layer::all(n).into_iter().map(Families::new).collect();
        let mut blocks = Vec::new();
        for (place, families) in layers.iter().enumerate() {
            let mut columns = (None, Arc::from([]));
            for block in StarBlock::all(families, sizes) {
                if columns.0 != Some(block.keys.clone()) {
                    let of_key = |key: u16| &families.columns[usize::from(key)].halves;
                    let halves = block.keys.clone().flat_map(of_key).copied().collect();
                    columns = (Some(block.keys.clone()), halves);
                }
                blocks.push((block, place, columns.1.clone()));
            }
        }
        Self { keys: keys(n, &layers), layers, blocks }
    }
}

/// The key of a half is the place of its family in its layer.
fn keys(n: u32, layers: &[Families]) -> Keys {
    let of_halves = ByParity::from_fn(|parity| {
        let width = half_widths(n)[parity];
        let mut keys = vec![0; 1 << width];
        for family in layers.iter().flat_map(|layer| &layer.rows[parity]) {
            for orientation in 0..2 * width {
                keys[oriented(family.half, width, orientation) as usize] = family.key;
            }
        }
        keys
    });
    Keys { n, of_halves }
}

impl Blocks for Stars1 {
    fn all(&self) -> Vec<Block> {
        let describe = |(block, layer, _): &(StarBlock, usize, _)| Block {
            layer: self.layers[*layer].layer,
            key: *block.keys.end(),
            tasks: block.tasks(),
            task_cost: block.cost as f64 / block.tasks() as f64,
            task_units: block.units(),
        };
        self.blocks.iter().map(describe).collect()
    }

    fn tasks(&self, block: usize, places: Range<u32>) -> Vec<(Vec<Rectangle>, Cut<'_>)> {
        let (block, layer, columns) = &self.blocks[block];
        let task = |place: u32| {
            let cut = Cut::new(&self.keys, &columns[block.stretch(columns.len(), place)]);
            (block.rectangles(&self.layers[*layer], place), cut)
        };
        places.map(task).collect()
    }
}
