//! What one task adds up.

use super::cut::Cut;
use super::layer::Layer;
use super::unit::Unit;

/// Its count is the sum, over its units and every column set, of the unit's weight, the cut's
/// weight, the dark cell and the light cell.
#[derive(Clone)]
pub struct Task<'a> {
    pub number: u64,
    pub layer: Layer,
    pub units: Vec<Unit>,
    pub cut: Cut<'a>,
}
