//! How a parity count is cut up, for a reader who wants to do a task again with other code.

use serde::Serialize;

use crate::board::check_size;
use crate::engine::bits::of_size;
use crate::engine::parity::plan::sets::{half_widths, least_oriented};
use crate::engine::parity::plan::{Group, Numbering, Parity, ParityPlan};
use crate::error::{Error, Result};

/// How the parity engine cuts a count into tasks. `docs/parity.md` defines its terms.
///
/// ```
/// let overview = queens::Overview::new(12)?;
/// assert_eq!((overview.tasks, overview.layers[0].dark_queens), (30, 6));
/// assert_eq!(overview.task(0)?.dark_queens, 6);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The size of the board.
    pub n: u32,
    /// The name of the numbering, as checkpoints have it.
    pub scheme: &'static str,
    /// How many tasks there are.
    pub tasks: u64,
    /// The layers, in the order of their tasks.
    pub layers: Vec<LayerOverview>,
}

/// The tasks that have one number of dark queens.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LayerOverview {
    /// The number of dark queens.
    pub dark_queens: u32,
    /// The number of its first task.
    pub first_task: u64,
    /// How many tasks it has.
    pub tasks: u64,
    /// How many groups it has. The balances of the tasks in one group add up to zero.
    pub groups: usize,
}

/// All that is needed to work out one task.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TaskOverview {
    /// The number of dark queens.
    pub dark_queens: u32,
    /// The highest key of its cells.
    pub key: u16,
    /// The tasks of its group.
    pub group: std::ops::Range<u64>,
    /// For each unit, the rows of its dark queens (bit r is row r) and its weight.
    pub units: Vec<(u32, u32)>,
    /// The even halves of its dark columns.
    pub even_columns: Vec<u32>,
    /// The least member and the key of each family: of even halves, and of odd ones.
    pub family_keys: [Vec<(u32, u16)>; 2],
}

impl Overview {
    /// The plan of a new count, for a board of `n`, from 0 to [`MAX_N`](crate::MAX_N).
    pub fn new(n: u32) -> Result<Self> {
        Self::of_scheme(n, Numbering::default().name())
    }

    /// The same for `stars-1` or `tori-1`.
    pub fn of_scheme(n: u32, scheme: &str) -> Result<Self> {
        let numbering = numbering(scheme)?;
        let plan = ParityPlan::whole_board(check_size(n)?, numbering);
        let layers = plan.groups.chunk_by(|a, b| a.layer == b.layer).map(|groups| LayerOverview {
            dark_queens: groups[0].layer.dark_queens(),
            first_task: groups[0].tasks.start,
            tasks: groups[groups.len() - 1].tasks.end - groups[0].tasks.start,
            groups: groups.len(),
        });
        Ok(Self { n, scheme: numbering.name(), tasks: plan.tasks(), layers: layers.collect() })
    }

    /// One of its tasks.
    pub fn task(&self, number: u64) -> Result<TaskOverview> {
        let plan = ParityPlan::whole_board(check_size(self.n)?, numbering(self.scheme)?);
        let Some(&Group { layer, key, ref tasks }) = plan.group_of(number) else {
            return Err(Error::Invalid(format!(
                "there is no task {number}: N = {} has {} tasks, from 0",
                self.n,
                plan.tasks()
            )));
        };
        let task = plan.task(number);
        let family_keys = Parity::BOTH.map(|parity| {
            let width = half_widths(self.n)[parity];
            let halves = of_size(width, layer.queens().dark[parity]);
            let least = halves.filter(|&half| half == least_oriented(half, width));
            least.map(|half| (half, task.cut.keys.of_half(parity, half))).collect()
        });
        Ok(TaskOverview {
            dark_queens: layer.dark_queens(),
            key,
            group: tasks.clone(),
            units: task.units().iter().map(|unit| (unit.dark_rows, unit.weight)).collect(),
            even_columns: task.cut.even_halves.into(),
            family_keys,
        })
    }
}

fn numbering(scheme: &str) -> Result<Numbering> {
    Numbering::named(scheme).ok_or_else(|| {
        Error::Invalid(format!(
            "the parity engine has no scheme {scheme:?}: it has stars-1 and tori-1"
        ))
    })
}
