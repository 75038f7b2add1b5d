//! What one task adds up.

use super::cut::Cut;
use super::layer::Layer;
use super::unit::Unit;
use crate::engine::bits::interleave;

/// Its count is the sum, over its units and the sets of columns, of the weight, the dark cell and the
/// light cell.
#[derive(Clone)]
pub struct Task<'a> {
    pub number: u64,
    pub layer: Layer,
    pub rows: Rows,
    pub cut: Cut<'a>,
}

#[derive(Clone)]
pub enum Rows {
    Units(Vec<Unit>),
    Products(Vec<Product>),
}

/// The units that pair any of these even halves with any of these odd ones.
#[derive(Clone)]
pub struct Product {
    /// Each has the weight of its units.
    pub evens: Vec<(u32, u32)>,
    pub odds: Vec<u32>,
}

impl Task<'_> {
    /// Neighbours have the most tables in common.
    pub fn units(&self) -> Vec<Unit> {
        let products = match &self.rows {
            Rows::Units(units) => return units.clone(),
            Rows::Products(products) => products,
        };
        let mut units = Vec::new();
        for Product { evens, odds } in products {
            for &(even, weight) in evens {
                let unit = |&odd: &u32| Unit { weight, ..Unit::alone(interleave(even, odd)) };
                units.extend(odds.iter().map(unit));
            }
        }
        units
    }
}
