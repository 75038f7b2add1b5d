//! The tasks of the scheme `stars-1`.

use std::sync::Arc;

use super::block::Block;
use super::cut::Cut;
use super::families::Families;
use super::keys::Keys;
use super::layer::Layer;
use super::run::Run;
use super::task::{Rows, Task};

pub struct Stars {
    pub layers: Vec<Families>,
    /// One for each run of the plan, with the place of its layer and the even halves of its columns.
    blocks: Vec<(Block, usize, Arc<[u32]>)>,
}

impl Stars {
    pub fn new(n: u32) -> (Self, Vec<Run>) {
        let layers: Vec<Families> = Layer::all(n).into_iter().map(Families::new).collect();
        let mut blocks = Vec::new();
        let mut runs: Vec<Run> = Vec::new();
        for (place, families) in layers.iter().enumerate() {
            let mut columns = (None, Arc::from([]));
            for block in Block::all(families) {
                let key = *block.keys.end();
                if columns.0 != Some(key) {
                    let halves = block
                        .keys
                        .clone()
                        .flat_map(|key| &families.columns[usize::from(key)].halves);
                    columns = (Some(key), halves.copied().collect());
                }
                let first = runs.last().map_or(0, |run| run.tasks.end);
                let cost = block.cost as f64 / block.tasks() as f64;
                runs.push(Run {
                    tasks: first..first + block.tasks(),
                    layer: families.layer,
                    key,
                    cost,
                    frozen_cost: cost,
                });
                blocks.push((block, place, columns.1.clone()));
            }
        }
        (Self { layers, blocks }, runs)
    }

    pub fn most_units(&self) -> usize {
        self.blocks.iter().map(|(block, ..)| block.units()).max().unwrap_or(0)
    }

    /// A task of the run at this `place`.
    pub fn task<'a>(&'a self, keys: &'a Keys, place: usize, run: &Run, number: u64) -> Task<'a> {
        let (block, layer, columns) = &self.blocks[place];
        let in_block = (number - run.tasks.start) as u32;
        Task {
            number,
            layer: run.layer,
            rows: Rows::Products(block.products(&self.layers[*layer], in_block)),
            cut: Cut::ByColumns(keys, &columns[block.stretch(columns.len(), in_block)]),
        }
    }
}
