//! Which method fills each colour of a task. Records say which they had, so the rule may change.
//!
//! Stars pay for a core's levels once for all its tables, and the search pays for each table. The search drops more
//! states early, the more crowded its colour is. So it gets the crowded colour of a task whose stars are small.

use super::colour_tables::row_shape;
use super::tuning::Tuning;
use crate::engine::approach::Approach;
use crate::engine::parity::plan::sets::half_widths;
use crate::engine::parity::plan::{Colour, Layer, Task};
use crate::engine::tables::{Method, cores_needed};
use crate::simd::Simd;

/// So many cores stand for all those of a task.
const CORES_SEEN: usize = 24;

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
    let is_crowded = !task.layer.is_balanced() && colour == task.layer.crowded_colour();
    let is_searched = is_crowded && star_size(task, colour) < break_even(task.layer, simd);
    if is_searched { Method::Search } else { Method::Stars }
}

/// With so many tables in a star, both methods take about as long for the crowded colour. The formula is fitted to
/// single tasks of N = 19 to 30.
fn break_even(layer: Layer, simd: Simd) -> f64 {
    // The search has instructions of its own in AVX-512.
    let factor = match simd {
        Simd::Avx512 if layer.n.is_multiple_of(2) => 1000.0,
        Simd::Avx512 => 1300.0,
        _ => 600.0,
    };
    factor * f64::from(layer.lead()) / f64::from(layer.n.pow(2))
}

/// The mean number of tables in a star, from a few of the task's sets of listed rows.
fn star_size(task: &Task, colour: Colour) -> f64 {
    let n = task.layer.n;
    let shapes = Vec::from_iter(task.units().into_iter().map(|unit| row_shape(n, unit, colour)));
    let (mut tables, mut cores) = (0, 0);
    // The seed is fixed, since a record asks again which methods its task had.
    let mut random = fastrand::Rng::with_seed(0);
    while let Some(drawn) = random.choice(&shapes).filter(|_| cores < CORES_SEEN) {
        let alike = shapes.iter().filter(|shape| shape.listed == drawn.listed);
        let mut searched = Vec::from_iter(alike.map(|shape| shape.searched));
        searched.sort_unstable();
        searched.dedup();
        tables += searched.len();
        cores += cores_needed(drawn.listed, &searched, half_widths(n).odd).max(1);
    }
    tables as f64 / cores.max(1) as f64
}
