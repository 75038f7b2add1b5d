//! Spot checks: single cells of the tables that a task multiplies, against the plain method.

use super::super::plan::{ByParity, Colour, Unit};
use super::plain;
use crate::engine::bits::{full, interleave};
use crate::engine::watch::Watch;
use crate::error::{Error, Result};

/// One cell, as a method found it.
pub struct Spot {
    pub task: u64,
    pub unit: Unit,
    pub colour: Colour,
    /// The halves of the dark columns, in the unit's mirror if it has one.
    pub dark_columns: ByParity<u32>,
    pub found: u32,
}

impl Spot {
    pub fn check(&self, n: u32, watch: &Watch) -> Result<()> {
        let Self { task, unit, colour, dark_columns, found } = *self;
        let complement = if colour == Colour::Dark { 0 } else { full(n) };
        let classes = unit.classes(n, colour);
        let columns = interleave(dark_columns.even, dark_columns.odd) ^ complement;
        let mut expected = 0;
        plain::placements(classes, columns, watch, &mut |_| expected += 1)?;
        if found == expected {
            return Ok(());
        }
        Err(Error::Check(format!(
            "task {task} failed a spot check: the cell with rows {:#x} and columns {columns:#x} came \
             out as {found}, where the plain method has {expected}",
            classes.even | classes.odd
        )))
    }
}
