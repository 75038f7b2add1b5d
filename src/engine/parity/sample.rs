//! Projects a task's CPU time from a little of its real work.

use std::ops::Range;

use super::columns::{Columns, PROBES, TREE};
use super::join::{Lister, Tally};
use super::lists::{ListName, Lists};
use super::plan::{ParityPlan, Task};
use super::task::{Walker, Workshop};
use super::units::Shape;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// Up to here a whole task takes under a second.
const WHOLE_TASKS_UP_TO: u32 = 23;

/// For each colour, times one tree and one tile of a random unit, and scales them to the task.
pub fn task_seconds<B: Backend>(
    shop: &Workshop<B>,
    plan: &ParityPlan,
    task: u64,
    random: &mut fastrand::Rng,
    watch: &Watch,
) -> Result<f64> {
    if shop.n <= WHOLE_TASKS_UP_TO {
        shop.count(|| plan.task(task), watch)?;
        return Ok(watch.cpu().as_secs_f64());
    }
    let Task { units, cut } = plan.task(task);
    let (columns, units) = Columns::new(shop.n, &units, cut);
    if units.is_empty() {
        return Ok(0.0);
    }
    let maker = shop.maker(&columns, watch);
    let walker = Walker { shop, maker, lists: Lists::new(), share_per_set: 0.0 };
    let (names, tiles) = (maker.names(shop.n, &units), columns.tiles());
    let (keeps_lists, mut seconds) = (shop.keeps_lists(maker, &units, &names), 0.0);
    for colour in 0..2 {
        let mut shapes: Vec<_> = units.iter().map(|unit| unit.shapes(shop.n)[colour]).collect();
        shapes.dedup();
        let made = |role: usize, passes: usize| match keeps_lists {
            true => names.iter().filter(|name| name.colour == colour && name.role == role).count()
                as f64,
            false => (shapes.len() * passes) as f64,
        };
        let tile = &tiles[random.usize(..columns.sets[PROBES].len()) / columns.tile_width()];
        let shape = shapes[random.usize(..shapes.len())];
        let [tree, probes, meeting] = time_a_tile(&walker, colour, shape, tile)?;
        let whole_list = columns.sets[PROBES].len() as f64 / tile.len() as f64;
        seconds += tree * made(TREE, tiles.len().div_ceil(walker.tiles_per_pass()));
        seconds += whole_list * (probes * made(PROBES, 1) + meeting * shapes.len() as f64);
    }
    Ok(seconds)
}

/// The seconds that it takes to make the tree, to make a tile's probes, and to meet them.
fn time_a_tile<B: Backend>(
    walker: &Walker<B>,
    colour: usize,
    shape: Shape,
    tile: &Range<usize>,
) -> Result<[f64; 3]> {
    let (maker, watch) = (walker.maker, walker.maker.watch);
    let spent = || [Stage::Lists, Stage::Search].map(|stage| watch.cpu_in(stage).as_secs_f64());
    let start = spent();
    let name = ListName::of_shape(maker.columns, colour, shape).0[PROBES];
    let lister = Lister::new(maker.backend, name.class);
    watch.work(Stage::Search, || {
        maker.stream_probes((name, &lister), tile.clone(), walker.shop.memory.slice, |_| Ok(()))
    })?;
    let probes = spent()[1] - start[1];
    // This makes the probes again, as it meets them.
    let mut tally = [Tally::<u16>::new(tile.len(), maker.columns.sets[TREE].len())];
    walker.fill(colour, shape, std::slice::from_ref(tile), &mut tally, 0.0)?;
    let end = spent();
    Ok([end[0] - start[0], probes, (end[1] - start[1] - 2.0 * probes).max(0.0)])
}
