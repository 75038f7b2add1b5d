//! Tables by [stars](crate::engine::stars).

use super::filler::{Filler, Fillers, Job, Order};
use super::list::{self, Searched};
use super::shapes::Shapes;
use crate::engine::batch::Take;
use crate::engine::bits::choose;
use crate::engine::parallel;
use crate::engine::stars::{Climber, Cores, Kernels, Lattice, State};
use crate::engine::watch::{Stage, Watch};
use crate::error::Result;

/// A job has about ten lists. With fewer states than this in each, they fit a plane or two of 256 bits, and
/// wider vectors would only add to the work of transposing.
const FEW_STATES: f64 = 20.0;

/// What a slot costs even when it is empty, in states of a last set.
const SLOT_IN_STATES: f64 = 4.0;

/// Cells that are filled in vain are held too, so even the shortest lists need this share of a group's sets.
const LEAST_SHARE: f64 = 0.35;

/// About what the levels need, for each state of the last and each set of a board's columns.
const LEVEL_BYTES: f64 = 40.0;

pub struct ByStars<'a> {
    fillers: &'a Fillers,
    kernels: &'a dyn Kernels,
    /// For each group of rows.
    cores: Vec<Cores>,
    /// For each group of columns.
    lattices: Vec<Lattice>,
}

/// About how many states one list has in a set of the last level.
fn states(Order { queens, widths, .. }: Order) -> f64 {
    let core = queens.odd.saturating_sub(2);
    let free = (1.0 - 1.95 / f64::from(widths.even.max(2))).powi((queens.even * core) as i32);
    list::length(queens.even, widths.even) * list::length(core, widths.odd) * free
}

fn kernels(fillers: &Fillers, order: Order) -> &dyn Kernels {
    let is_narrow = states(order) < FEW_STATES && !order.is_forced;
    &**if is_narrow { &fillers.narrow_star_kernels } else { &fillers.star_kernels }
}

impl<'a> ByStars<'a> {
    pub fn slots(fillers: &Fillers, order: Order) -> usize {
        // Levels that outgrow their room go in parts, which costs more than emptier planes do.
        let sets = choose(order.widths.odd, order.queens.odd) as f64;
        let fitting = fillers.limits.level_bytes as f64 / (LEVEL_BYTES * sets * states(order));
        let slots = kernels(fillers, order).slots_for(states(order));
        slots.min(1 << (fitting as usize).max(1).ilog2())
    }

    /// A list in a spare slot pays for its states in all the group's sets. In a group of its own, it pays
    /// for a slot too, but only in the sets that it needs. With this share of the sets, both cost the same.
    pub fn least_share(order: Order) -> f64 {
        (states(order) / (states(order) + SLOT_IN_STATES)).max(LEAST_SHARE)
    }

    pub fn new(
        fillers: &'a Fillers,
        order: Order,
        rows: &Shapes,
        columns: &Shapes,
        watch: &Watch,
    ) -> Result<Self> {
        let kernels = kernels(fillers, order);
        let cells = columns.lengths().max().unwrap_or(1);
        let most_tables = (fillers.limits.counter_bytes / (4 * kernels.lanes() * cells)).max(1);
        let cores = |number: usize| {
            let group = &rows.groups[number];
            let free = list::free_shares(&group.listed, order.widths.odd);
            watch.check().map(|()| Cores::new(&group.searched, &free, most_tables, &Searched))
        };
        let lattice = |number: usize| {
            watch.check().map(|()| Lattice::new(&columns.groups[number].searched, &Searched))
        };
        Ok(Self {
            fillers,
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
        let Fillers { climbers, limits, .. } = self.fillers;
        let cores = &self.cores[job.row_group];
        let lattice = &self.lattices[job.column_group];
        climbers.with(
            || Climber::new(limits.level_bytes),
            |climber| {
                climber.fill(
                    self.kernels,
                    cores.piece(job.piece_of(cores.len())),
                    lattice,
                    lists,
                    watch.cancel(),
                    take,
                )
            },
        )
    }
}
