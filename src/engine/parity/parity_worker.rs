//! Takes a task through its tiles.

use std::sync::Mutex;

use super::check::plain_products::PlainProducts;
use super::check::spot::Spot;
use super::multiply::{Buffers, Held, Holder, Multiplier, Products};
use super::plan::{ByColour, Colour, Layer, ParityPlan, Task};
use super::tiles::sampling::{draw_job, draw_task};
use super::tiles::{ColourTables, Filled, Tile, Tuning, methods};
use crate::engine::approach::Approach;
use crate::engine::parallel;
use crate::engine::resources::Resources;
use crate::engine::tables::stars::Lattice;
use crate::engine::tables::{Fillers, Job, Method};
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Sample, Worker};
use crate::error::Result;

/// Up to this board a sample is a whole task, and beyond it one job of each colour.
const SAMPLED_WHOLE: u32 = 22;

/// What holding and multiplying add to a product. On a large board it is a few percent of the rest.
const PRODUCT_SECONDS: f64 = 1e-9;

/// A larger buffer is not kept for another layer, which may need less for its tables and more for its levels.
const LARGE_BUFFER: usize = 256 << 20;

pub struct ParityWorker<'a> {
    plan: &'a ParityPlan,
    tuning: Tuning,
    fillers: Fillers,
    /// For the held tables, each with the layer that had it last. Fresh pages would cost a small board a tenth of its time.
    buffers: Mutex<Vec<(Vec<u8>, Layer)>>,
}

/// What to do with a tile.
enum Fit<'a> {
    Whole(ByColour<ColourTables>),
    Halves([Tile<'a>; 2]),
}

impl<'a> ParityWorker<'a> {
    pub fn new(plan: &'a ParityPlan, approach: Approach, resources: Resources) -> Result<Self> {
        let tuning = Tuning::new(plan, approach, resources)?;
        let fillers = resources.simd.dispatch(Fillers::on(resources.threads, tuning.limits))?;
        Ok(Self::tuned(plan, tuning, fillers))
    }

    pub(super) fn tuned(plan: &'a ParityPlan, tuning: Tuning, fillers: Fillers) -> Self {
        Self { plan, tuning, fillers, buffers: Mutex::default() }
    }

    pub fn count_task(&self, task: &Task, watch: &Watch) -> Result<Counted> {
        let mut tiles = watch.work(Stage::Setup, || Tile::all(task));
        let methods = watch.work(Stage::Setup, || methods(task, &self.tuning));
        let products: usize = tiles.iter().map(Tile::products).sum();
        let mut total = Counted::BALANCED_ZERO;
        while let Some(tile) = tiles.pop() {
            watch.check()?;
            match self.fit(&tile, methods, watch) {
                Fit::Halves(halves) => tiles.extend(halves),
                Fit::Whole(tables) => {
                    let share = tile.products() as f64 / products as f64;
                    total = total.plus(self.count_tile(&tile, &tables, share, watch)?)?;
                }
            }
        }
        Ok(total)
    }

    /// The shapes of a tile, or its halves if it would not fit the memory.
    fn fit<'t>(&self, tile: &Tile<'t>, methods: [Method; 2], watch: &Watch) -> Fit<'t> {
        let halves_unless_it_fits = |tables: usize, others: usize| {
            (!self.tuning.fits(tables, others)).then(|| tile.halves()).flatten()
        };
        let shapes = tile.bytes_of_shapes();
        // A walk serves at most about four products with a cell.
        if let Some(halves) = halves_unless_it_fits(tile.products() / 3, shapes) {
            return Fit::Halves(halves);
        }
        let of_colour = |colour: Colour| {
            watch.work(Stage::Shapes, || {
                ColourTables::new(
                    tile,
                    colour,
                    methods[colour as usize],
                    &self.tuning,
                    &self.fillers,
                )
            })
        };
        let (dark, light) = rayon::join(|| of_colour(Colour::Dark), || of_colour(Colour::Light));
        let tables = ByColour { dark, light };
        let lattices = ByColour::from_fn(|colour| {
            let cells =
                tables[colour].columns.groups.iter().map(|group| group.searched.len()).sum();
            Lattice::bytes(cells, tile.layer.queens()[colour].odd, 1)
        });
        let held = Holder::bytes(&tables[tile.layer.crowded_colour()]);
        halves_unless_it_fits(held, shapes + lattices.dark.max(lattices.light))
            .map_or(Fit::Whole(tables), Fit::Halves)
    }

    /// The crowded colour is held, since its numbers are the smaller. The tile is `share` of its task.
    fn count_tile(
        &self,
        tile: &Tile,
        tables: &ByColour<ColourTables>,
        share: f64,
        watch: &Watch,
    ) -> Result<Counted> {
        let held = &tables[tile.layer.crowded_colour()];
        let fresh = &tables[held.colour.other()];
        let share_of_a_cell = share / (held.cells() + fresh.cells()) as f64;
        let advance = &|job: &Job| watch.advance(share_of_a_cell * job.cells);
        let buffers = || self.buffers.lock().expect("nothing panics under this lock");
        let suits = |(buffer, layer): &(Vec<u8>, Layer)| {
            *layer == tile.layer || buffer.len() <= LARGE_BUFFER
        };
        let used = buffers().pop();
        let mut buffer = used.filter(suits).map_or_else(Vec::new, |(buffer, _)| buffer);

        let held_cells = self.hold(held, &mut buffer, advance, watch)?;
        watch.work(Stage::Setup, || Spot::new(tile, held).check_held(&held_cells, watch))?;
        let counted = self.multiply(tile, [fresh, held], &held_cells, advance, watch);
        drop(held_cells);
        buffers().push((buffer, tile.layer));
        counted
    }

    /// Fills all the tables of one colour into `buffer`.
    fn hold<'b>(
        &self,
        tables: &ColourTables,
        buffer: &'b mut Vec<u8>,
        advance: &(dyn Fn(&Job) + Sync),
        watch: &Watch,
    ) -> Result<Held<'b>> {
        let holder = Holder::new(tables, buffer);
        let filler = tables.prepare(&self.fillers, watch)?;
        parallel::for_each(tables.jobs.len(), &|job| {
            let job = &tables.jobs[job];
            let mut scratch = Vec::new();
            let keep = &mut |filled: Filled| {
                holder.keep(&*self.fillers.batch_kernels, filled, &mut scratch)
            };
            watch.work(Stage::Search, || tables.fill(&*filler, job, watch, keep))?;
            advance(job);
            Ok(())
        })?;
        Ok(holder.finish())
    }

    /// Fills the fresh colour's tables, and multiplies each batch at once.
    fn multiply(
        &self,
        tile: &Tile,
        colours @ [fresh, _]: [&ColourTables; 2],
        held: &Held,
        advance: &(dyn Fn(&Job) + Sync),
        watch: &Watch,
    ) -> Result<Counted> {
        let kernels = &*self.fillers.batch_kernels;
        let products = watch.work(Stage::Setup, || -> Box<dyn Multiplier> {
            match self.tuning.approach {
                Approach::Mirrored(_) => Box::new(PlainProducts::new(tile, colours, held)),
                _ => Box::new(Products::new(tile, colours, held, kernels)),
            }
        });
        let spot = Spot::new(tile, fresh);
        let filler = fresh.prepare(&self.fillers, watch)?;
        let of_job = |job: &Job| {
            let mut total = Counted::BALANCED_ZERO;
            let mut checked = Ok(());
            let mut buffers = Buffers::default();
            fresh.fill(&*filler, job, watch, &mut |filled| {
                products.add(filled, &mut buffers, &mut total);
                if let Err(error) = spot.check_fresh(filled, watch) {
                    checked = Err(error);
                }
            })?;
            advance(job);
            checked.map(|()| total)
        };
        let totals = parallel::map(fresh.jobs.len(), |job| {
            watch.work(Stage::Products, || of_job(&fresh.jobs[job]))
        })?;
        totals.into_iter().try_fold(Counted::BALANCED_ZERO, Counted::plus)
    }

    /// For each colour, what a cell takes to fill. It times about so many `cells`, in parts of some fixed jobs.
    pub fn seconds_of_a_cell(&self, task: u64, cells: f64, watch: &Watch) -> Result<[f64; 2]> {
        const JOBS: usize = 4;
        let task = &self.plan.task(task);
        let (mut tile, methods) = (Tile::all(task).swap_remove(0), methods(task, &self.tuning));
        let tables = loop {
            match self.fit(&tile, methods, watch) {
                Fit::Whole(tables) => break tables,
                Fit::Halves([first, _]) => tile = first,
            }
        };
        let of_colour = |tables: &ColourTables| {
            let filler = tables.prepare(&self.fillers, watch)?;
            let (before, mut filled) = (watch.cpu(), 0);
            for job in
                (0..JOBS).map(|it| &tables.jobs[(2 * it + 1) * tables.jobs.len() / (2 * JOBS)])
            {
                let pieces = (job.cells * job.pieces as f64 * JOBS as f64 / cells).ceil() as usize;
                let part = Job { piece: pieces / 2, pieces, slots: job.slots.clone(), ..*job };
                let take =
                    &mut |Filled { batch, .. }: Filled| filled += batch.slots() * batch.cells();
                watch.work(Stage::Search, || tables.fill(&*filler, &part, watch, take))?;
            }
            Ok((watch.cpu() - before).as_secs_f64() / filled as f64)
        };
        Ok([of_colour(&tables.dark)?, of_colour(&tables.light)?])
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
        let methods = methods(task, &self.tuning);
        let mut stands_for = tiles.len() as f64;
        let tables = loop {
            match self.fit(&tile, methods, watch) {
                Fit::Whole(tables) => break tables,
                Fit::Halves([first, second]) => tile = if random.bool() { first } else { second },
            }
            stands_for *= 2.0;
        };
        let mut unsampled = tile.products() as f64 * PRODUCT_SECONDS;
        for of_colour in Colour::BOTH.map(|colour| &tables[colour]) {
            let filler = of_colour.prepare(&self.fillers, watch)?;
            let (job, times) = draw_job(of_colour, tile.layer.n, random);
            let before = watch.cpu();
            watch.work(Stage::Search, || of_colour.fill(&*filler, job, watch, &mut |_| {}))?;
            unsampled += (watch.cpu() - before).as_secs_f64() * (times - 1.0);
        }
        Ok(stands_for * (watch.cpu().as_secs_f64() + unsampled))
    }
}

impl Worker for ParityWorker<'_> {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        self.count_task(&watch.work(Stage::Setup, || self.plan.task(task)), watch)
    }

    fn methods(&self, task: u64) -> Option<[Method; 2]> {
        Some(methods(&self.plan.task(task), &self.tuning))
    }

    fn makes_spot_checks(&self) -> bool {
        true
    }

    fn tasks_at_once(&self) -> usize {
        self.tuning.tasks_at_once
    }

    /// A large board's threads share their tasks, and all must sample to show how they slow each other.
    fn samples_at_once(&self) -> usize {
        match self.plan.n {
            ..=SAMPLED_WHOLE => self.tuning.tasks_at_once,
            _ => self.tuning.tiles_without_tables(),
        }
    }

    fn likely_bytes(&self) -> u64 {
        self.tuning.likely_bytes
    }

    fn sample(&self, task: u64, random: &mut fastrand::Rng, watch: &Watch) -> Result<Sample> {
        let seconds = match self.plan.n {
            ..=SAMPLED_WHOLE => self.count(task, watch).map(|_| watch.cpu().as_secs_f64())?,
            _ => {
                let (task, times) = draw_task(self.plan, task, random);
                times * self.sample_seconds(&self.plan.task(task), random, watch)?
            }
        };
        Ok(Sample { seconds, count: 0.0 })
    }
}
