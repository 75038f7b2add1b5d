//! Lets tests spoil cells, to see which check catches what.

use super::super::plan::Colour;
use super::batch::Batch;
use super::cell::Cells;
use crate::simd::Backend;

/// A stand's packed tables after the settings' fault, if they have one.
pub fn spoil<B: Backend>(
    batch: &Batch<B>,
    (colour, stand): (Colour, usize),
    packed: Cells,
    len: usize,
) -> Option<Vec<u32>> {
    let (fault, filler) = (batch.settings.fault?, &batch.fillers[colour]);
    let spoilt = filler.stands[stand].clone().enumerate().flat_map(|(place, table)| {
        let unit = filler.table_of_unit.iter().position(|&ours| ours == table).unwrap();
        let classes = batch.members[unit].unit.classes(batch.layer.n, colour);
        let rows = classes.even | classes.odd;
        (0..len).map(move |at| {
            fault(rows >> (rows.trailing_zeros() % 32), at, packed.at(place * len + at))
        })
    });
    Some(spoilt.collect())
}
