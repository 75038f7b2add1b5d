//! How a worker goes about its tasks.

use super::costs::{self, Method};
use super::memory::Memory;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Count,
    /// Every table is made for its own unit and in full, never by a join, and upside down from the
    /// count's. So no step of the count is repeated, and no cell is copied.
    Audit,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub purpose: Purpose,
    pub memory: Memory,
    /// The size of the cells that a batch starts by holding: 1, 2 or 4.
    pub cell_bytes: usize,
    /// Overrides the model's choice of method.
    pub method: Option<Method>,
    /// Spoils each cell as it leaves the method, given the table's shape and the cell's place.
    #[cfg(test)]
    pub fault: Option<fn(u32, usize, u32) -> u32>,
}

impl Settings {
    pub fn new(n: u32, purpose: Purpose, memory: Memory) -> Self {
        Self {
            purpose,
            memory,
            cell_bytes: costs::cell_bytes(n),
            method: None,
            #[cfg(test)]
            fault: None,
        }
    }

    /// For a batch that filled a cell: the widest cells, and a method whose counters are as wide.
    pub fn widened(self) -> Self {
        let method = self.method.filter(|&method| method != Method::Join).or(Some(Method::Search));
        Self { cell_bytes: 4, method, ..self }
    }
}
