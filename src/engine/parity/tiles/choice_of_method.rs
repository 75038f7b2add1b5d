//! Which method fills each colour of a task. Records say which they had, so the rule may change.
//!
//! Stars pay for a core's levels once for all its tables, and the search pays for each table. The search drops more
//! states early, the more crowded its colour is. So it gets the crowded colour of a task whose stars are small.

use super::colour_tables::row_shape;
use super::tuning::Tuning;
use crate::engine::approach::Approach;
use crate::engine::parity::plan::sets::half_widths;
use crate::engine::parity::plan::{Colour, Layer, Task};
use crate::engine::tables::{Method, tables_in_a_star};
use crate::simd::Simd;

/// For the dark tables and the light ones.
pub fn methods(task: &Task, tuning: &Tuning) -> [Method; 2] {
    match tuning.approach {
        Approach::Forced(method) => [method; 2],
        Approach::Recount(methods) => methods,
        Approach::Mirrored(methods) => methods.map(Method::other),
        _ => Colour::BOTH.map(|colour| fastest(task, colour, tuning.simd)),
    }
}

fn fastest(task: &Task, colour: Colour, simd: Simd) -> Method {
    let is_searched = colour == task.layer.crowded_colour()
        && star_size(task, colour) < break_even(task.layer, simd);
    if is_searched { Method::Search } else { Method::Stars }
}

/// With so many tables in a star, both methods take about as long for the crowded colour. The formula is fitted to
/// single tasks of N = 19 to 30.
fn break_even(layer: Layer, simd: Simd) -> f64 {
    // The search has instructions of its own in AVX-512.
    let factor = if simd == Simd::Avx512 { 1350.0 } else { 600.0 };
    factor * f64::from(layer.lead()) / f64::from(layer.n.pow(2).max(1))
}

/// The mean tables in a star. The listed rows of the task's middle unit stand for all.
fn star_size(task: &Task, colour: Colour) -> f64 {
    let (n, units) = (task.layer.n, task.units());
    let shape = |&unit| row_shape(n, unit, colour);
    let Some(middle) = units.get(units.len() / 2).map(shape) else { return 0.0 };
    let of_its_list = units.iter().map(shape).filter(|shape| shape.listed == middle.listed);
    let mut tables = Vec::from_iter(of_its_list.map(|shape| shape.searched));
    tables.sort_unstable();
    tables.dedup();
    tables_in_a_star(middle.listed, &tables, half_widths(n).odd)
}
