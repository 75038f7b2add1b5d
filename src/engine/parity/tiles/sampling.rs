//! Chooses what an estimate times.
//!
//! A large board's cells differ thirtyfold. Queens on lines that lie far apart attack each other less, so their
//! tables have more states. So work is drawn by a guess at its time, and then stands for that share of all. A bad
//! guess widens the estimate's interval, but does not move its mean.

use fastrand::Rng;

use super::colour_tables::ColourTables;
use super::tile::Tile;
use crate::engine::bits::{full, interleave, members};
use crate::engine::costs::Costs;
use crate::engine::parity::plan::{Colour, ParityPlan};
use crate::engine::tables::{Job, Shape, ShapeGroup};

/// How many tasks a draw chooses among, and how many sets of lines a guess looks at.
const TASKS_SEEN: usize = 12;
const SETS_SEEN: usize = 256;
const SHAPES_SEEN: usize = 8;

/// A task of the same block as `like`, and what to multiply its time by for their mean.
pub fn draw_task(plan: &ParityPlan, like: u64, random: &mut Rng) -> (u64, f64) {
    let (_, tasks) = plan.costs.block_of(like);
    let seen = TASKS_SEEN.min(tasks.clone().count());
    let tasks: Vec<u64> = (0..seen).map(|_| random.u64(tasks.clone())).collect();
    let guess =
        |&task: &u64| Tile::all(&plan.task(task)).iter().map(|tile| guess_of(tile, random)).sum();
    let guesses: Vec<f64> = tasks.iter().map(guess).collect();
    let (place, times) = draw(&guesses, random);
    (tasks[place], times / seen as f64)
}

/// A job of one colour, and what to multiply its time by for that of all.
pub fn draw_job<'a>(tables: &'a ColourTables, n: u32, random: &mut Rng) -> (&'a Job, f64) {
    let of_group = |group: &ShapeGroup| -> Vec<f64> {
        let seen = || group.searched.iter().step_by(group.searched.len().div_ceil(SHAPES_SEEN));
        let of_listed = |&listed: &u32| {
            let of_shape = |&searched: &u32| slowness(Shape { listed, searched }.lines(), n);
            seen().map(of_shape).sum::<f64>() / seen().count() as f64
        };
        group.listed.iter().map(of_listed).collect()
    };
    let [rows, columns] = [&tables.rows, &tables.columns]
        .map(|shapes| Vec::from_iter(shapes.groups.iter().map(of_group)));
    let guess = |job: &Job| {
        let of_slot = |&[row, column]: &[usize; 2]| {
            rows[job.row_group][row] * columns[job.column_group][column]
        };
        job.cells * job.slots.iter().map(of_slot).sum::<f64>() / job.slots.len() as f64
    };
    let (place, times) = draw(&Vec::from_iter(tables.jobs.iter().map(guess)), random);
    (&tables.jobs[place], times)
}

/// A place with a chance in proportion to its guess, and one over that chance. A guess of 0 must be for no work.
fn draw(guesses: &[f64], random: &mut Rng) -> (usize, f64) {
    let mut costs = Costs::default();
    guesses.iter().for_each(|&guess| costs.push(1, guess));
    let place = costs.task_at_share(random.f64()) as usize;
    (place, if costs.total() > 0.0 { costs.total() / guesses[place] } else { 0.0 })
}

/// The crowded colour takes most of a tile's time.
fn guess_of(tile: &Tile, random: &mut Rng) -> f64 {
    let n = tile.layer.n;
    let flip = if tile.layer.crowded_colour() == Colour::Dark { 0 } else { full(n) };
    let mut rows = 0.0;
    let mut columns = 0.0;
    for _ in 0..SETS_SEEN {
        let unit = tile.units[random.usize(..tile.units.len())];
        let [even, odd] = [&tile.columns.even, &tile.columns.odd]
            .map(|halves| halves[random.usize(..halves.len())]);
        rows += slowness(members(unit.dark_rows ^ flip).collect(), n);
        columns += slowness(members(interleave(even, odd) ^ flip).collect(), n);
    }
    tile.products() as f64 * rows * columns
}

/// What a colour's rows, or its columns, multiply the time of a cell by. The base is fitted to N = 30.
fn slowness(mut lines: Vec<u32>, n: u32) -> f64 {
    lines.sort_unstable();
    let last = lines.len() as i32 - 1;
    // The sum of the distances between each two.
    let distances = (0..).zip(lines).map(|(place, line)| (2 * place - last) * line as i32).sum();
    (1.0 + 5.6 / f64::from(n * n)).powi(distances)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_add_up_to_the_whole_however_bad_the_guesses() {
        let seconds = [5.0, 0.0, 1.0, 4.0];
        let mut random = Rng::with_seed(1);
        let project = |_| {
            let (place, times) = draw(&[1.0, 0.0, 9.0, 3.0], &mut random);
            seconds[place] * times
        };
        let mean = (0..100_000).map(project).sum::<f64>() / 1e5;
        assert!((mean - 10.0).abs() < 0.2, "{mean}");
    }
}
