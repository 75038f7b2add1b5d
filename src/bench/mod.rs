//! Timed runs for comparing CPUs: which cases to run, their statistics, the score, the burn-in
//! and the machine.

mod case;
mod measurement;
mod score;
#[cfg(feature = "cli")]
mod stress;
mod subtasks;
mod threads;
mod workload;

pub use case::{Case, Sweep};
pub use measurement::{Measurement, NOISY_SPREAD};
pub use score::Score;
#[cfg(feature = "cli")]
pub use stress::{Burner, Stress};
pub use subtasks::Subtasks;
pub use workload::WORKLOAD;

use crate::machine;
use crate::simd::Simd;

/// What a score must come with to be compared.
#[derive(Clone, Debug)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub instruction_sets: Vec<Simd>,
    pub program: &'static str,
    pub compiler: &'static str,
}

impl Machine {
    pub fn this_one() -> Self {
        Self {
            cpu: machine::cpu_model(),
            cores: machine::usable_cpus(),
            instruction_sets: Simd::available(),
            program: machine::PROGRAM,
            compiler: env!("QUEENS_RUSTC"),
        }
    }
}
