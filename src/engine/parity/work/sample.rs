//! Projects the CPU time of a batch's tiles from a little of their real work.

use super::super::plan::Colour;
use super::batch::Batch;
use super::costs::JOINS_UP_TO;
use super::rooms::Rooms;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::Backend;

/// What spreading and multiplying add to a cell of a large board. It is under 3% of the rest.
const PRODUCT_SECONDS: f64 = 1e-9;

/// Times a random tile. On a large board that would take long, so it times a random stand of each
/// colour instead, on as few even halves as its method takes together.
pub fn tile_seconds<B: Backend>(
    batch: &Batch<B>,
    rooms: &Rooms<B>,
    random: &mut fastrand::Rng,
    watch: &Watch,
) -> Result<f64> {
    let timed = |work: &mut dyn FnMut() -> Result<()>| {
        let start = watch.cpu();
        work().map(|()| (watch.cpu() - start).as_secs_f64())
    };
    let tile = random.usize(..batch.tiles.len());
    let tables = batch.fillers.dark.tables() + batch.fillers.light.tables();
    if batch.layer.n <= JOINS_UP_TO {
        let seconds = timed(&mut || batch.over_tile(tile, rooms, 0.0, watch).map(drop))?;
        return Ok(seconds * batch.tiles.len() as f64);
    }
    let mut seconds =
        (tables * batch.tiles[tile].len() * batch.columns.odd.len()) as f64 * PRODUCT_SECONDS;
    for filler in Colour::BOTH.map(|colour| &batch.fillers[colour]) {
        // A stand is chosen by its share of the tables, and stands for them all.
        let table = random.usize(..filler.tables());
        let stand = filler.stands.partition_point(|tables| tables.end <= table);
        let all = &filler.originals.even[tile];
        let together = filler.slots().unwrap_or(all.len());
        let evens =
            all.chunks(together).nth(random.usize(..all.len()) / together).unwrap_or_default();
        let stand_seconds = timed(&mut || {
            let fill = || {
                rooms.of_this_thread(batch.settings, |room, _| {
                    filler.fill((stand, tile, evens), room, (0.0, watch)).map(drop)
                })
            };
            watch.work(Stage::Search, fill)
        })?;
        seconds += stand_seconds * (all.len() * filler.tables()) as f64
            / (evens.len() * filler.stands[stand].len()) as f64;
    }
    Ok(seconds * batch.tiles.len() as f64)
}
