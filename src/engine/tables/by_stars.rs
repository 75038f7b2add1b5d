//! Tables by [stars](super::stars).

use super::batch::Take;
use super::filler::{Filler, Job, Limits, Request};
use super::list::{self, Searched};
use super::shapes::Shapes;
use super::stars::{
    Cores, Kernels, Lattice, MAX_LINES, StarFiller, StarKernels, State, count_cores,
};
use crate::engine::parallel;
use crate::engine::scratch::Scratch;
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;
use crate::simd::{Backend, OnBackend};

/// A job has about ten lists. With fewer states than this in each, they fit a plane or two of 256 bits, and
/// wider vectors would only add to the work of transposing.
const FEW_STATES: f64 = 20.0;

/// What a slot costs even when it is empty, in states of a last set.
const SLOT_IN_STATES: f64 = 4.0;

/// Cells that are filled in vain are held too, so even the shortest lists need this share of a group's sets.
const LEAST_SHARE: f64 = 0.35;

/// Each queen that a colour has beyond half of all leaves about this share of the states that [`states`] expects.
const LEFT_BY_A_QUEEN: f64 = 0.55;

/// The lists of such a colour make very different numbers of states, so more slots than this would mostly stay empty.
/// At N = 28 this many are about 1.15 times as fast as one.
const UNEVEN_SLOTS: usize = 4;

/// The kernels of one back end, and each thread's buffers.
pub struct StarTools {
    kernels: Box<dyn Kernels>,
    /// For lists that are too short to fill the widest vectors. They differ from the others only in the older AVX-512.
    narrow_kernels: Box<dyn Kernels>,
    fillers: Scratch<StarFiller>,
    limits: Limits,
}

pub struct ByStars<'a> {
    tools: &'a StarTools,
    kernels: &'a dyn Kernels,
    /// For each group of rows.
    cores: Vec<Cores>,
    /// For each group of columns.
    lattices: Vec<Lattice>,
}

/// About how many states one list has in a set of the last level.
fn states(Request { queens, widths, .. }: Request) -> f64 {
    let core = queens.searched.saturating_sub(2);
    let free = (1.0 - 1.95 / f64::from(widths.listed.max(2))).powi((queens.listed * core) as i32);
    list::length(queens.listed, widths.listed) * list::length(core, widths.searched) * free
}

fn queens_beyond_half(Request { queens, widths, .. }: Request) -> f64 {
    f64::from(queens.listed + queens.searched) - f64::from(widths.listed + widths.searched) / 2.0
}

/// About what share of each row's squares a state of these `listed` sets leaves free.
fn free_shares(listed: &[u32], width: u32) -> [f64; MAX_LINES] {
    // The core's own queens lie much as the listed ones do, and count for about half as many more.
    list::free_shares(listed, width).map(|share| share * share.sqrt())
}

/// How many cores these sets of `searched` rows would have, beside one set of `listed` rows.
pub fn cores_needed(listed: u32, searched: &[u32], width: u32) -> usize {
    count_cores(searched, &free_shares(&[listed], width))
}

impl StarTools {
    pub fn new<B: Backend>(backend: B, threads: usize, limits: Limits) -> Self {
        let (kernels, narrow_kernels) =
            (StarKernels.run(backend), StarKernels.run(backend.narrow()));
        Self { kernels, narrow_kernels, fillers: Scratch::new(threads), limits }
    }

    fn kernels(&self, request: Request) -> &dyn Kernels {
        let is_narrow = states(request) < FEW_STATES && !request.is_forced;
        &**if is_narrow { &self.narrow_kernels } else { &self.kernels }
    }

    /// How many lists a job should have, and what share of a group's sets earns a list a spare slot.
    pub fn slots_and_least_share(&self, request: Request) -> (usize, f64) {
        let states = states(request);
        let slots_for = |states: f64| self.kernels(request).slots_for(states);
        let if_crowded = slots_for(states * LEFT_BY_A_QUEEN.powf(queens_beyond_half(request)));
        let slots = slots_for(states).max(if_crowded.min(UNEVEN_SLOTS));
        // A list in a spare slot pays for its states in all the group's sets. In a group of its own, it pays
        // for a slot too, but only in the sets that it needs. With this share, both cost the same.
        let least_share = (states / (states + SLOT_IN_STATES)).max(LEAST_SHARE);
        (slots, least_share)
    }

    pub fn prepare(
        &self,
        request: Request,
        [rows, columns]: [&Shapes; 2],
        watch: &Watch,
    ) -> Result<ByStars<'_>> {
        let kernels = self.kernels(request);
        let cells = columns.lengths().max().unwrap_or(1);
        let most_tables = (self.limits.counter_bytes / (4 * kernels.lanes() * cells)).max(1);
        let cores = |number: usize| {
            let group = &rows.groups[number];
            let free = free_shares(&group.listed, request.widths.searched);
            watch.check().map(|()| Cores::new(&group.searched, &free, most_tables, &Searched))
        };
        let lattice = |number: usize| {
            watch.check().map(|()| Lattice::new(&columns.groups[number].searched, &Searched))
        };
        Ok(ByStars {
            tools: self,
            kernels,
            cores: parallel::map(rows.groups.len(), |number| {
                watch.work(Stage::Plans, || cores(number))
            })?,
            lattices: parallel::map(columns.groups.len(), |number| {
                watch.work(Stage::Plans, || lattice(number))
            })?,
        })
    }
}

impl Filler for ByStars<'_> {
    fn fill(&self, job: &Job, lists: &[Vec<State>], watch: &Watch, take: Take) -> Result<()> {
        let cores = &self.cores[job.row_group];
        let cores = cores.piece(job.piece_of(cores.len()));
        let lattice = &self.lattices[job.column_group];
        self.tools.fillers.with(
            || StarFiller::new(self.tools.limits.level_bytes),
            |filler| filler.fill(self.kernels, cores, lattice, lists, watch.cancel(), take),
        )
    }
}
