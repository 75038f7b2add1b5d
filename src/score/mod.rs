//! How fast this machine does one frozen workload.

#[allow(clippy::module_inception, reason = "a type lives in the file of its name")]
mod score;
mod threads;
mod workload;

pub use score::{BUSY_CPU_SHARE, NOISY_SPREAD, Score};
#[cfg(feature = "cli")]
pub use {threads::on_each_thread, workload::WORKLOAD};
