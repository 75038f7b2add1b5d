//! Projects a task's CPU time from a little of its real work.

use super::columns::Columns;
use super::join::Tally;
use super::lists::Lists;
use super::plan::{ParityPlan, Task};
use super::task::{Walker, Workshop};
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
    let mut seconds = 0.0;
    for colour in 0..2 {
        let mut shapes: Vec<_> = units.iter().map(|unit| unit.shapes(shop.n)[colour]).collect();
        shapes.dedup();
        let trees = match shop.keeps_lists(maker, &units, &names) {
            true => names.iter().filter(|name| name.colour == colour && name.parity == 1).count(),
            false => shapes.len() * tiles.len().div_ceil(walker.tiles_per_pass()),
        };
        let tile = &tiles[random.usize(..columns.sets[0].len()) / columns.tile_width()];
        let joins = (shapes.len() * columns.sets[0].len()) as f64 / tile.len() as f64;

        let before = [Stage::Lists, Stage::Search].map(|stage| watch.cpu_in(stage));
        let mut tally = [Tally::<u16>::new(tile.len(), columns.sets[1].len())];
        let shape = shapes[random.usize(..shapes.len())];
        walker.fill(colour, shape, std::slice::from_ref(tile), &mut tally, 0.0)?;
        seconds += (watch.cpu_in(Stage::Lists) - before[0]).as_secs_f64() * trees as f64;
        seconds += (watch.cpu_in(Stage::Search) - before[1]).as_secs_f64() * joins;
    }
    Ok(seconds)
}
