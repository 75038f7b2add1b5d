//! Takes a task through its tiles.

use std::sync::Mutex;

use super::super::fill::{Filler, Fillers, Job, Method};
use super::super::plan::{ByColour, Colour, ParityPlan, Task};
use super::held::Held;
use super::products::{Buffers, LARGEST_CELL, Products, Sum};
use super::sampling::{draw_job, draw_task};
use super::side::{Cells, Side};
use super::tile::Tile;
use super::tuning::{Purpose, Tuning, bytes_of_shapes};
use crate::engine::parallel;
use crate::engine::resources::Resources;
use crate::engine::stars::Lattice;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::{Error, Result};

/// Up to this board a sample is a whole task, and beyond it one job of each colour.
const SAMPLED_WHOLE: u32 = 22;

/// What holding and multiplying add to a product. On a large board it is a few percent of the rest.
const PRODUCT_SECONDS: f64 = 1e-9;

pub struct ParityWorker<'a> {
    plan: &'a ParityPlan,
    tuning: Tuning,
    fillers: Fillers,
    /// For the held tables. Fresh pages would cost a small board a tenth of its time.
    buffers: Mutex<Vec<Vec<u8>>>,
}

/// With a `method`, it uses that one for every table, however slow.
pub fn new_worker(
    plan: &ParityPlan,
    purpose: Purpose,
    method: Option<Method>,
    resources: Resources,
) -> Result<Box<dyn Worker + '_>> {
    let tuning = Tuning { method, ..Tuning::new(plan, purpose, resources)? };
    let fillers = resources.simd.dispatch(Fillers::on(resources.threads, tuning.limits))?;
    Ok(Box::new(ParityWorker::new(plan, tuning, fillers)))
}

/// What to do with a tile.
enum Fit<'a> {
    Whole(ByColour<Side>),
    Halves([Tile<'a>; 2]),
}

impl<'a> ParityWorker<'a> {
    pub fn new(plan: &'a ParityPlan, tuning: Tuning, fillers: Fillers) -> Self {
        Self { plan, tuning, fillers, buffers: Mutex::default() }
    }

    pub fn count_task(&self, task: &Task, watch: &Watch) -> Result<Counted> {
        let mut tiles = watch.work(Stage::Setup, || Tile::all(task));
        let products: usize = tiles.iter().map(Tile::products).sum();
        let mut total = Counted::BALANCED_ZERO;
        while let Some(tile) = tiles.pop() {
            watch.check()?;
            match self.fit(&tile, watch) {
                Fit::Halves(halves) => tiles.extend(halves),
                Fit::Whole(sides) => {
                    let share = tile.products() as f64 / products as f64;
                    total = total.plus(self.count_tile(&tile, &sides, share, watch)?)?;
                }
            }
        }
        Ok(total)
    }

    /// The shapes of a tile, or its halves if it would not fit the memory.
    fn fit<'t>(&self, tile: &Tile<'t>, watch: &Watch) -> Fit<'t> {
        let halves_unless_it_fits = |tables: usize, others: usize| {
            (!self.tuning.fits(tables, others)).then(|| tile.halves()).flatten()
        };
        let shapes = bytes_of_shapes(tile.units.len(), tile.column_sets());
        // A walk serves at most about four products with a cell.
        if let Some(halves) = halves_unless_it_fits(tile.products() / 3, shapes) {
            return Fit::Halves(halves);
        }
        let side = |colour: Colour| {
            let method = self.tuning.method(self.plan, tile.layer, colour);
            watch.work(Stage::Shapes, || {
                Side::new(tile, colour, method, &self.tuning, &self.fillers)
            })
        };
        let (dark, light) = parallel::both(|| side(Colour::Dark), || side(Colour::Light));
        let sides = ByColour { dark, light };
        let lattices = ByColour::from_fn(|colour| {
            let cells = sides[colour].columns.groups.iter().map(|group| group.searched.len()).sum();
            Lattice::bytes(cells, tile.layer.queens()[colour].odd, 1)
        });
        let held = Held::bytes(&sides[tile.layer.crowded_colour()]);
        halves_unless_it_fits(held, shapes + lattices.dark.max(lattices.light))
            .map_or(Fit::Whole(sides), Fit::Halves)
    }

    /// The crowded colour is held, since its numbers are the smaller. The tile is `share` of its task.
    fn count_tile(
        &self,
        tile: &Tile,
        sides: &ByColour<Side>,
        share: f64,
        watch: &Watch,
    ) -> Result<Counted> {
        let first = &sides[tile.layer.crowded_colour()];
        let second = &sides[first.colour.other()];
        let share_of_a_cell = share / (first.cells() + second.cells()) as f64;
        let mut buffer =
            self.buffers.lock().expect("nothing panics under this lock").pop().unwrap_or_default();

        let kernels = &*self.fillers.batch_kernels;
        let held = Held::new(first, &mut buffer);
        let filler = first.prepare(&self.fillers, watch)?;
        parallel::for_each(first.jobs.len(), &|job| {
            let job = &first.jobs[job];
            let mut scratch = Vec::new();
            watch.work(Stage::Search, || {
                fill_checked(first, &*filler, job, watch, &mut |cells| {
                    held.keep(kernels, cells, &mut scratch)
                })
            })?;
            watch.advance(share_of_a_cell * job.cells);
            Ok(())
        })?;
        drop(filler);
        let held = held.finish();

        let products =
            watch.work(Stage::Setup, || Products::new(tile, second, first, &held, kernels));
        let filler = second.prepare(&self.fillers, watch)?;
        let multiply = |job: &Job| {
            let mut sum = Sum::default();
            let mut buffers = Buffers::default();
            fill_checked(second, &*filler, job, watch, &mut |cells| {
                products.add(cells, &mut buffers, &mut sum)
            })?;
            sum.spots.iter().try_for_each(|spot| spot.check(tile.layer.n, watch))?;
            watch.advance(share_of_a_cell * job.cells);
            Ok(Counted { count: sum.count, balance: Some(sum.balance) })
        };
        let sums = parallel::map(second.jobs.len(), |job| {
            watch.work(Stage::Products, || multiply(&second.jobs[job]))
        })?;
        drop(products);
        drop(held);
        self.buffers.lock().expect("nothing panics under this lock").push(buffer);
        sums.into_iter().try_fold(Counted::BALANCED_ZERO, Counted::plus)
    }

    /// Projects the time of a task from two jobs of one of its tiles.
    fn sample_seconds(
        &self,
        task: &Task,
        random: &mut fastrand::Rng,
        watch: &Watch,
    ) -> Result<f64> {
        let tiles = Tile::all(task);
        let Some(mut tile) = random.choice(&tiles).cloned() else {
            return Ok(0.0);
        };
        let mut stands_for = tiles.len() as f64;
        let sides = loop {
            match self.fit(&tile, watch) {
                Fit::Whole(sides) => break sides,
                Fit::Halves([first, second]) => tile = if random.bool() { first } else { second },
            }
            stands_for *= 2.0;
        };
        let mut unsampled = tile.products() as f64 * PRODUCT_SECONDS;
        for side in Colour::BOTH.map(|colour| &sides[colour]) {
            let filler = side.prepare(&self.fillers, watch)?;
            let (job, times) = draw_job(side, tile.layer.n, random);
            let before = watch.cpu();
            watch.work(Stage::Search, || side.fill(&*filler, job, watch, &mut |_: Cells| {}))?;
            unsampled += (watch.cpu() - before).as_secs_f64() * (times - 1.0);
        }
        Ok(stands_for * (watch.cpu().as_secs_f64() + unsampled))
    }
}

/// Fills a job, which fails if any cell is too large.
fn fill_checked(
    side: &Side,
    filler: &dyn Filler,
    job: &Job,
    watch: &Watch,
    take: &mut dyn FnMut(Cells),
) -> Result<()> {
    let mut bound = 0;
    side.fill(filler, job, watch, &mut |cells| {
        bound = bound.max(cells.batch.bound());
        take(cells);
    })?;
    match bound {
        ..=LARGEST_CELL => Ok(()),
        _ => Err(Error::Check(format!("a table's cell passed {LARGEST_CELL}"))),
    }
}

impl Worker for ParityWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        self.count_task(&watch.work(Stage::Setup, || self.plan.task(task)), watch)
    }

    fn tasks_at_once(&self) -> usize {
        self.tuning.tasks_at_once
    }

    fn likely_bytes(&self) -> u64 {
        self.tuning.likely_bytes
    }

    fn sample(&self, task: u64, random: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let seconds = match self.plan.n {
            ..=SAMPLED_WHOLE => self.count(task, watch).map(|_| watch.cpu().as_secs_f64())?,
            _ => {
                let (task, times) = draw_task(self.plan, self.plan.tasks_like(task), random);
                times * self.sample_seconds(&self.plan.task(task), random, watch)?
            }
        };
        Ok(Sample { seconds, count: 0.0 })
    }
}
