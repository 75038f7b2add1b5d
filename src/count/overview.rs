//! How a parity count is cut up, for a reader who wants to do a task again with other code.

use serde::Serialize;

use crate::board::check_size;
use crate::engine::parity::plan::{ParityPlan, SCHEME};
use crate::error::{Error, Result};

/// How the parity engine cuts a count into tasks. `docs/parity.md` defines its terms.
///
/// ```
/// let overview = queens::Overview::new(12)?;
/// assert_eq!((overview.tasks, overview.layers[0].dark_queens), (12, 6));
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
    /// How many keys it has. The balances of the tasks with one key add up to zero.
    pub groups: usize,
}

/// All that is needed to work out one task.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TaskOverview {
    /// The number of dark queens.
    pub dark_queens: u32,
    /// The key that its column sets are cut at.
    pub key: u16,
    /// The tasks of its group.
    pub group: std::ops::Range<u64>,
    /// For each unit, the rows of its dark queens (bit r is row r) and its weight.
    pub units: Vec<(u32, u32)>,
}

impl Overview {
    /// The plan for a board of `n`, from 0 to [`MAX_N`](crate::MAX_N).
    pub fn new(n: u32) -> Result<Self> {
        let plan = ParityPlan::whole_board(check_size(n)?);
        let groups = plan.groups();
        let layers = groups.chunk_by(|a, b| a.0 == b.0).map(|groups| LayerOverview {
            dark_queens: groups[0].0.dark_queens(),
            first_task: groups[0].2.start,
            tasks: groups[groups.len() - 1].2.end - groups[0].2.start,
            groups: groups.len(),
        });
        Ok(Self { n, scheme: SCHEME, tasks: plan.tasks(), layers: layers.collect() })
    }

    /// One of its tasks.
    pub fn task(&self, number: u64) -> Result<TaskOverview> {
        let plan = ParityPlan::whole_board(check_size(self.n)?);
        let Some((layer, key, group)) =
            plan.groups().into_iter().find(|group| group.2.contains(&number))
        else {
            return Err(Error::Invalid(format!(
                "there is no task {number}: N = {} has {} tasks, from 0",
                self.n,
                plan.tasks()
            )));
        };
        let units =
            plan.task(number).units.iter().map(|unit| (unit.dark_rows, unit.weight)).collect();
        Ok(TaskOverview { dark_queens: layer.dark_queens(), key, group, units })
    }
}
