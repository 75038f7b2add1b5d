//! Timed runs for comparing CPUs: which cases to run, their statistics, the burn-in and the machine.

mod case;
#[cfg(feature = "cli")]
mod machine;
mod measurement;
mod star_times;
#[cfg(feature = "cli")]
mod stress;
mod subtasks;

pub use case::{Case, Sweep};
pub use measurement::Measurement;
pub use star_times::star_times;
pub use subtasks::Subtasks;
#[cfg(feature = "cli")]
pub use {
    machine::{Hardware, Machine},
    stress::{Burner, Stress},
};
