//! The pace of the stars on fixed jobs of real tasks.

use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::parity::ParityWorker;
use crate::engine::parity::plan::{Numbering, ParityPlan};
use crate::engine::resources::Resources;
use crate::engine::tables::Method;
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::run::pool::new_pool;
use crate::simd::Simd;

/// For the dark colour of a task and for the light one: its queens, and the nanoseconds of CPU time that the
/// stars take for a cell. It fills about so many `cells` of each.
pub fn star_times(n: u32, task: u64, cells: f64) -> Result<[(u32, f64); 2]> {
    let plan = ParityPlan::whole_board(n, Numbering::Stars);
    let resources = Resources { simd: Simd::best(), threads: 1, memory: 4 << 30 };
    let worker = ParityWorker::new(&plan, Approach::Recount([Method::Stars; 2]), resources)?;
    let cancel = Cancel::new();
    let [dark, light] = new_pool(1)?
        .install(|| worker.seconds_of_a_cell(task, cells, &Watch::new(&cancel, &())))?;
    let dark_queens = plan.layer_of(task).dark_queens();
    Ok([(dark_queens, 1e9 * dark), (n - dark_queens, 1e9 * light)])
}
