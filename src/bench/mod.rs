//! Timed runs for comparing CPUs: which cases to run, their statistics, the burn-in and the machine.

#[cfg(feature = "cli")]
mod case;
#[cfg(feature = "cli")]
mod machine;
#[cfg(feature = "cli")]
mod measurement;
mod star_times;
#[cfg(feature = "cli")]
mod stress;
mod subtasks;

pub use star_times::star_times;
pub use subtasks::Subtasks;
#[cfg(feature = "cli")]
pub use {
    case::{Case, Sweep},
    machine::{Hardware, Machine},
    measurement::Measurement,
    stress::{Burner, Stress},
};
