//! Neighbouring tasks that are alike.

use std::ops::Range;

use super::layer::Layer;

/// The tasks of one rectangle or one block.
pub struct Run {
    pub tasks: Range<u64>,
    pub layer: Layer,
    /// The highest key of their cells. Tasks with one layer and one key are a *group*.
    pub key: u16,
    /// The rough time of each, in any unit.
    pub cost: f64,
    /// What each counts for when shards are dealt, which no version may change.
    pub frozen_cost: f64,
}

impl Run {
    pub fn len(&self) -> f64 {
        (self.tasks.end - self.tasks.start) as f64
    }
}
