//! Projects a task's CPU time from a little of its real work.

use std::ops::Range;

use super::batch::Batch;
use super::columns::{Columns, PROBES, TREE};
use super::join::{Lister, Tally};
use super::plan::{ParityPlan, Task};
use super::schedule::Meeting;
use super::task::Workshop;
use super::walker::Walker;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// Up to here a whole task takes under a second.
const WHOLE_TASKS_UP_TO: u32 = 23;

/// For each colour, times the join of a random table over one tile, and scales it to the task.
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
    let parts = Batch::divide(shop, maker, &units);
    let (part, schedule) = &parts[random.usize(..parts.len())];
    let (walker, names, tiles) = (Walker { shop, maker }, schedule.names(), columns.tiles());
    let (batched, mut seconds) = (Batch::room_for_lists(shop, maker, schedule).is_some(), 0.0);
    for colour in 0..2 {
        let tables = schedule.tables(colour);
        let lists = |role: usize| {
            let ours = names.iter().filter(|name| name.colour == colour && name.role == role);
            ours.map(|name| name.rows.len()).sum::<usize>()
        };
        let (meeting, trees, probe_lists) = if batched {
            let meetings = schedule.meetings[colour].iter();
            let mut by_table = meetings.flat_map(|one| std::iter::repeat_n(one, one.tables()));
            let meeting = by_table.nth(random.usize(..tables)).expect("one for each table");
            (meeting.clone(), lists(TREE), lists(PROBES))
        } else {
            let unit = part[random.usize(..part.len())];
            let passes = tiles.len().div_ceil(walker.tiles_per_pass());
            (Meeting::alone(shop.n, &columns, colour, unit), tables * passes, tables)
        };
        let tile = &tiles[random.usize(..columns.sets[PROBES].len()) / columns.tile_width()];
        let [tree, probes, join] = time_a_tile(&walker, &meeting, tile)?;
        let whole_list = columns.sets[PROBES].len() as f64 / tile.len() as f64;
        seconds +=
            (tree * trees as f64 + whole_list * join * tables as f64) / meeting.tables() as f64;
        seconds += whole_list * probes * probe_lists as f64;
    }
    Ok(seconds * parts.len() as f64)
}

/// The seconds that it takes to make the tree, to make a tile's probes, and to join and multiply.
fn time_a_tile<B: Backend>(
    walker: &Walker<B>,
    meeting: &Meeting,
    tile: &Range<usize>,
) -> Result<[f64; 3]> {
    let (maker, watch) = (walker.maker, walker.maker.watch);
    let spent = || [Stage::Lists, Stage::Search].map(|stage| watch.cpu_in(stage).as_secs_f64());
    let start = spent();
    let lister = Lister::new(maker.backend, meeting.probes.class(maker.columns));
    watch.work(Stage::Search, || {
        let slice = walker.shop.memory.slice;
        maker.stream_probes((&meeting.probes, &lister), tile.clone(), slice, |_| Ok(()))
    })?;
    let probes = spent()[1] - start[1];
    // This makes the probes again, as it meets them.
    let rows = maker.columns.sets[TREE].len();
    let mut tally = [Tally::<u16>::new(tile.len(), meeting.tables() * rows)];
    walker.fill(meeting, std::slice::from_ref(tile), &mut tally, 0.0)?;
    // A product reads two tables, so each colour stands for half of them.
    watch.work(Stage::Search, || {
        for table in (0..meeting.tables()).step_by(2).map(|member| tally[0].table(member * rows)) {
            std::hint::black_box(table.dot(maker.backend, table, maker.columns.bands(tile)));
        }
    });
    let end = spent();
    Ok([end[0] - start[0], probes, (end[1] - start[1] - 2.0 * probes).max(0.0)])
}
