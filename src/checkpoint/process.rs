//! One process that wrote to a checkpoint.

use super::entry::Entry;
use super::header::Header;
use super::record::{Record, Voided};
use super::seal::seal;

#[derive(Clone)]
pub struct Process {
    pub header: Header,
    /// Up to its last line.
    pub wall_seconds: f64,
    pub paused_seconds: f64,
    /// Whether any of its records says that it passed spot checks.
    pub makes_spot_checks: bool,
    /// The first folder that has it, by its place in the ledger.
    pub folder: u32,
}

impl Process {
    /// The time in which it could work.
    pub fn awake_seconds(&self) -> f64 {
        (self.wall_seconds - self.paused_seconds).max(0.0)
    }

    /// The line of one of its entries again. An entry keeps no wall time of its own.
    pub(super) fn line(&self, entry: &Entry, voided: Option<&Voided>) -> String {
        let Entry { task, count, cpu_seconds, balance, spot_checked, methods, .. } = *entry;
        let Voided { records: replaces, audits: overrules } = voided.cloned().unwrap_or_default();
        let Self { wall_seconds, paused_seconds, .. } = *self;
        let record = Record {
            task,
            count,
            cpu_seconds,
            wall_seconds,
            paused_seconds,
            replaces,
            overrules,
            balance,
            spot_checked,
            methods,
        };
        seal(&self.header.salt(), &record)
    }
}
